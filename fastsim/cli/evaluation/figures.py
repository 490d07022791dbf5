"""Correlations for each subset, their means, and bootstrap intervals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fastsim.cli.evaluation.bootstrap import Floats, Interval, draw_rows, interval_of
from fastsim.cli.evaluation.thresholds import Curve, is_yes_or_no


@dataclass(frozen=True)
class Subset:
    """`scores` has a row for each model. No value is NaN."""

    name: str
    gold: Floats
    scores: Floats


@dataclass(frozen=True)
class Figure:
    """One model on one subset, or a mean of them. `gain` is in Pearson, over the first model."""

    name: str
    pairs: int
    pearson: float
    spearman: float
    interval: Interval | None = None
    gain: float | None = None
    gain_interval: Interval | None = None
    average_precision: float | None = None


@dataclass(frozen=True)
class Figures:
    subsets: list[Figure]
    mean: Figure
    weighted_mean: Figure


def pearson(x: Floats, y: Floats) -> Floats:
    """Along the last axis; NaN where either side is constant."""
    is_constant = (np.ptp(x, axis=-1) == 0) | (np.ptp(y, axis=-1) == 0)
    x, y = x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True)
    spread = np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return np.clip((x * y).sum(axis=-1) / np.where(is_constant, np.nan, spread), -1, 1)


def on_score_scale(gold: Floats) -> Floats:
    """`gold` itself, or stretched to 0..5 if it is on another scale, such as 0 and 1 or 0..100."""
    if np.ptp(gold) == 0 or (gold.min() >= 0 and 1 < gold.max() <= 5):
        return gold
    return 5 * (gold - gold.min()) / np.ptp(gold)


def compute_figures(
    subsets: Sequence[Subset], *, resamples: int = 0, seed: int = 0
) -> list[Figures]:
    """The figures of each model.

    Intervals are percentiles of a paired bootstrap: pairs are drawn within each subset, and every
    model is judged on the same draws, so an interval on a gain is much tighter than the two that
    it compares. Subsets with no correlation (constant gold) are left out of the means.
    """
    sizes = np.array([len(subset.gold) for subset in subsets])
    counts = np.array([np.ptp(subset.gold) > 0 for subset in subsets])

    def with_means(values: list[Floats]) -> Floats:
        stacked = np.array(values)
        if not counts.any():
            return np.concatenate([stacked, stacked[:1], stacked[:1]])
        means = [np.average(stacked[counts], 0, weights) for weights in (None, sizes[counts])]
        return np.concatenate([stacked, means])

    linear = with_means([pearson(s.scores, s.gold) for s in subsets])
    ranked = with_means([_spearman(s) for s in subsets])
    has_labels = is_yes_or_no(np.concatenate([subset.gold for subset in subsets]))
    precise = with_means([_average_precision(s) for s in subsets]) if has_labels else None
    random = np.random.default_rng(seed)
    drawn = with_means([_resampled(s, resamples, random) for s in subsets]) if resamples else None
    names = [subset.name for subset in subsets] + ["mean", "weighted mean"]
    pairs = [*sizes, sizes[counts].sum(), sizes[counts].sum()]

    def figure(row: int, model: int) -> Figure:
        draws = None if drawn is None else drawn[row]
        return Figure(
            names[row],
            int(pairs[row]),
            float(linear[row, model]),
            float(ranked[row, model]),
            None if draws is None else interval_of(draws[model]),
            float(linear[row, model] - linear[row, 0]) if model else None,
            interval_of(draws[model] - draws[0]) if model and draws is not None else None,
            None if precise is None else float(precise[row, model]),
        )

    columns = [[figure(row, model) for row in range(len(names))] for model in range(len(linear[0]))]
    return [Figures(column[:-2], column[-2], column[-1]) for column in columns]


def _spearman(subset: Subset) -> Floats:
    return pearson(np.array([_ranks(scores) for scores in subset.scores]), _ranks(subset.gold))


def _ranks(values: Floats) -> Floats:
    """Ties share their mean rank. Importing scipy.stats for this would double a small run."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]


def _resampled(subset: Subset, resamples: int, random: np.random.Generator) -> Floats:
    parts = [
        [pearson(scores[picks], subset.gold[picks]) for scores in subset.scores]
        for picks in draw_rows(len(subset.gold), resamples, random)
    ]
    return np.concatenate(parts, axis=1)


def _average_precision(subset: Subset) -> Floats:
    if not is_yes_or_no(subset.gold):
        return np.full(len(subset.scores), np.nan)
    return np.array([Curve(subset.gold, scores).average_precision for scores in subset.scores])
