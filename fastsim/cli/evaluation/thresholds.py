"""For yes/no labels: precision and recall at every threshold, and the thresholds worth choosing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fastsim.cli.evaluation.bootstrap import Floats

_TARGETS = (0.9, 0.95, 0.99)


@dataclass(frozen=True)
class Threshold:
    """What comes of saying yes to the `pairs` that score `threshold` or more."""

    choice: str
    threshold: float
    pairs: int
    precision: float
    recall: float
    f1: float


def is_yes_or_no(gold: Floats) -> bool:
    return np.unique(gold).tolist() == [0, 1]


class Curve:
    """A point for each distinct score, from the highest down. `gold` is 1 or 0, with a 1 in it."""

    def __init__(self, gold: Floats, scores: Floats) -> None:
        negated, point = np.unique(-scores, return_inverse=True)
        right, passed = np.bincount(point, gold).cumsum(), np.bincount(point).cumsum()
        self.scores, self.passed = -negated, passed
        self.precision, self.recall = right / passed, right / right[-1]
        self.f1 = 2 * right / (passed + right[-1])

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    def best_thresholds(self) -> Iterator[Threshold]:
        """That of the best F1, then the best for each target that can be met."""
        yield self._point("best F1", self.f1.argmax())
        for name, met, other in (
            ("precision", self.precision, self.recall),
            ("recall", self.recall, self.precision),
        ):
            for target in _TARGETS:
                if (met >= target).any():
                    best = np.where(met >= target, other, -1).argmax()
                    yield self._point(f"{name} of {target:.0%}", best)

    def at(self, thresholds: Sequence[float]) -> Iterator[Threshold]:
        for threshold in thresholds:
            last = np.count_nonzero(self.scores >= np.float32(threshold)) - 1
            rates = self._rates(last) if last >= 0 else (0, np.nan, 0.0, 0.0)
            yield Threshold(f"at {threshold:g}", threshold, *rates)

    def _point(self, choice: str, at: int | np.integer) -> Threshold:
        """The threshold is halfway to the next score, so that rounding it moves no pair."""
        below = self.scores[at + 1] if at + 1 < len(self.scores) else 0
        return Threshold(choice, float(self.scores[at] + below) / 2, *self._rates(at))

    def _rates(self, at: int | np.integer) -> tuple[int, float, float, float]:
        precision, recall = float(self.precision[at]), float(self.recall[at])
        return int(self.passed[at]), precision, recall, float(self.f1[at])
