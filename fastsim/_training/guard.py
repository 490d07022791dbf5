"""Keeps a trained model from merging a pair that the starting model holds apart.

Labels seldom cover such differences as a unit or a negation, so a score reaches MERGE_SCORE only
where the starting model's does. Lower scores are squeezed and not cut off, which keeps their order.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastsim._scoring.rules import Knots
from fastsim._storage import Resource
from fastsim.predictor._export.additive import Additive
from fastsim.predictor._mars import Hinge, Term

Floats = NDArray[np.float64]

MERGE_SCORE = 4.0
# A learnt score, and what it becomes unless the starting model allows more.
_LEARNT = np.array([-15, 0, 0.3, 3.8, 5, 20])
_SQUEEZED = np.array([0, 0.05, 0.3, 3.8, 3.95, 3.99])
_COSINE_STEP = 0.002


@dataclass(frozen=True)
class Guard:
    """A pair may score MERGE_SCORE or more if its base score is `merges_from` or more."""

    merges_from: float = MERGE_SCORE

    def __call__(self, learnt: Floats, base: Floats) -> Floats:
        allowed = 5 - self._slope * (5 - base)
        return np.maximum(np.interp(learnt, _LEARNT, _SQUEEZED), np.minimum(learnt, allowed))

    @property
    def _slope(self) -> float:
        return (5 - MERGE_SCORE) / (5 - self.merges_from)

    def stages(self, base: int, learnt: int) -> list[Resource]:
        """The same function, for a stack with the two scores in these columns. `learnt` is last.

        A stage can add hinges, so min(a, b) is a - max(0, a - b), and max is made likewise.
        """
        excess, surplus = learnt + 1, learnt + 2
        bends = np.diff(np.diff(_SQUEEZED) / np.diff(_LEARNT), prepend=0, append=0)
        squeezed = [
            (bend, (Hinge(learnt, knot, 1),)) for bend, knot in zip(bends, _LEARNT, strict=True)
        ]
        less_squeezed = [(-bend, term) for bend, term in squeezed]

        def stage(
            width: int, intercept: float, weights: dict[int, float], terms: list[tuple[float, Term]]
        ) -> Resource:
            dense = np.array([weights.get(column, 0.0) for column in range(width)])
            return Additive(intercept, dense, terms).to_resource()

        return [
            stage(excess, 5 * self._slope - 5, {learnt: 1, base: -self._slope}, []),
            stage(surplus, 0, {learnt: 1}, [(-1, (Hinge(excess, 0, 1),)), *less_squeezed]),
            stage(surplus + 1, 0, {}, [(1, (Hinge(surplus, 0, 1),)), *squeezed]),
        ]


def rescaled_ceiling(ceiling: Knots, rescale: Callable[[Floats], Floats]) -> Knots:
    """The ceiling on the scale of a rising, piecewise straight function of the scores.

    It then rules out the pairs that it did before, so search stays as fast.
    """
    if not ceiling:
        return ceiling
    cosines, scores = np.array(ceiling).T
    at = np.unique(np.append(cosines, np.arange(cosines[0], cosines[-1], _COSINE_STEP)).round(4))
    after = np.maximum.accumulate(rescale(np.interp(at, cosines, scores))).clip(0, 5)
    is_knot = np.r_[True, np.abs(np.diff(np.diff(after) / np.diff(at))) > 1e-6, True]
    return tuple(zip(at[is_knot].tolist(), after[is_knot].round(6).tolist(), strict=True))
