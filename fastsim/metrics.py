"""Metrics of translations and summaries, compiled, for whole batches.

Each takes hypotheses and references and returns a float64 array with one score a hypothesis, on a
scale of 1, not 100. A list in place of a reference holds several. One side may be a single text,
and two texts give a float. A missing text gives NaN. A `corpus_` function gives one float for all.
"""

import functools
import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np

from fastsim._engine.metric_runs import Counts, bleu_of, chrf_of, metric_run, ter_of
from fastsim._engine.pipeline import OnError, Pipeline, is_lenient
from fastsim._engine.texts import Texts, as_batch, is_single
from fastsim._native import _core
from fastsim._storage import PathLike, Resource

__all__ = [
    "beer",
    "bleu",
    "chrf",
    "corpus_bleu",
    "corpus_chrf",
    "corpus_ter",
    "meteor",
    "nist",
    "rouge",
    "ter",
]

_METEOR_MODULES = ("exact", "stem", "synonym", "paraphrase")
_ROUGE_VARIANTS = ("1", "2", "l", "lsum")
_ROUGE_MEASURES = ("precision", "recall", "f")


def bleu(
    hypotheses: Texts, references: Texts, *, workers: int | None = None, on_error: OnError = "raise"
) -> Any:
    """Smoothed sentence BLEU-4, from 0 to 1; 0 if either text is empty.

    Equals sacreBLEU's `BLEU(smooth_method="add-k", effective_order=True)` over 100.
    """
    return _score(_core.MetricRun.bleu, hypotheses, references, workers, on_error)


def ter(
    hypotheses: Texts, references: Texts, *, workers: int | None = None, on_error: OnError = "raise"
) -> Any:
    """Translation Edit Rate, with shifts: edits for each reference word, so lower is closer.

    Equals sacreBLEU's `TER()` over 100. It is 1 if one text is empty, and 0 if both are.
    """
    return _score(lambda run: ter_of(run.ter_counts()), hypotheses, references, workers, on_error)


def chrf(
    hypotheses: Texts,
    references: Texts,
    *,
    word_order: int = 0,
    beta: float = 2,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> Any:
    """The F-score of character n-grams, from 0 to 1; 0 if either text is empty.

    `word_order=2` adds word n-grams, which is chrF++. Recall counts `beta` times as much as
    precision. Equals sacreBLEU's `CHRF()` over 100.
    """
    _check_chrf(word_order, beta)
    return _score(lambda run: run.chrf(word_order, beta), hypotheses, references, workers, on_error)


def rouge(
    hypotheses: Texts,
    references: Texts,
    variant: str | int = "L",
    *,
    measure: Literal["f", "precision", "recall"] = "f",
    stem: bool = False,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> Any:
    """ROUGE, from 0 to 1; 0 if either text has no words, which are runs of a-z and 0-9.

    `variant` is 1 or 2 for n-grams, "L" for the longest common subsequence, or "Lsum" for that
    line by line; "rouge1" and the like also do. Equals `rouge-score`; `stem` is its `use_stemmer`.
    """
    name = str(variant).lower().removeprefix("rouge").removeprefix("-")
    if name not in _ROUGE_VARIANTS:
        raise ValueError(f"variant must be 1, 2, 'L' or 'Lsum', got {variant!r}")
    if measure not in _ROUGE_MEASURES:
        raise ValueError(f"measure must be 'f', 'precision' or 'recall', got {measure!r}")

    def measured(run: _core.MetricRun) -> Counts:
        scores = run.rouge(_ROUGE_VARIANTS.index(name), stem)
        return scores[:, _ROUGE_MEASURES.index(measure)].copy()

    return _score(measured, hypotheses, references, workers, on_error)


def nist(
    hypotheses: Texts,
    references: Texts,
    *,
    order: int = 5,
    cumulative: bool = True,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> Any:
    """NIST over n-grams up to `order` (1 to 5), or of that order alone if not `cumulative`.

    Equals NLTK's `sentence_nist` on BLEU's tokens. It is 0 if either text is empty.
    """
    _check_order("order", order, 1, 5)
    return _score(
        lambda run: run.nist(order, cumulative), hypotheses, references, workers, on_error
    )


def meteor(
    hypotheses: Texts,
    references: Texts,
    *,
    modules: str | Iterable[str] = _METEOR_MODULES,
    normalize: bool = True,
    resource: Resource | PathLike | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> Any:
    """METEOR 1.5 for English, from 0 to 1; 0 if either text is empty.

    `modules` are any of "exact", "stem", "synonym" and "paraphrase". Without `normalize`, texts
    are only split at white space, and keep their case. `resource` replaces the bundled part of
    the paraphrase table: see `fastsim.resources.import_meteor_table`.

    As in the original, a word with several inexact matches and no aligned neighbour stays
    unaligned. So "cat" and "cats", which match by both stem and synset, score 0.
    """
    chosen = _module_bits(modules)
    plan = _meteor_plan(resource)
    return _score(
        lambda run: run.meteor(plan, chosen, normalize), hypotheses, references, workers, on_error
    )


def beer(
    hypotheses: Texts, references: Texts, *, workers: int | None = None, on_error: OnError = "raise"
) -> Any:
    """BEER, from 0 to 1; 0 if either text is empty.

    The weights are fastsim's own, fitted to pairs that a sentence encoder labelled, so scores are
    not those of the original tool.
    """
    return _score(
        lambda run: run.beer(_bundled_plan("beer")), hypotheses, references, workers, on_error
    )


def corpus_bleu(hypotheses: Texts, references: Texts, *, workers: int | None = None) -> float:
    """BLEU-4 of all the rows together, from 0 to 1. Equals sacreBLEU's `corpus_bleu` over 100.

    As in every `corpus_` function, `references` has a text or a list for each hypothesis, and a
    missing hypothesis counts as an empty one.
    """
    return float(bleu_of(_summed(_core.MetricRun.bleu_counts, hypotheses, references, workers)))


def corpus_chrf(
    hypotheses: Texts,
    references: Texts,
    *,
    word_order: int = 0,
    beta: float = 2,
    workers: int | None = None,
) -> float:
    """chrF of all the rows together, from 0 to 1. Equals sacreBLEU's `corpus_chrf` over 100."""
    _check_chrf(word_order, beta)
    counts = _summed(lambda run: run.chrf_counts(word_order, beta), hypotheses, references, workers)
    return float(chrf_of(counts, beta))


def corpus_ter(hypotheses: Texts, references: Texts, *, workers: int | None = None) -> float:
    """All edits over all reference words. Equals sacreBLEU's `corpus_ter` over 100."""
    return float(ter_of(_summed(_core.MetricRun.ter_counts, hypotheses, references, workers)))


def _summed(
    count: Callable[[_core.MetricRun], Counts],
    hypotheses: Texts,
    references: Texts,
    workers: int | None,
) -> Counts:
    outputs = as_batch(hypotheses, "hypotheses").with_empty_for_missing()
    counts = count(metric_run(outputs, references, workers))
    if not len(counts):
        raise ValueError("a corpus score needs at least one hypothesis")
    unanswerable = np.flatnonzero(np.isnan(counts[:, 0]))
    if len(unanswerable):
        raise ValueError(f"references: position {unanswerable[0]} has no reference")
    total: Counts = counts.sum(axis=0)
    return total


def _check_order(name: str, order: int, least: int, most: int) -> None:
    if isinstance(order, bool) or not least <= operator.index(order) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, got {order!r}")


def _check_chrf(word_order: int, beta: float) -> None:
    _check_order("word_order", word_order, 0, 6)
    if not (beta >= 0 and math.isfinite(beta * beta)):
        raise ValueError(f"beta must be a finite number, 0 or more, got {beta!r}")


def _score(
    metric: Callable[[_core.MetricRun], Any],
    hypotheses: Texts,
    references: Texts,
    workers: int | None,
    on_error: OnError,
) -> Any:
    scores = metric(metric_run(hypotheses, references, workers, is_lenient(on_error)))
    return float(scores[0]) if is_single(hypotheses) and is_single(references) else scores


def _module_bits(modules: str | Iterable[str]) -> int:
    names = modules.split() if isinstance(modules, str) else list(modules)
    if not names or any(name not in _METEOR_MODULES for name in names):
        raise ValueError(f"modules must be among {', '.join(_METEOR_MODULES)}; got {names}")
    return sum(1 << _METEOR_MODULES.index(name) for name in set(names))


def _meteor_plan(resource: Resource | PathLike | None) -> _core.Plan:
    if resource is None:
        return _bundled_plan("meteor")
    # A file may change between calls, so it is read again each time.
    return _users_plan(resource if isinstance(resource, Resource) else Resource.load(resource))


@functools.lru_cache(maxsize=1)
def _users_plan(resource: Resource) -> _core.Plan:
    return Pipeline(["meteor"], resources={"meteor": resource}).plan


@functools.cache
def _bundled_plan(kind: str) -> _core.Plan:
    return Pipeline([kind]).plan
