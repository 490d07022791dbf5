"""What coverage learns from, and the pieces that several kinds of case need."""

import math
import re
from typing import NamedTuple

from recipes.paths import data_lines

UNKNOWN = math.nan
ANSWER_FRAMES = (
    "{}",
    "The answer is {}.",
    "It was {}, as far as I know.",
    "{} is the one that you are asking about.",
)


class Case(NamedTuple):
    """The share of `part` that `whole` says lies within `said`; `contradicted` is 0..1."""

    part: str
    whole: str
    said: tuple[float, float] = (0, 1)
    contradicted: float = UNKNOWN
    kind: str = ""


def data_rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in data_lines(name)]


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=[.?]) (?=[A-Z])", text)
