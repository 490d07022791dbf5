"""Which lines of a CSV block end a row.

PyArrow parses the cells, but it can't say on which line a row began, and it reads an unclosed
quote as one cell that swallows the following rows. So it gets only rows that are known to be sound.
"""

from __future__ import annotations

import csv

import numpy as np
from numpy.typing import NDArray

_QUOTE, _LF, _CR = b'"\n\r'
_ADVICE = "(if quotes are plain text, use --quoting none)"
_UNCLOSED = f"a quote opens a cell and never closes {_ADVICE}"
_REASONS = {
    "unexpected end of data": _UNCLOSED,
    "new-line character": "a carriage return outside quotes",
    "": f"a quoted cell has a stray quote in it {_ADVICE}",
}

csv.field_size_limit(2**31 - 1)  # Rows have a limit of their own.

Positions = NDArray[np.int64]


def last_lines(
    block: bytes, breaks: Positions, delimiter: str, *, final: bool
) -> tuple[Positions, dict[int, str]]:
    """The lines that end rows, and why some of them are broken. Lines end at `breaks`.

    Unless the block is `final`, its last row may stay open.
    """
    ends = last_lines_if_sound(block, breaks, delimiter)
    if ends is not None and (not final or len(breaks) - 1 in ends):
        return ends, {}
    return _by_csv_module(block, breaks, delimiter, final)


def last_lines_if_sound(block: bytes, breaks: Positions, delimiter: str) -> Positions | None:
    """In sound CSV the quotes simply alternate, a doubled one closing and opening again."""
    data = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    neighbours = np.concatenate([data[quotes[0::2] - 1], data[quotes[1::2] + 1]])
    if not np.isin(neighbours, (ord(delimiter), _LF, _CR, _QUOTE)).all():
        return None
    if (np.searchsorted(quotes, _lone_returns(block)) % 2 == 0).any():
        return None
    return np.flatnonzero(np.searchsorted(quotes, breaks) % 2 == 0)


def _lone_returns(block: bytes) -> Positions:
    """PyArrow starts a new row at either kind of line break, and the file uses only one."""
    other, data = _CR if block[-1] == _LF else _LF, np.frombuffer(block, np.uint8)
    found = np.flatnonzero(data == other) if other in block else np.empty(0, np.int64)
    return found[~np.isin(data[found + 1], (_LF, _CR))]


def _by_csv_module(
    block: bytes, breaks: Positions, delimiter: str, final: bool
) -> tuple[Positions, dict[int, str]]:
    """A broken row spoils only its first line. Lines with no quote change nothing, so go unread."""
    marks = np.r_[np.flatnonzero(np.frombuffer(block, np.uint8) == _QUOTE), _lone_returns(block)]
    numbers = np.flatnonzero(np.bincount(np.searchsorted(breaks, marks))).tolist()
    text = block.decode("latin-1").replace("\0", " ")  # Python 3.10 refuses a NUL.
    starts, stops = np.r_[0, breaks + 1][numbers].tolist(), breaks[numbers].tolist()
    lines = [text[start:stop] for start, stop in zip(starts, stops, strict=True)]
    is_last, broken = np.ones(len(breaks), bool), {}
    at = failed_at = 0
    while at < len(lines):
        # A quote left open above the last failure would fail there too.
        start, stop = at, at + 1 if at < failed_at else len(lines)
        fed = map(lines.__getitem__, range(start, stop))
        reader = csv.reader(fed, delimiter=delimiter, strict=True)
        try:
            for _ in reader:
                if (end := start + reader.line_num) > at + 1:
                    is_last[numbers[at] : numbers[end - 1]] = False
                at = end
        except csv.Error as error:
            reason = next(why for words, why in _REASONS.items() if words in str(error))
            if reason == _UNCLOSED and not final and start >= failed_at:
                is_last[numbers[at] :] = False
                break
            broken[numbers[at]] = reason
            at, failed_at = at + 1, max(failed_at, start + reader.line_num - 1)
    return np.flatnonzero(is_last), broken
