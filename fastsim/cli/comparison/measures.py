"""The metrics of `compare`, each as counts that add up over rows and a function of their sums."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import fastsim
from fastsim import metrics
from fastsim._engine.metric_runs import Counts, bleu_of, chrf_of, metric_run, ter_of
from fastsim._native._core import MetricRun


@dataclass(frozen=True)
class Measure:
    """`count(outputs, references, workers=)` gives a row of counts for each output.

    `value` takes counts on the last axis. `settings` is the measure's part of a signature, or
    None where it is the model's.
    """

    count: Callable[..., Counts]
    value: Callable[[Counts], Counts]
    settings: str | None


def _corpus(
    count: Callable[[MetricRun], Counts], value: Callable[[Counts], Counts], settings: str
) -> Measure:
    def count_texts(outputs: Any, references: Any, workers: int | None) -> Counts:
        return count(metric_run(outputs, references, workers))

    return Measure(count_texts, value, settings)


def _mean(score: Callable[..., Any], settings: str | None) -> Measure:
    def count(*texts: Any, **options: Any) -> Counts:
        scores = np.nan_to_num(score(*texts, **options))  # A blank output counts as 0.
        return np.stack([scores, np.ones(len(scores))], axis=-1)

    return Measure(count, lambda counts: counts[..., 0] / counts[..., 1], settings)


def _chrf(word_order: int) -> Measure:
    settings = f"case:mixed|eff:yes|nc:6|nw:{word_order}|space:no"
    return _corpus(lambda run: run.chrf_counts(word_order, 2), chrf_of, settings)


def _rouge(variant: str) -> Measure:
    return _mean(partial(metrics.rouge, variant=variant), "measure:f|stem:no")


def _coverage(outputs: Any, references: Any, **options: Any) -> Any:
    return fastsim.coverage(references, outputs, **options)


MEASURES = {
    "score": _mean(fastsim.score, None),
    "coverage": _mean(_coverage, None),
    "bleu": _corpus(MetricRun.bleu_counts, bleu_of, "case:mixed|eff:no|tok:13a|smooth:exp"),
    "chrf": _chrf(0),
    "chrf++": _chrf(2),
    "ter": _corpus(MetricRun.ter_counts, ter_of, "case:lc|tok:tercom|norm:no|punct:yes|asian:no"),
    **{f"rouge{variant}": _rouge(variant) for variant in ("1", "2", "L", "Lsum")},
    "meteor": _mean(metrics.meteor, "lang:en|norm:yes|table:bundled"),
    "nist": _mean(metrics.nist, "case:mixed|tok:13a|order:5"),
    "beer": _mean(metrics.beer, "weights:bundled"),
}
