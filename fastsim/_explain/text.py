"""An explanation for a terminal."""

import math
import unicodedata
from collections.abc import Callable

from fastsim._explain.records import DIFFERENCES, Conflict, Findings, Link, Match, Word

_MOST_SHOWN = 60  # characters of a difference
_ANSI = {"same": 32, "similar": 36, "unaligned": 33, "conflict": 31}
# Those that turn the direction of text, and two that XML forbids.
_UNSAFE = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff")


def visible(text: str) -> str:
    """The text with each character that could steer or break a display written as an escape."""
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") or c in _UNSAFE else c
        for c in text
    )


def link_kind(link: Link) -> str:
    return "same" if link.source.startswith("same") else "similar"


def word_kinds(explanation: Findings, side: str) -> dict[Word, str]:
    """Each word of the "left" or "right" text, in order, with the kind that colours it."""
    kinds = dict.fromkeys(getattr(explanation, f"unaligned_{side}"), "unaligned")
    for link in sorted(explanation.alignment, key=lambda link: link.similarity):
        kinds[getattr(link, side)] = link_kind(link)
    kinds |= {getattr(c, side): "conflict" for c in explanation.conflicts if getattr(c, side)}
    return dict(sorted(kinds.items(), key=lambda item: item[0].start))


def describe(conflict: Conflict) -> str:
    words = dict.fromkeys(visible(word.text) for word in (conflict.left, conflict.right) if word)
    return f"{conflict.kind} conflict: {' / '.join(words)} (p = {conflict.probability:.2f})"


def describe_sameness(explanation: Findings) -> list[str]:
    """A line with the chance, and with the reason if it is low; none if there is no chance."""
    if explanation.same is None:
        return []
    line, difference = f"same   {explanation.same:.2f}", explanation.difference
    if difference is None:
        return [line]
    line += f": {DIFFERENCES[difference.kind]}"
    sides = {"left": difference.left, "right": difference.right}
    if difference.kind == "meaning" and all(not w or w.weight > 0.8 for w in sides.values()):
        return [line]  # it would only repeat the texts
    shown = [
        f"{side}[{word.start}] {one_line(word)[:_MOST_SHOWN]}"
        for side, word in sides.items()
        if word
    ]
    return [f"{line} ({', '.join(shown)})" if shown else line]


def place_of(conflict: Conflict) -> str:
    sides = (("left", conflict.left), ("right", conflict.right))
    return ", ".join(f"{side}[{word.start}]" for side, word in sides if word)


def passage_kind(match: Match) -> str:
    if match.score is None:
        return "unaligned"
    return "same" if match.score == 5 else "similar"


def passage_label(match: Match) -> str:
    """Only equal passages are shown as 5.00."""
    if match.score is None:
        return "none"
    return f"{match.score if match.score == 5 else min(match.score, 4.99):.2f}"


def one_line(passage: Word) -> str:
    return visible(" ".join(passage.text.split()))


def render(explanation: Findings, color: bool) -> str:
    def paint(text: str, kind: str) -> str:
        return f"\x1b[{_ANSI[kind]}m{text}\x1b[0m" if color else text

    def painted_text(side: str) -> str:
        text, parts, end = getattr(explanation, side), [], 0
        for word, kind in word_kinds(explanation, side).items():
            # A verb and the "not" in it are two words in one place.
            if word.end > end:
                shown = text[max(word.start, end) : word.end]
                parts += [visible(text[end : word.start]), paint(visible(shown), kind)]
                end = word.end
        return "".join(parts) + visible(text[end:])

    if explanation.passages:
        return "\n".join([*_document_lines(explanation, paint), *_contributions(explanation)])
    lines = [f"left   {painted_text('left')}", f"right  {painted_text('right')}"]
    if math.isnan(explanation.score):
        return "\n".join([*lines, "score  nan: a text is missing or blank"])
    lines.append(f"{explanation.measure}  {explanation.score:.2f}")
    lines += ["       " + paint(describe(c), "conflict") for c in explanation.conflicts]
    lines += describe_sameness(explanation)
    if explanation.alignment:
        lines += ["", "aligned"]
    for link in explanation.alignment:
        words = f"{visible(link.left.text)} ~ {visible(link.right.text)}"
        lines.append(
            f"  {paint(f'{words:32}', link_kind(link))} {link.similarity:.2f}  {link.source}"
        )
    for side in ("left", "right"):
        if unaligned := getattr(explanation, f"unaligned_{side}"):
            weighed = ", ".join(f"{visible(word.text)} {word.weight:.0%}" for word in unaligned)
            label = "missing" if explanation.measure == "coverage" else f"unaligned {side}"
            lines.append(f"{label}: {paint(weighed, 'unaligned')}")
    return "\n".join([*lines, *_contributions(explanation)])


def _document_lines(explanation: Findings, paint: Callable[[str, str], str]) -> list[str]:
    """The conflicts with their places, then the passages that differ."""
    lines = [f"score  {explanation.score:.2f}"]
    for conflict in explanation.conflicts:
        lines.append(f"       {paint(describe(conflict), 'conflict')} at {place_of(conflict)}")
    lines += describe_sameness(explanation)
    differing = [match for match in explanation.passages if passage_kind(match) != "same"]
    lines += ["", f"passages: {len(explanation.passages) - len(differing):,} equal"]
    lines[-1] += f", and these {len(differing):,}" if differing else ""
    for match in differing:
        label = passage_label(match)
        for side in ("left", "right"):
            if passage := getattr(match, side):
                lines.append(
                    f"  {label:5} {side:5}  {paint(one_line(passage), passage_kind(match))}"
                )
                label = ""
    return lines


def _contributions(explanation: Findings) -> list[str]:
    parts = [
        f"  {visible(name):31} {part:+.2f}" for name, part in explanation._main_contributions()
    ]
    return ["", "contributions", *parts, f"  {'raw score':31} {explanation.raw_score:5.2f}"]
