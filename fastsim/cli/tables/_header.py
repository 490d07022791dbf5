"""Finds where a table starts among its first rows, and whether that row is a header."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from fastsim.cli.tables import _names
from fastsim.cli.tables._batch import Origin
from fastsim.cli.tables._columns import NO, NO_VALUE, YES, Head, Profile, is_number, made_up_names
from fastsim.cli.tables._options import FileError, ReadOptions

HEAD_ROWS = 200
MAX_COLUMNS = 20_000
_MAX_TITLE_ROWS = 20
_MAX_DOUBTFUL_ROWS = 5
_MAX_NAME_WORDS = 4

Row = Sequence[str]


def find_head(
    origin: Origin,
    rows: Sequence[Row],
    lines: Sequence[int],
    options: ReadOptions,
    notes: list[str],
) -> tuple[Head, int]:
    """The head of a table whose first rows, blank ones aside, are `rows`; and its header's line.

    Rows count as a title only above a clear header. Otherwise they are data, ragged or not.
    """
    if not rows:
        return Head(origin.name, [], False, []), 0
    width = _usual_width(rows, options)
    check_width(origin.name, width)
    if options.header is not False:
        at = _find_header(origin, rows, lines, width, options)
        if at is not None:
            if at:
                notes.append(f"{origin.name}: skipped a title above {origin.unit} {lines[at]}")
            names = [name.lstrip("\ufeff") for name in rows[at]]
            return Head(origin.name, names, True, rows[at + 1 :]), lines[at]
    return Head(origin.name, made_up_names(width), False, rows), 0


def check_width(file: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise FileError(f"{file}: {width:,} columns; the limit is {MAX_COLUMNS:,}")


def _usual_width(rows: Sequence[Row], options: ReadOptions) -> int:
    """The lines of a title get no vote, or they would outnumber the rows of a small table."""
    start = next((at for at, row in enumerate(rows[:_MAX_TITLE_ROWS]) if len(row) > 1), 0)
    widths = Counter(map(len, rows[start if options.text_count > 1 else 0 :]))
    return max(widths, key=lambda cells: (widths[cells], cells > 1))


def _find_header(
    origin: Origin, rows: Sequence[Row], lines: Sequence[int], width: int, options: ReadOptions
) -> int | None:
    wanted = [
        name
        for name in (*(options.columns or ()), options.gold, options.group)
        if name and not name.isdecimal() and not re.fullmatch(r"column\d+", name)
    ]
    first = next(
        (at for at, row in enumerate(rows[:_MAX_TITLE_ROWS]) if not _is_title(row, width)), 0
    )
    at = next((at for at, row in enumerate(rows[:_MAX_TITLE_ROWS]) if _has(row, wanted)), None)
    if at is not None and (at <= first or _is_set_apart(at, rows, lines)):
        return at
    verdict = _verdict(rows[first], rows[first + 1 :])
    is_buried = at is not None and (wanted or (at <= _MAX_DOUBTFUL_ROWS and not verdict))
    if at is not None and is_buried and not (options.header or options.skip_lines):
        raise FileError(
            f"{origin.place(lines[at])}: this looks like a header, but rows come before it; "
            f"use --skip-lines {lines[at] - 1}, or --no-header"
        )
    if wanted or options.header:
        return first if _are_names(rows[first]) else 0
    # With too few columns, that is the error to report.
    if verdict is None and width >= options.text_count:
        shown = ", ".join(repr(cell[:30]) for cell in rows[first][:4])
        raise FileError(
            f"{origin.place(lines[first])}: can't tell whether this is a header ({shown}); "
            "use --header or --no-header"
        )
    return first if verdict else None


def _has(row: Row, wanted: list[str]) -> bool:
    """Whether it has the names that the user gave, or else two that headers often have."""
    if wanted:
        return all(_names.positions_named(name, row) for name in wanted)
    return len(set(filter(_names.is_known_name, row))) >= 2 and _are_names(row)


def _is_set_apart(at: int, rows: Sequence[Row], lines: Sequence[int]) -> bool:
    """Whether the rows above are of another shape, or are a line or two and then a gap."""
    header = rows[at]
    if at <= 2 and lines[at] - lines[at - 1] > 1 and _names.twins(header, range(len(header))):
        return True
    return all(len(row) != len(header) or _filled(row) < _filled(header) for row in rows[:at])


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_title(row: Row, width: int) -> bool:
    return len(row) < width or (width > 1 and _filled(row[1:]) == 0) or row[0].startswith("# ")


def _are_names(cells: Row) -> bool:
    return all(
        len(cell.split()) <= _MAX_NAME_WORDS and not cell.rstrip().endswith((".", "?", "!"))
        for cell in cells
    )


def _verdict(row: Row, body: Sequence[Row]) -> bool | None:
    """Whether `row` is a header over `body`; None if it may or may not be."""
    profiles = Profile.of_rows(body, len(row))
    cells = [cell.strip() for cell in row]
    pairs = list(zip(cells, profiles, strict=True))
    over_numbers = [cell for cell, p in pairs if p.is_numeric and cell.lower() not in NO_VALUE]
    over_text = [cell for cell, p in pairs if p.values and not p.is_numeric and cell]
    over_sentences = [cell for cell, p in pairs if p.is_sentences and cell]
    filled = [cell for cell in cells if cell]
    if over_sentences and filled == [str(number) for number in range(len(filled))]:
        return True  # pandas numbers its unnamed columns.
    if over_sentences and not cells[0] and profiles[0].is_counter and _are_names(cells):
        return True  # pandas leaves its index unnamed.
    if over_numbers and not any(map(is_number, over_numbers)):
        if _are_names(over_text) and (over_sentences or len(body) > 2):
            return True
        if any(map(_names.is_known_name, over_numbers)):
            return True
        if _are_names(over_text) or len(body) > 2:
            return None
    if any(map(is_number, over_numbers)):
        return False
    over_labels = {cell.lower() for cell, p in pairs if p.is_gradable} - {*YES, *NO, *NO_VALUE}
    if over_labels and not over_numbers and over_sentences and _are_names(cells):
        return True  # A name over a column of yes and no.
    texts = over_text or filled
    if not texts or not _are_names(texts) or len(set(texts)) < len(texts):
        return False
    if any(is_number(cell) or cell.lower() in NO_VALUE for cell in texts):
        return False
    known = [cell for cell in texts if _names.is_known_name(cell)]
    if len(known) == len(texts) or len(known) >= 2:
        return True
    if _names.twins(texts, range(len(texts))) and not _has_twins(body):
        if _names.names_pair(texts) or (over_sentences and all(len(t.split()) == 1 for t in texts)):
            return True
        if not over_sentences and body and all(map(_names.stem_of, texts)):
            return None
    if not over_sentences:
        return None if known or all("_" in cell for cell in texts) else False
    return _verdict_by_shape(over_sentences, [p for p in profiles if p.is_sentences])


def _has_twins(body: Sequence[Row]) -> bool:
    """Data such as "vitamin A" and "vitamin B" looks like a header on every row."""
    return 2 * sum(bool(_names.twins(row, range(len(row)))) for row in body) > len(body)


def _verdict_by_shape(cells: Row, profiles: Sequence[Profile]) -> bool | None:
    """For short cells at the top of columns of sentences."""
    longest = max(len(cell.split()) for cell in cells)
    are_twins = _names.twins(cells, range(len(cells)))
    if longest <= 2 and (are_twins or all("_" in c or _names.names_text(c) for c in cells)):
        return True
    if not all(cell.isascii() or " " in cell or len(cell) < 12 for cell in cells):
        return False  # A sentence in a script that has no spaces.
    if longest == 1:
        return None
    much_longer = all(
        p.share(lambda value: len(value.split()) > longest + 1) > 0.9 for p in profiles
    )
    is_unusual = much_longer and longest <= 3 and len(profiles[0].values) >= 5
    return None if is_unusual or any(map(_names.is_known_name, cells)) else False
