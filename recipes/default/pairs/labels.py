"""A training pair, and what its score should be."""

from typing import NamedTuple

# The judge's detectors, in its order, then two labels that are none of them.
NEGATION, VALUE, ANTONYM, ROLE = range(4)
NO_CONFLICT, UNKNOWN = -1, -2


class Label(NamedTuple):
    """Training pulls the score gently to `score`, and hard to within `low` and `high`."""

    score: float
    low: float = -9.0
    high: float = 9.0
    conflict: int = UNKNOWN


class Pair(NamedTuple):
    left: str
    right: str
    kind: str
    label: Label


RESPELT = Label(4.95, low=4.55, conflict=NO_CONFLICT)


def harmless(score: float = 4.75) -> Label:
    return Label(score, low=min(score, 4.75) - 0.35, conflict=NO_CONFLICT)


def changed(conflict: int = NO_CONFLICT, score: float = 2.7) -> Label:
    return Label(score, high=3.45, conflict=conflict)
