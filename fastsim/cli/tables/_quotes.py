"""Which line breaks of a CSV block are inside quotes.

PyArrow parses the cells, but it can't say on which line a row began, and it reads an unclosed
quote as one cell that swallows the following rows. So rows are marked off here first.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

_QUOTE, _LF, _CR = b'"\n\r'

UNCLOSED = "a quote opens a cell and never closes (if quotes are plain text, use --quoting none)"
STRAY = "a quoted cell has a stray quote in it (if quotes are plain text, use --quoting none)"


def quoted_spans(
    block: bytes, delimiter: str, newline: bytes, *, final: bool
) -> tuple[NDArray[np.int64], dict[int, str]]:
    """Offsets at which quoting turns on and off, and the offsets of broken cells with reasons.

    `block` ends in a line break. Unless it is `final`, its last span may stay open.
    """
    data = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    edges = (ord(delimiter), _LF, _CR)
    # In well-formed CSV the quotes simply alternate, a doubled one closing and opening again.
    neighbours = np.concatenate([data[quotes[0::2] - 1], data[quotes[1::2] + 1]])
    if np.isin(neighbours, (*edges, _QUOTE)).all() and not (final and len(quotes) % 2):
        return quotes, {}
    toggles, broken = _walk(block, quotes.tolist(), edges, newline, final)
    return np.array(toggles, np.int64), broken


def _walk(
    block: bytes, quotes: list[int], edges: tuple[int, ...], newline: bytes, final: bool
) -> tuple[list[int], dict[int, str]]:
    """A quote inside an unquoted cell is text. A broken cell spoils only the line it starts on."""
    toggles: list[int] = []
    broken: dict[int, str] = {}
    resume = 0
    for index, opening in enumerate(quotes):
        if opening < resume or block[opening - 1] not in edges:
            continue
        last = index + 1
        while last < len(quotes) and block[quotes[last] + 1] == _QUOTE:
            last += 2
        if last >= len(quotes) and not final:
            return [*toggles, opening], broken
        if last < len(quotes) and block[quotes[last] + 1] in edges:
            toggles += (opening, quotes[last])
            resume = quotes[last] + 1
        else:
            broken[opening] = UNCLOSED if last >= len(quotes) else STRAY
            resume = block.index(newline, opening)
    return toggles, broken
