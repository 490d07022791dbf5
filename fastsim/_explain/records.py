"""The plain data of an explanation, which the renderers take."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Word:
    """`text` is `[start:end]` of the user's text; `weight` is its share of that text, 0..1."""

    text: str
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Link:
    """`source` says why the words are alike, such as "same word" or "word vectors"."""

    left: Word
    right: Word
    similarity: float
    source: str


@dataclass(frozen=True)
class Conflict:
    """`kind` is "negation", "number", "antonym", "role" or the like. A word may be None."""

    kind: str
    probability: float
    left: Word | None
    right: Word | None


#: What may keep two texts from being the same, in the order of Reason in csrc/same/guards.hpp.
DIFFERENCES = {
    "name": "a name differs",
    "value": "a value differs",
    "code": "a code, an identifier or a quoted word differs",
    "link": "a link or a path differs",
    "mark": "an operator or a symbol differs",
    "comment": "a comment mark differs",
    "sign": "a sign differs",
    "letter case": "the letter case of an identifier differs",
    "negation": "one denies what the other says",
    "opposite": "one says the opposite",
    "order": "words or values have changed places",
    "question": "one asks what the other states",
    "punctuation": "a comma, a hyphen or a space changes the meaning",
    "limit": "one limits what the other says",
    "tense": "one is in the past",
    "turn": "one has another turn of a chat",
    "unreadable": "they differ in text that this model can't read",
    "rewritten": "too long a stretch differs to be checked",
    "meaning": "one may say something that the other doesn't",
}


@dataclass(frozen=True)
class Difference:
    """Why two texts are not the same, and where each shows it. A text that lacks it has None."""

    kind: str
    left: Word | None
    right: Word | None


@dataclass(frozen=True)
class Match:
    """Two passages of long texts and their own score, or one that has no partner, and no score."""

    left: Word | None
    right: Word | None
    score: float | None


@dataclass(frozen=True, repr=False)
class Findings:
    """The fields of an `Explanation`."""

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
    passages: tuple[Match, ...] = field(default=(), kw_only=True)
    #: What `score` is: "score", from 0 to 5, or "coverage", from 0 to 1.
    measure: str = field(default="score", kw_only=True)
    #: What `fastsim.same` gives; None for coverage, and for a pair with no score.
    same: float | None = field(default=None, kw_only=True)
    difference: Difference | None = field(default=None, kw_only=True)

    def _main_contributions(self, most: int = 10) -> list[tuple[str, float]]:
        """The largest, and the rest as one, so that they still add up."""
        ranked = sorted(self.contributions.items(), key=lambda item: -abs(item[1]))
        shown = [item for item in ranked[:most] if abs(item[1]) >= 0.005]
        rest = sum(value for _, value in ranked[len(shown) :])
        return shown + ([("all others", rest)] if abs(rest) >= 0.005 else [])
