"""An explanation as SVG, alone or inside HTML."""

import math
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from html import escape

from fastsim._explain.records import Findings, Match, Word
from fastsim._explain.text import (
    describe,
    describe_sameness,
    link_kind,
    one_line,
    passage_kind,
    passage_label,
    visible,
    word_kinds,
)

# Fill and line, from a palette that colour-blind readers can tell apart.
_COLOURS = {
    "same": ("#d3efe6", "#009e73"),
    "similar": ("#d6e9f6", "#0072b2"),
    "unaligned": ("#f0f0f0", "#8a8a8a"),
    "conflict": ("#fbe0cf", "#d55e00"),
}
_MARGIN, _GAP, _BOX_HEIGHT, _LINE_HEIGHT, _LETTER_WIDTH = 16, 6, 26, 20, 8.5
_TOPS = {"left": 48, "right": 144}


def page(explanations: Iterable[Findings]) -> str:
    figures = "\n".join(map(figure, explanations))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f"<title>fastsim explanation</title></head>\n<body>\n{figures}\n</body></html>\n"
    )


def figure(explanation: Findings) -> str:
    if explanation.passages:
        style = "margin:1em 0;font-family:sans-serif"
        return f'<figure style="{style}">{svg(explanation)}{_passage_table(explanation)}</figure>'
    texts = "<br>".join(_safe(text) for text in (explanation.left, explanation.right))
    return (
        '<figure style="margin:1em 0;font-family:sans-serif">'
        f'<figcaption>{texts}</figcaption><div style="overflow-x:auto">{svg(explanation)}</div>'
        "</figure>"
    )


def svg(explanation: Findings) -> str:
    unscored = math.isnan(explanation.score)
    scale_name = "coverage" if explanation.measure == "coverage" else "of 5"
    heading = f"{explanation.score:.2f} {scale_name}"
    heading = "no score: a text is missing or blank" if unscored else heading
    shapes = [_text(_MARGIN, 30, heading, 'font-size="17" font-weight="bold"')]
    width, y = 560.0, 40
    if explanation.passages:
        width, y = _draw_passages(explanation, shapes), _TOPS["right"] + 60
    elif explanation.has_alignment:
        width, y = max(width, _draw_alignment(explanation, shapes)), _TOPS["right"] + 60
    notes = [(describe(c), f'fill="{_COLOURS["conflict"][1]}"') for c in explanation.conflicts]
    for note, attributes in [*notes, *((line, "") for line in describe_sameness(explanation))]:
        shapes.append(_text(_MARGIN, y, note, attributes))
        width = max(width, _width_of(note) + 2 * _MARGIN)
        y += _LINE_HEIGHT
    parts = explanation._main_contributions()
    scale = 200 / max([5.0, *(abs(value) for _, value in parts)])
    column = max([320.0, *(_width_of(name) + 80 for name, _ in parts)])
    width = max(width, column + 240)
    for name, value in parts:
        y += _LINE_HEIGHT
        colour = _COLOURS["conflict" if value < 0 else "same"][1]
        shapes += [
            _text(_MARGIN, y - 8, name),
            _text(column, y - 8, f"{value:+.2f}", 'text-anchor="end"'),
            f'<rect x="{column + 12:.0f}" y="{y - 19}" width="{abs(value) * scale:.1f}" '
            f'height="12" fill="{colour}"/>',
        ]
    size = f'width="{width:.0f}" height="{y + 8}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" fill="#222" font-size="14" '
        f'font-family="monospace">\n<rect {size} fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>"
    )


def _draw_alignment(explanation: Findings, shapes: list[str]) -> float:
    """Two rows of words with lines between; returns the width that they take."""
    centres: dict[tuple[str, Word], float] = {}
    width = 0.0
    for side, top in _TOPS.items():
        x = float(_MARGIN)
        for word, kind in word_kinds(explanation, side).items():
            box, (fill, line) = _width_of(word.text) + 12, _COLOURS[kind]
            centres[side, word] = x + box / 2
            label = _text(x + box / 2, top + 18, word.text, 'text-anchor="middle"')
            shapes.append(
                f"<g><title>{kind}, weight {word.weight:.0%}</title>"
                f'<rect x="{x:.1f}" y="{top}" width="{box:.1f}" height="{_BOX_HEIGHT}" rx="4" '
                f'fill="{fill}" stroke="{line}"/>{label}</g>'
            )
            x += box + _GAP
        width = max(width, x + _MARGIN)
    opposed = {(conflict.left, conflict.right) for conflict in explanation.conflicts}
    top, bottom = _TOPS["left"] + _BOX_HEIGHT, _TOPS["right"]
    for link in explanation.alignment:
        start, end = centres["left", link.left], centres["right", link.right]
        colour = _COLOURS["conflict" if (link.left, link.right) in opposed else link_kind(link)][1]
        shapes.append(
            f'<line x1="{start:.1f}" y1="{top}" x2="{end:.1f}" y2="{bottom}" stroke="{colour}" '
            f'stroke-width="{2.5 * link.similarity:.1f}">'
            f"<title>{link.similarity:.2f}, {link.source}</title></line>"
        )
        if link_kind(link) == "similar":
            at = (start + end) / 2 + 6, (top + bottom) / 2 + 4
            shapes.append(_text(*at, f"{link.similarity:.2f}", f'font-size="11" fill="{colour}"'))
    return width


def _draw_passages(explanation: Findings, shapes: list[str]) -> float:
    """Each text as a bar, with a band between matched passages; returns their width."""
    bar = 720

    def edges(side: str, passage: Word) -> tuple[float, float]:
        step = bar / len(getattr(explanation, side))
        return _MARGIN + step * passage.start, _MARGIN + step * passage.end

    top, bottom = _TOPS["left"] + _BOX_HEIGHT, _TOPS["right"]
    for match, kind in _passage_kinds(explanation).items():
        fill, line = _COLOURS[kind]
        for side, y in _TOPS.items():
            if passage := getattr(match, side):
                start, end = edges(side, passage)
                shapes.append(
                    f'<rect x="{start:.1f}" y="{y}" width="{end - start:.2f}" '
                    f'height="{_BOX_HEIGHT}" fill="{line}"><title>{passage_label(match)}: '
                    f"{escape(one_line(passage))}</title></rect>"
                )
        if match.left and match.right:
            (a, b), (c, d) = edges("left", match.left), edges("right", match.right)
            corners = f"{a:.1f},{top} {b:.1f},{top} {d:.1f},{bottom} {c:.1f},{bottom}"
            shapes.append(f'<polygon points="{corners}" fill="{fill}" fill-opacity="0.8"/>')
    return bar + 2 * _MARGIN


def _passage_table(explanation: Findings) -> str:
    rows = ["<tr><th>left</th><th>score</th><th>right</th></tr>"]
    for match, kind in _passage_kinds(explanation).items():
        left, right = (escape(one_line(p)) if p else "" for p in (match.left, match.right))
        cells = "".join(f"<td>{cell}</td>" for cell in (left, passage_label(match), right))
        rows.append(f'<tr style="background:{_COLOURS[kind][0]};color:#222">{cells}</tr>')
    return '<table style="text-align:left">' + "\n".join(rows) + "</table>"


def _passage_kinds(explanation: Findings) -> dict[Match, str]:
    """Each match, with the kind that colours it."""
    kinds = {match: passage_kind(match) for match in explanation.passages}
    for side in _TOPS:
        starts = sorted(word.start for c in explanation.conflicts if (word := getattr(c, side)))
        for match, kind in kinds.items():
            passage = getattr(match, side)
            if kind == "similar" and bisect_left(starts, passage.start) < bisect_left(
                starts, passage.end
            ):
                kinds[match] = "conflict"
    return kinds


def _text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.0f}" {attributes}>{_safe(content)}</text>'


def _safe(text: str) -> str:
    return escape(visible(text))


def _width_of(text: str) -> float:
    return _LETTER_WIDTH * sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible(text))
