"""Explains a pair that was compared passage by passage."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._errors import TextError
from fastsim._explain.records import Conflict, Link, Match, Word

#: Gives the word-level fields of an explanation for two short texts.
AlignWords = Callable[[str, str], dict[str, Any]]

_SIDES = ("left", "right")
# In passages that share less of their weight, different numbers and the like are no conflict.
_LEAST_ALIGNED_FOR_CONFLICTS = 0.5


def passage_contributions(traced: NDArray[np.void], score: float) -> dict[str, float]:
    """What the passages take from 5. The rest of `score` is put down to the whole texts."""
    counted = np.maximum(traced["score"], traced["topic_score"]).astype(np.float64)
    losses = (counted - 5) * traced["share"] * traced["side_weight"]
    is_matched = traced["partner_end"] > traced["partner_start"]
    parts = {
        "baseline": 5.0,
        "changed passages": float(losses[is_matched].sum()),
        "unmatched passages": float(losses[~is_matched].sum()),
    }
    return parts | {"the texts as a whole": score - sum(parts.values())}


def read_passages(
    texts: tuple[str, str], traced: NDArray[np.void], align_words: AlignWords | None
) -> dict[str, Any]:
    """The fields of an explanation that describe passages, and the words inside them."""
    shares = {(side, start, end): share for side, start, end, share in _fields(traced, "share")}

    def stretch(side: int, start: int, end: int) -> Word | None:
        text = texts[side]
        share = shares.get((side, start, end), (end - start) / len(text))
        return Word(text[start:end], start, end, share) if end > start else None

    matches: dict[tuple[Word | None, ...], Match] = {}
    words = _Words(align_words) if align_words else None
    for side, start, end, *span, score in _fields(traced, "partner_start", "partner_end", "score"):
        own, partner = stretch(side, start, end), stretch(1 - side, *span)
        if own is None:
            continue
        left, right = (partner, own) if side else (own, partner)
        matches[left, right] = Match(left, right, score if partner else None)
        if words:
            words.add(side, own, partner)
    return {"passages": tuple(matches.values()), **(words.fields() if words else {})}


def _fields(traced: NDArray[np.void], *names: str) -> list[Any]:
    return traced[["side", "start", "end", *names]].tolist()


class _Words:
    """Gathers the words of matched passages, at their places in the whole texts."""

    def __init__(self, align_words: AlignWords) -> None:
        self._align_words = align_words
        # Of each side, by their start.
        self._words: tuple[dict[Any, Word], ...] = ({}, {})
        self._links: dict[tuple[int | None, ...], Link] = {}
        self._conflicts: dict[tuple[int | None, ...], Conflict] = {}

    def add(self, side: int, own: Word, partner: Word | None) -> None:
        """A passage with no partner is read against itself, only to find its words."""
        pair = (partner or own, own) if side else (own, partner or own)
        try:
            found = self._align_words(pair[0].text, pair[1].text)
        except TextError:  # a blob past the limits of a sentence
            return
        name = _SIDES[side]
        aligned = {getattr(link, name) for link in found["alignment"]}
        for word in (*aligned, *found[f"unaligned_{name}"]):
            start, end = own.start + word.start, own.start + word.end
            self._words[side][start] = Word(word.text, start, end, word.weight * own.weight)
        if partner is None:
            return

        def starts(item: Link | Conflict) -> tuple[int | None, ...]:
            sides = zip((item.left, item.right), pair, strict=True)
            return tuple(word.start + passage.start if word else None for word, passage in sides)

        self._links |= {starts(link): link for link in found["alignment"]}
        is_close = sum(word.weight for word in aligned) >= _LEAST_ALIGNED_FOR_CONFLICTS
        if is_close and own.text != partner.text:
            for conflict in found["conflicts"]:
                self._conflicts.setdefault(starts(conflict), conflict)

    def fields(self) -> dict[str, Any]:
        def placed(items: dict[tuple[int | None, ...], Any]) -> list[Any]:
            return [
                replace(item, left=self._words[0].get(left), right=self._words[1].get(right))
                for (left, right), item in items.items()
            ]

        links = [link for link in placed(self._links) if link.left and link.right]
        links.sort(key=lambda link: (link.left.start, link.right.start))
        conflicts = [found for found in placed(self._conflicts) if found.left or found.right]
        fields: dict[str, Any] = {"alignment": links, "conflicts": conflicts}
        for name, words in zip(_SIDES, self._words, strict=True):
            linked = {getattr(link, name).start for link in links}
            fields[f"unaligned_{name}"] = [words[at] for at in sorted(words.keys() - linked)]
        return fields
