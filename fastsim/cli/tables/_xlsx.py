"""Reads one sheet of an xlsx workbook, a row at a time."""

from __future__ import annotations

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import openpyxl
import pyarrow as pa

from fastsim.cli.tables._arrays import from_strings
from fastsim.cli.tables._batch import BadRow, Batch, Origin
from fastsim.cli.tables._columns import Choice
from fastsim.cli.tables._header import HEAD_ROWS, find_head
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._source import Source
from fastsim.cli.tables._stream import Stream

_BATCH_ROWS = 4096
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_NO_RESULT = "a formula that has no saved result; open and save the workbook to compute it"

# openpyxl warns of styles and extensions that it drops, and no value depends on those.
warnings.filterwarnings("ignore", module="openpyxl")


class _Row(NamedTuple):
    number: int
    values: list[Any]
    faults: dict[int, str]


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
        self._file = stream.seekable_file()
        self._row_number = 0
        with self._reading():
            self._sheet = self._choose_sheet(notes)
            self._stated_rows = self._sheet.max_row
        self._origin = Origin(stream.name, "row")
        self._rows = self._read_rows()
        seen: list[_Row] = []
        filled: list[_Row] = []
        for row in self._rows:
            seen.append(row)
            filled += [row] if row.values else []
            if len(filled) == HEAD_ROWS:
                break
        self._rows = chain(seen, self._rows)
        # A table may start in any column.
        starts = (next(i for i, v in enumerate(row.values) if v is not None) for row in filled)
        self._margin = min(starts, default=0)
        width = max((len(row.values) for row in filled), default=0) - self._margin
        cells = [list(map(_as_text, self._fitted(row, width))) for row in filled]
        numbers = [row.number for row in filled]
        self.head, self._header_row = find_head(self._origin, cells, numbers, options, notes)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except FileError:
            raise
        except Exception as error:  # openpyxl lets through whatever zip and XML parsers raise.
            raise FileError(f"{self.stream.name}: not a sound xlsx file ({error})") from None

    def _choose_sheet(self, notes: list[str]) -> Any:
        sheets = openpyxl.load_workbook(self._file, read_only=True, data_only=True).worksheets
        wanted, name = self._options.sheet, self.stream.name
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
        rows = sheet.iter_rows(max_row=HEAD_ROWS, max_col=HEAD_ROWS, values_only=True)
        needed = self._options.text_count
        return any(sum(value is not None for value in row) >= needed for row in rows)

    def _read_rows(self) -> Iterator[_Row]:
        with self._reading():
            # Some programs state too small a range, which would cut the sheet short.
            self._sheet.reset_dimensions()
            formulas = self._formula_rows()
            for number, cells in enumerate(self._sheet.iter_rows(), 1):
                self._row_number = number
                if number <= self._options.skip_lines:
                    continue
                values = [_value_of(cell) for cell in cells]
                faults = {
                    at: f"the error {cell.value}"
                    for at, cell in enumerate(cells)
                    if cell.data_type == "e"
                }
                if any(map(_may_be_unsaved_formula, cells)):
                    written = next(row for at, row in formulas if at == number)
                    for at, (cell, formula) in enumerate(zip(cells, written, strict=True)):
                        if formula.data_type == "f" and _may_be_unsaved_formula(cell):
                            values[at], faults[at] = str(formula.value), _NO_RESULT
                while values and not _as_text(values[-1]).strip():
                    values.pop()
                yield _Row(number, values, faults)

    def _formula_rows(self) -> Iterator[tuple[int, Any]]:
        """A second pass over the sheet, begun only if a cell calls for it."""
        sheet = openpyxl.load_workbook(self._file, read_only=True)[self._sheet.title]
        sheet.reset_dimensions()
        yield from enumerate(sheet.iter_rows(), 1)

    def _fitted(self, row: _Row, width: int) -> tuple[Any, ...]:
        return (*row.values[self._margin :], *[None] * width)[:width]

    def batches(self, choice: Choice) -> Iterator[Batch]:
        rows = self._data_rows()
        while True:
            run = list(islice(rows, _BATCH_ROWS))
            yield self._batch(run, choice)
            if len(run) < _BATCH_ROWS:
                return

    def _data_rows(self) -> Iterator[_Row]:
        blank_rows = 0  # Those after the last row are only formatting.
        for row in self._rows:
            if row.number <= self._header_row:
                continue
            if row.values or self._options.keep_blank_rows:
                self.blank_rows, blank_rows = self.blank_rows + blank_rows, 0
                yield row
            else:
                blank_rows += 1

    def _batch(self, run: list[_Row], choice: Choice) -> Batch:
        width = len(self.head.names)
        verbatim = np.empty(len(run), object)
        bad = {}
        for at, row in enumerate(run):
            verbatim[at] = self._fitted(row, width)
            if reason := self._fault(row, choice):
                bad[at] = BadRow(reason, "\t".join(map(_as_text, row.values)))
        columns = [from_strings([_as_text(row[at]) for row in verbatim]) for at in range(width)]
        return Batch(
            table=pa.Table.from_arrays(columns, names=self.head.names),
            origins=self._origin.repeated(len(run)),
            lines=np.array([row.number for row in run], np.int64),
            has_header=self.head.has_header,
            form="xlsx",
            verbatim=verbatim,
            bad=bad,
        )

    def _fault(self, row: _Row, choice: Choice) -> str | None:
        outside = row.values[: self._margin] + row.values[self._margin + len(self.head.names) :]
        if any(value is not None for value in outside):
            return f"a cell outside the table's {len(self.head.names)} columns"
        for at, fault in row.faults.items():
            if at - self._margin in (*choice.texts, choice.gold, choice.group):
                return f"{self.head.label(at - self._margin)} holds {fault}"
        return None

    def fraction_read(self) -> float:
        return min(self._row_number / self._stated_rows, 1.0) if self._stated_rows else 0.0


def _value_of(cell: Any) -> Any:
    if isinstance(cell.value, str) and "_x00" in cell.value:
        return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), cell.value)
    return cell.value


def _may_be_unsaved_formula(cell: Any) -> bool:
    """Such a cell is in the file but has no value. A formula that gave "" has the type of text."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "row")
