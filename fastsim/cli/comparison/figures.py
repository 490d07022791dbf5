"""Each system's figure by each measure, with a paired bootstrap (Koehn 2004)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fastsim._engine.metric_runs import Counts
from fastsim.cli.comparison.measures import MEASURES
from fastsim.cli.evaluation.bootstrap import Interval, draw_rows, interval_of, p_value


@dataclass(frozen=True)
class Figure:
    """`difference` is from the first system, so that one has none."""

    value: float
    interval: Interval | None = None
    difference: float | None = None
    difference_interval: Interval | None = None
    p: float | None = None


def compute_figures(
    counts: Mapping[str, Counts], resamples: int, seed: int
) -> dict[str, list[Figure]]:
    """`counts` are by system, row and kind of count. All systems are judged on the same draws."""
    size = next(iter(counts.values())).shape[1]
    drawn: dict[str, list[Counts]] = {name: [] for name in counts}
    for picks in draw_rows(size, resamples, np.random.default_rng(seed)):
        times_drawn = np.array([np.bincount(rows, minlength=size) for rows in picks], np.float64)
        for name, own in counts.items():
            drawn[name].append(MEASURES[name].value(times_drawn @ own))
    return {
        name: _figures(MEASURES[name].value(own.sum(axis=1)), drawn[name])
        for name, own in counts.items()
    }


def _figures(values: Counts, drawn: list[Counts]) -> list[Figure]:
    first, *later = values.tolist()
    if not drawn:
        return [Figure(first), *(Figure(value, difference=value - first) for value in later)]
    baseline, *others = np.hstack(drawn)
    return [Figure(first, interval_of(baseline))] + [
        Figure(
            value,
            interval_of(draws),
            value - first,
            interval_of(draws - baseline),
            p_value(draws - baseline),
        )
        for value, draws in zip(later, others, strict=True)
    ]
