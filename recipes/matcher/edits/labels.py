"""What a rule knows of the pair that it made."""

from typing import NamedTuple

from recipes.matcher.labels import UNKNOWN, Pair, related


class Label(NamedTuple):
    relation: str  # a mark of LABELS.md
    score: float = UNKNOWN

    def of(self, left: str, right: str) -> Pair:
        """People rate a changed fact the higher, the more words stand around it."""
        words = len(left.split())
        score = min(1.7 + 0.08 * words, 3.3) if self == CHANGED else self.score
        return related(left, right, self.relation, score)


CHANGED, HARMLESS = Label("x"), Label("=", 4.9)
