"""Reads one sheet of an xlsx workbook as a table, a row at a time."""

from __future__ import annotations

import datetime
import errno
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, takewhile, tee
from typing import Any

import numpy as np

from fastsim._reading.stream import Stream
from fastsim.cli.tables._arrays import from_strings
from fastsim.cli.tables._batch import BadRow, Batch, Origin
from fastsim.cli.tables._columns import Choice
from fastsim.cli.tables._header import HEAD_ROWS, find_head
from fastsim.cli.tables._names import positions_named
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._source import Source
from fastsim.cli.tables._workbook import Merge, Row, Workbook

_BATCH_ROWS = 4096
_MOST_EMPTY_COLUMNS = 256


def _without_midnight(value: Any) -> Any:
    is_date = isinstance(value, datetime.datetime) and value.time() == datetime.time()
    return value.date() if is_date else value


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(_without_midnight(value))


class XlsxSource(Source):
    format = "xlsx"

    def __init__(self, stream: Stream, options: ReadOptions, notes: list[str]) -> None:
        self.stream, self._options = stream, options
        self.origin, self._row_number = Origin(stream.name, "row"), 0
        with self.reading():
            self.book = Workbook(stream.seekable_file(), stream.name)
            self.sheet = self._choose_sheet(notes)
            self.merges = self.book.merges(self.sheet)
        #: The numbers of the rows given so far, and the last column in which one has a value.
        self.data_rows: list[int] = []
        self.last_column = 0
        self._rows, preview = tee(self._read_rows())
        filled = list(islice((row for row in preview if row.values), HEAD_ROWS))
        # A table may start in any column. Its gaps are columns too, unless they are vast.
        self._columns = sorted({at for row in filled for at in row.values})
        span = range(min(self._columns, default=1), max(self._columns, default=0) + 1)
        if len(span) - len(self._columns) <= _MOST_EMPTY_COLUMNS:
            self._columns = list(span)
        cells = [[_as_text(row.values.get(at)) for at in self._columns] for row in filled]
        numbers = [row.number for row in filled]
        self.head, self.header_row = find_head(self.origin, cells, numbers, options, notes)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (FileError, MemoryError):
            raise
        except Exception as error:  # openpyxl lets through whatever zip and XML parsers raise.
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
                raise
            cause = error.__cause__ or error
            raise FileError(f"{self.stream.name}: not a sound xlsx file ({cause})") from None

    def _choose_sheet(self, notes: list[str]) -> Any:
        sheets, wanted, name = self.book.wb.worksheets, self._options.sheet, self.stream.name
        if wanted is None:
            found = [s for s in sheets if s.sheet_state == "visible" and self._holds_table(s)]
            found = [sheet for sheet in found if self._has_columns(sheet)] or found or sheets[:1]
        else:
            found = [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]
            found = found or [s for n, s in enumerate(sheets, 1) if str(n) == wanted]
        if len(found) != 1:
            problem = "several sheets hold a table" if found else f"no sheet {wanted!r}"
            titles = ", ".join(repr(sheet.title) for sheet in found or sheets)
            raise FileError(f"{name}: {problem}; choose with --sheet from {titles}")
        if len(sheets) > 1:
            notes.append(f"{name}: read sheet {found[0].title!r}")
        return found[0]

    def _holds_table(self, sheet: Any) -> bool:
        rows = takewhile(lambda row: row.number <= HEAD_ROWS, self.book.rows(sheet))
        return any(len(row.values) >= self._options.text_count for row in rows)

    def _has_columns(self, sheet: Any) -> bool:
        """Whether one of its first rows has the names of the columns that the user asked for."""
        wanted = [name for name in self._options.columns or () if not name.isdecimal()]
        rows = takewhile(lambda row: row.number <= HEAD_ROWS, self.book.rows(sheet))
        cells = (list(map(_as_text, row.values.values())) for row in rows)
        return bool(wanted) and any(all(positions_named(n, row) for n in wanted) for row in cells)

    def _with_merged_cells(self, rows: Iterator[Row]) -> Iterator[Row]:
        """A cell that is merged over several rows belongs to each of them."""
        tops: dict[int, list[Merge]] = {}
        for merge in self.merges:
            tops.setdefault(merge.top, []).append(merge)
        open_merges: dict[int, tuple[int, Row]] = {}
        for row in rows:
            for column, (bottom, top) in open_merges.items() if row.values else ():
                if row.number <= bottom and top.number > self.header_row and column in top.values:
                    row.values[column] = top.values[column]
            open_merges |= {merge.column: (merge.bottom, row) for merge in tops.get(row.number, ())}
            yield row

    def _read_rows(self) -> Iterator[Row]:
        with self.reading():
            for row in self.book.rows(self.sheet):
                is_wanted = row.values or self._options.keep_blank_rows
                if is_wanted and row.number > self._options.skip_lines:
                    yield row

    def _data_rows(self) -> Iterator[Row]:
        self._row_number = start = max(self.header_row, self._options.skip_lines)
        for row in self._with_merged_cells(self._rows):
            if row.number > start:
                gap, self._row_number = range(self._row_number + 1, row.number), row.number
                if self._options.keep_blank_rows:
                    yield from (Row(number, {}, {}) for number in gap)
                else:
                    self.blank_rows += len(gap)
                yield row

    def batches(self, choice: Choice) -> Iterator[Batch]:
        rows = self._data_rows()
        self._columns = self._columns or list(range(len(self.head.names)))  # An empty sheet.
        while len(run := list(islice(rows, _BATCH_ROWS))) == _BATCH_ROWS:
            yield self._batch(run, choice)
        yield self._batch(run, choice)

    def _batch(self, run: list[Row], choice: Choice) -> Batch:
        verbatim, bad = np.empty(len(run), object), {}
        for at, row in enumerate(run):
            verbatim[at] = tuple(_without_midnight(row.values.get(at)) for at in self._columns)
            if reason := self._fault(row, choice):
                bad[at] = BadRow(reason, "\t".join(map(_as_text, row.values.values())))
        cells = [
            from_strings([_as_text(row.values.get(at)) for row in run]) for at in self._columns
        ]
        lines = np.array([row.number for row in run], np.int64)
        self.data_rows += lines.tolist()
        used = (max(row.values, default=0) for row in run)
        self.last_column = max(self.last_column, *self._columns[-1:], *used, 0)
        return self.new_batch(cells, lines, form="xlsx", verbatim=verbatim, bad=bad)

    def _fault(self, row: Row, choice: Choice) -> str | None:
        if row.values.keys() - self._columns:
            return f"a cell outside the table's {len(self._columns)} columns"
        for column in choice.columns if row.faults else ():
            if fault := row.faults.get(self._columns[column.at]):
                return f"{self.head.label(column)} holds {fault}"
        return None

    def packed_bytes(self) -> float:
        return sum(part.compress_size for part in self.book.archive.infolist())

    def fraction_read(self) -> float:
        return min(self._row_number / self.sheet.max_row, 1.0) if self.sheet.max_row else 0.0
