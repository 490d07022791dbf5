"""How the encoder's cosine moves a score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

#: The encoder's own score is linear between these cosines.
KNOTS = (0.0, 0.25, 0.5, 0.75, 1.0)
_FADE = 8


class Blend(NamedTuple):
    """The score moves `weight` of the way to the encoder's own, which is `levels` at the knots.

    The encoder is blind to negation, numbers, antonyms and roles. So where the aligner is sure
    of such a conflict, `veto` of any move upwards is taken back. It also misjudges small edits, so
    the move fades as the share of equal words passes `small_edit`.
    """

    levels: tuple[float, ...]
    weight: float
    veto: float
    small_edit: float | None = None

    def apply(
        self, score: Floats, conflict: Floats, same_words: Floats, cosine: Floats, coverage: Floats
    ) -> Floats:
        """`conflict` is the aligner's largest logit. The result is not clipped."""
        move = np.interp(cosine, KNOTS, self.levels) - score
        probability = (1 + np.tanh(conflict / 2)) / 2
        move *= np.where(move > 0, 1 - self.veto * probability, 1)
        if self.small_edit is not None:
            move *= (1 - np.tanh(_FADE * (same_words - self.small_edit))) / 2
        return score + self.weight * coverage**2 * move

    def may_reach(self, score: Floats, least: float) -> NDArray[np.bool_]:
        """False only where neither the score nor any move of it reaches `least`."""
        if self.weight < 0 or not 0 <= self.veto <= 1:
            return np.ones(len(score), bool)
        return score + self.weight * np.maximum(max(self.levels) - score, 0) >= least - 1e-4
