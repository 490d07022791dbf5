"""What lets a user check `dedupe`: pairs of rows side by side, and warnings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastsim._native._core import TextBatch, differing_texts
from fastsim._search.arrays import TOP_SCORE, Matches
from fastsim._search.rows import DistinctRows
from fastsim.cli._corpus import pieces, shortened, texts_at
from fastsim.cli._files import Files
from fastsim.cli._parser import Options
from fastsim.cli.review_page import is_page, open_page
from fastsim.cli.tables._options import Caution
from fastsim.cli.tables._paths import format_of
from fastsim.cli.tables._writer import Writer

SHOWN_PAIRS = 5
# Texts this many times as long as others, and longer by this many bytes, can hold them unseen.
LONGER_BY_TIMES, LONGER_BY_BYTES = 2, 100


def open_dropped(files: Files) -> Writer | None:
    options = files.options
    if options.dropped is None:
        return None
    files.check_extra_output(options.dropped)
    if is_page(options.dropped):
        title = f"Rows dropped from {', '.join(options.inputs) or 'stdin'}"
        return files.enter_context(open_page(options.dropped, title, options.against))
    is_safe = options.safe_csv and format_of(options.dropped) not in ("jsonl", "parquet")
    own = {"output": options.dropped, "output_format": None, "safe_csv": is_safe}
    return files.open_output(Options(**vars(options) | own))


def text_name(column: int) -> str:
    return f"text{column + 1}" if column else "text"


def write_pairs(
    writer: Writer, left: DistinctRows, right: DistinctRows, pairs: Matches, names: tuple[str, str]
) -> None:
    """`names` make the names of each side's columns, from "row", "text", "text2" and so on."""
    for i, j, scores in pieces(*pairs):
        columns = {names[0].format("row"): i + 1, names[1].format("row"): j + 1}
        for at in range(len(left.columns)):
            text = text_name(at)
            columns[names[0].format(text)] = texts_at(left, i, at)
            columns[names[1].format(text)] = texts_at(right, j, at)
        writer.write(None, columns | {"score": scores})


class Drop(NamedTuple):
    """Each batch is the text of one column."""

    score: float
    row: int
    kept_row: int
    texts: list[TextBatch]
    kept_texts: list[TextBatch]


def least_similar(
    left: DistinctRows, right: DistinctRows, merged: Matches, other_name: str | None
) -> Iterator[str]:
    """Lines that show the merged pairs of lowest score, each pair of texts once."""
    i, j, scores = merged
    doubtful = np.flatnonzero((scores < TOP_SCORE) & (left.first_rows[left.ids[i]] == i))
    lowest = doubtful[np.argsort(scores[doubtful], kind="stable")[:SHOWN_PAIRS]]

    def texts(rows: DistinctRows, row: int) -> list[TextBatch]:
        return [column.texts.take(rows.ids[[row]]) for column in rows.columns]

    shown = [
        Drop(scores[at], i[at], j[at], texts(left, i[at]), texts(right, j[at])) for at in lowest
    ]
    return drop_lines(shown, other_name)


def drop_lines(drops: list[Drop], other_name: str | None = None) -> Iterator[str]:
    if drops:
        yield "the least similar rows that were merged:"
    for score, row, kept_row, texts, kept_texts in drops:
        yield f"{score:.2f} row {row + 1}: {' | '.join(map(_what_to_show, texts, kept_texts))}"
        place = f"{kept_row + 1}{f' of {other_name}' if other_name else ''}"
        yield f"like row {place}: {' | '.join(map(_what_to_show, kept_texts, texts))}"


def _what_to_show(text: TextBatch, partner: TextBatch) -> str:
    """Of a long text, the part that differs."""
    whole, part = shortened(text[0] or ""), differing_texts(text, partner, 1)[0]
    is_cut = whole.endswith("...") and part and not whole.startswith(part[:20])
    return shortened(f"... {part}") if is_cut else whole


def warning_on_lengths(rows: DistinctRows, others: DistinctRows, other_name: str) -> Caution | None:
    """Whole texts are compared, so a short one that lies inside a long one is no match."""
    if not len(rows) or not len(others):
        return None
    own, other = (
        np.percentile(sum(column.sizes for column in side.columns), [50, 90])
        for side in (rows, others)
    )
    if np.any((own >= LONGER_BY_TIMES * other) & (own >= other + LONGER_BY_BYTES)):
        return Caution(
            f"warning: many rows are far longer than those of {other_name}, and only whole texts "
            "are compared; to find its texts inside them, add --contained or --leaks"
        )
    if np.any((other >= LONGER_BY_TIMES * own) & (other >= own + LONGER_BY_BYTES)):
        return Caution(
            f"warning: many rows of {other_name} are far longer than these, and only whole texts "
            "are compared; to find these inside them, swap the two files and add --contained"
        )
    return None
