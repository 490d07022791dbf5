"""Cuts long texts down to what a reviewer needs, so that the page stays small."""

import re

LONGEST = 1200  # characters
GAP = " […] "
_LEAD = 150
_SENTENCE = re.compile(r".+?(?:[.?!。]\s+|\n+|$)", re.DOTALL)


def excerpts(dropped: str, kept: str) -> tuple[str, str]:
    if max(len(dropped), len(kept)) <= LONGEST:
        return dropped, kept
    if len(dropped) > 2 * len(kept):
        return _cut(dropped, _place_of(kept, dropped)), _cut(kept, 0)
    own, other = _SENTENCE.findall(dropped), _SENTENCE.findall(kept)
    dropped, kept = _without(own, set(other)) or dropped, _without(other, set(own)) or kept
    unequal = (at for at, (a, b) in enumerate(zip(dropped, kept, strict=False)) if a != b)
    first_difference = next(unequal, min(len(dropped), len(kept))) if dropped != kept else 0
    return _cut(dropped, first_difference), _cut(kept, first_difference)


def _cut(text: str, place: int) -> str:
    if len(text) <= LONGEST:
        return text
    start = max(min(place, len(text)) - _LEAD, 0)
    end = start + LONGEST
    return GAP * (start > 0) + text[start:end] + GAP * (end < len(text))


def _without(sentences: list[str], shared: set[str]) -> str:
    """The first sentence stays, to say what the text is about."""
    parts = sentences[:1]
    for sentence in sentences[1:]:
        part = GAP if sentence in shared else sentence
        if part != GAP or parts[-1] != GAP:
            parts.append(part)
    return "".join(parts)


def _place_of(item: str, text: str) -> int:
    """The start of the stretch, as long as the item, that has the most letters of its words."""
    wanted = set(re.findall(r"\w+", item.lower()))
    size = max(len(item), _LEAD)

    def letters(start: int) -> int:
        return sum(
            map(len, wanted.intersection(re.findall(r"\w+", text[start : start + size].lower())))
        )

    place = text.find(item)
    return place if place >= 0 else max(range(0, len(text), size // 2), key=letters)
