"""What `fastsim.explain` returns."""

import json
import math
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Word:
    """`text` is `[start:end]` of the user's text; `weight` is its share of that text, 0..1."""

    text: str
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Link:
    """`source` is "same word", "same number", "word vectors", "word parts" or "spelling"."""

    left: Word
    right: Word
    similarity: float
    source: str


@dataclass(frozen=True)
class Conflict:
    """`kind` is "negation", "number", "antonym" or "role". One of the words may be None."""

    kind: str
    probability: float
    left: Word | None
    right: Word | None


@dataclass(frozen=True, repr=False)
class Explanation:
    """The score of a pair, and what the model based it on.

    `contributions` add up to `raw_score`, which is `score` before it is clipped to 0..5.
    `has_alignment` is False for the papers' models, which are explained by contributions alone.
    """

    left: str
    right: str
    model: str
    score: float
    raw_score: float
    contributions: dict[str, float] = field(default_factory=dict)
    has_alignment: bool = False
    alignment: list[Link] = field(default_factory=list)
    unaligned_left: list[Word] = field(default_factory=list)
    unaligned_right: list[Word] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """Plain values only; a pair with no score has None for it."""
        unscored = {"score": None, "raw_score": None} if math.isnan(self.score) else {}
        return asdict(self) | unscored

    def to_json(self, *, indent: int | None = None) -> str:
        return json.dumps(self.to_dict(), indent=indent, ensure_ascii=False)

    def to_text(self, *, color: bool = False) -> str:
        """A report for a terminal; `color` adds ANSI colours."""
        from fastsim._explain.text import render

        return render(self, color)

    def to_html(self) -> str:
        """A whole page with a picture of the alignment. It has no scripts and loads nothing."""
        from fastsim._explain.picture import page

        return page([self])

    def _repr_html_(self) -> str:
        from fastsim._explain.picture import figure

        return figure(self)

    def __repr__(self) -> str:
        return self.to_text()

    def _main_contributions(self, most: int = 10) -> list[tuple[str, float]]:
        """The largest, and the rest as one, so that they still add up."""
        ranked = sorted(self.contributions.items(), key=lambda item: -abs(item[1]))
        shown = [item for item in ranked[:most] if abs(item[1]) >= 0.005]
        rest = sum(value for _, value in ranked[len(shown) :])
        return shown + ([("all others", rest)] if abs(rest) >= 0.005 else [])
