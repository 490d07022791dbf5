"""Machine translation metrics, compiled, for whole batches of sentence pairs.

Each takes hypotheses and references and returns a float64 array with one score a pair, on a scale
of 1, not 100. One side may be a single text, and two texts give a float. A missing text gives NaN.
"""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

from fastsim._engine.pipeline import OnError, Pipeline, is_lenient
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_aligned_batches, is_single
from fastsim._native import _core
from fastsim._storage import PathLike, Resource

__all__ = ["beer", "bleu", "meteor", "nist", "ter"]

_METEOR_MODULES = ("exact", "stem", "synonym", "paraphrase")
_NIST_ORDERS = range(1, 6)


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
    return _score(_core.MetricRun.ter, hypotheses, references, workers, on_error)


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
    if isinstance(order, bool) or operator.index(order) not in _NIST_ORDERS:
        raise ValueError(f"order must be from 1 to 5, got {order!r}")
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


def _score(
    metric: Callable[[_core.MetricRun], Any],
    hypotheses: Texts,
    references: Texts,
    workers: int | None,
    on_error: OnError,
) -> Any:
    batches = as_aligned_batches(hypotheses, references, ("hypotheses", "references"))
    scores = metric(_core.MetricRun(*batches, resolve_workers(workers), is_lenient(on_error)))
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
