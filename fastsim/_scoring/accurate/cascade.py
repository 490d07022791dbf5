"""Which pairs are passed on to the transformers, and how their opinion changes an answer."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._errors import ModelFileError

Floats = NDArray[Any]
Mask = NDArray[np.bool_]
#: A value for each pair, by name: what `Finder` finds, and once it is asked for, the `OPINION`.
Evidence = Mapping[str, Floats]

# What a weight can be given to. Log-odds are squashed, so that no one of them decides alone.
_PLAIN_TERMS = ("constant", "score", "stopped", "cosine")
_LOG_ODDS = ("same", "less_entailed", "more_entailed", "less_opposed", "more_opposed")

# A move fades out over so much of the score, or of the share of equal words, before its gate.
_SCORE_FADE, _SHARED_FADE = 0.4, 0.15
# The most that the transformers lift a pair to, if a guard finds a changed fact in it.
_MOST_IF_STOPPED = 3.9


class ScoreStep(NamedTuple):
    """Moves a score between `low` and `high`, by `most_move` at most.

    A pair with a share of `small_edit` equal words keeps its score: the core is drilled on swapped
    words, and the encoder is blind to them.
    """

    low: float
    high: float
    small_edit: float
    most_move: float
    weights: dict[str, float]

    def is_unsure(self, scores: Floats) -> Mask:
        return (scores > self.low) & (scores < self.high)

    def least_start(self, scores: Floats) -> Floats:
        """The least score of the core's that can end as high as these."""
        return np.minimum(np.maximum(scores - (self.most_move + 1e-4), self.low), scores)

    def highest(self, found: Evidence) -> Floats:
        """What no opinion can lift a score above."""
        return self._moved(found, np.float32(self.most_move))

    def apply(self, found: Evidence) -> Floats:
        move = weighted_sum(self.weights, found).clip(-self.most_move, self.most_move)
        return self._moved(found, move * found["coverage"] ** 2)

    def _moved(self, found: Evidence, move: Any) -> Floats:
        scores = found["score"]
        move = move * (np.minimum(scores - self.low, self.high - scores) / _SCORE_FADE).clip(0, 1)
        move = move * ((self.small_edit - found["shared"]) / _SHARED_FADE).clip(0, 1)
        most = np.where(found["stopped"], np.maximum(scores, _MOST_IF_STOPPED), np.inf)
        return np.minimum(scores + move, most)


class SameStep(NamedTuple):
    """Judges a pair anew if the core's logit is over `low`, and its chance under `high`.

    None merges unless that logit reaches `merging_from`, and the cosine of the core's vectors
    reaches `radius`. So a search need not ask about the many other pairs.
    """

    low: float
    high: float
    merging_from: float
    radius: float
    weights: dict[str, float]

    def apply(self, found: Evidence) -> Floats:
        """The chances, before the guards have their say."""
        logits = weighted_sum(self.weights, found)
        return 0.5 + 0.49 * logits / np.sqrt(4 + logits**2)  # as csrc/scoring/same_chance.hpp


def term(name: str, found: Evidence) -> Floats:
    if name == "constant":
        return np.ones_like(found["score"])
    return np.tanh(found[name] / 6) if name in _LOG_ODDS else found[name]


def weighted_sum(weights: Mapping[str, float], found: Evidence) -> Floats:
    return np.sum([weight * term(name, found) for name, weight in sorted(weights.items())], axis=0)


def read_steps(entry: Any) -> tuple[ScoreStep, SameStep]:
    """From a model file's entry, which holds their fields under "score" and "same"."""
    try:
        steps = ScoreStep(**entry["score"]), SameStep(**entry["same"])
        values = [value for step in steps for value in (*step[:-1], *step.weights.values())]
        is_valid = all(abs(value) < 100 for value in values) and steps[0].most_move >= 0
    except (TypeError, KeyError, AttributeError) as error:
        raise ModelFileError(f"damaged: its encoder's entry is not valid ({error!r})") from None
    names = {*_PLAIN_TERMS, *_LOG_ODDS}
    if not is_valid or not all(step.weights and step.weights.keys() <= names for step in steps):
        raise ModelFileError("damaged: its cascade is not valid")
    return steps
