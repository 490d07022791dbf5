"""Reads one sheet of an xlsx workbook as a table, a row at a time."""

from __future__ import annotations

import datetime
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
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._source import Source
from fastsim.cli.tables._workbook import Row, Workbook

_BATCH_ROWS = 4096
_MOST_EMPTY_COLUMNS = 256


def _as_text(value: Any) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(value)


class XlsxSource(Source):
    format = "xlsx"

    def __init__(self, stream: Stream, options: ReadOptions, notes: list[str]) -> None:
        self.stream, self._options = stream, options
        self.origin, self._row_number = Origin(stream.name, "row"), 0
        with self._reading():
            self._book = Workbook(stream.seekable_file(), stream.name)
            self._sheet = self._choose_sheet(notes)
        self._rows, preview = tee(self._read_rows())
        filled = list(islice((row for row in preview if row.values), HEAD_ROWS))
        # A table may start in any column. Its gaps are columns too, unless they are vast.
        self._columns = sorted({at for row in filled for at in row.values})
        span = range(min(self._columns, default=1), max(self._columns, default=0) + 1)
        if len(span) - len(self._columns) <= _MOST_EMPTY_COLUMNS:
            self._columns = list(span)
        cells = [[_as_text(row.values.get(at)) for at in self._columns] for row in filled]
        numbers = [row.number for row in filled]
        self.head, self._header_row = find_head(self.origin, cells, numbers, options, notes)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except FileError:
            raise
        except Exception as error:  # openpyxl lets through whatever zip and XML parsers raise.
            cause = error.__cause__ or error
            raise FileError(f"{self.stream.name}: not a sound xlsx file ({cause})") from None

    def _choose_sheet(self, notes: list[str]) -> Any:
        sheets, wanted, name = self._book.wb.worksheets, self._options.sheet, self.stream.name
        if wanted is None:
            found = [s for s in sheets if s.sheet_state == "visible" and self._holds_table(s)]
            found = found or sheets[:1]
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
        rows = takewhile(lambda row: row.number <= HEAD_ROWS, self._book.rows(sheet))
        return any(len(row.values) >= self._options.text_count for row in rows)

    def _read_rows(self) -> Iterator[Row]:
        with self._reading():
            for row in self._book.rows(self._sheet):
                is_wanted = row.values or self._options.keep_blank_rows
                if is_wanted and row.number > self._options.skip_lines:
                    yield row

    def _data_rows(self) -> Iterator[Row]:
        self._row_number = start = max(self._header_row, self._options.skip_lines)
        for row in self._rows:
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
            verbatim[at] = tuple(map(row.values.get, self._columns))
            if reason := self._fault(row, choice):
                bad[at] = BadRow(reason, "\t".join(map(_as_text, row.values.values())))
        cells = [
            from_strings([_as_text(row.values.get(at)) for row in run]) for at in self._columns
        ]
        lines = np.array([row.number for row in run], np.int64)
        return self.new_batch(cells, lines, form="xlsx", verbatim=verbatim, bad=bad)

    def _fault(self, row: Row, choice: Choice) -> str | None:
        if row.values.keys() - self._columns:
            return f"a cell outside the table's {len(self._columns)} columns"
        for column in choice.columns if row.faults else ():
            if fault := row.faults.get(self._columns[column.at]):
                return f"{self.head.label(column)} holds {fault}"
        return None

    def fraction_read(self) -> float:
        return min(self._row_number / self._sheet.max_row, 1.0) if self._sheet.max_row else 0.0
