"""The percentile bootstrap."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Interval = tuple[float, float]

CONFIDENCE = 0.95
RESAMPLES = 1000
_VALUES_AT_ONCE = 1 << 20


def draw_rows(
    size: int, resamples: int, random: np.random.Generator
) -> Iterator[NDArray[np.int64]]:
    """Blocks of resamples, each of which is `size` row numbers drawn with replacement."""
    step = max(_VALUES_AT_ONCE // size, 1)
    for done in range(0, resamples, step):
        yield random.integers(size, size=(min(step, resamples - done), size))


def interval_of(draws: Floats) -> Interval:
    draws = draws[~np.isnan(draws)]
    if not len(draws):
        return np.nan, np.nan
    low, high = np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def p_value(differences: Floats) -> float:
    """Twice the share of draws at 0 or past it, so it agrees with the interval. It is never 0."""
    rarer = min((differences <= 0).sum(), (differences >= 0).sum())
    return float(min(2 * (rarer + 1) / (len(differences) + 1), 1))
