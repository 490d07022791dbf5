"""The words of two texts and their links, from a network's trace of its units."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._explain.records import Conflict, Link, Word

#: In the order of TracedUnit::Source in csrc/explain/inspector.hpp.
SOURCES = (
    *("same word", "same number", "word vectors", "word parts"),
    *("spelling", "same value", "your synonyms"),
)
# The model gives every word a partner. These decide which of them are shown as aligned.
_LEAST_IF_MUTUAL, _LEAST_IF_SHARED = 0.35, 0.6


class Alignment:
    """Both texts' units are numbered together, the left text's first."""

    def __init__(self, texts: tuple[str, str], units: NDArray[np.void]) -> None:
        self.texts, self.units = texts, units
        self.is_left: list[bool] = (units["side"] == 0).tolist()
        self.partners = self.numbered("partner")
        self.words = _words(texts, units)
        #: By their left and right unit.
        self.links: dict[tuple[int, int], Link] = {}
        found = zip(self.partners, units[["similarity", "source"]].tolist(), strict=True)
        for at, (partner, (similarity, number)) in enumerate(found):
            if similarity >= (_LEAST_IF_MUTUAL if self.is_mutual(at) else _LEAST_IF_SHARED):
                i, j = sorted((at, partner))
                is_equal = SOURCES[number].startswith(("same", "your"))
                shown = 1.0 if is_equal else min(similarity, 1.0)
                self.links[i, j] = Link(self.words[i], self.words[j], shown, SOURCES[number])
        self.linked = {at for pair in self.links for at in pair}

    def numbered(self, field: str) -> list[int]:
        """A field that holds places in the other text, in this numbering."""
        return (self.units[field] + np.where(self.is_left, sum(self.is_left), 0)).tolist()

    def is_mutual(self, at: int) -> bool:
        return self.partners[self.partners[at]] == at

    def conflict(self, kind: str, probability: float, at: int, other: int | None) -> Conflict:
        pair = self.words[at], None if other is None else self.words[other]
        return Conflict(kind, probability, *(pair if self.is_left[at] else pair[::-1]))

    def side(self, is_left: bool) -> list[Word]:
        own = zip(self.words, self.is_left, strict=True)
        return list(dict.fromkeys(word for word, side in own if side == is_left))

    def fields(self) -> dict[str, Any]:
        """Those of an explanation."""
        links = {(link.left, link.right): link for _, link in sorted(self.links.items())}
        left, right = ({pair[side] for pair in links} for side in (0, 1))
        return {
            "alignment": list(links.values()),
            "unaligned_left": [word for word in self.side(True) if word not in left],
            "unaligned_right": [word for word in self.side(False) if word not in right],
        }


def _words(texts: tuple[str, str], units: NDArray[np.void]) -> list[Word]:
    """The word of each unit. Units in one place, such as a verb and the "not" in it, share one."""
    places = units[["side", "start", "end"]].tolist()
    shares: defaultdict[tuple[int, int, int], float] = defaultdict(float)
    for place, share in zip(places, units["share"].tolist(), strict=True):
        shares[place] += share
    return [
        Word(texts[s][start:end], start, end, shares[s, start, end]) for s, start, end in places
    ]
