"""Writes xlsx. Text is always stored as text, never as a formula."""

from __future__ import annotations

import datetime
import decimal
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pyarrow as pa
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._cells import as_text
from fastsim.cli.tables._options import FileError, WriteOptions
from fastsim.cli.tables._writer import Writer, columns_of

MAX_ROWS = 1_048_576
_MAX_COLUMNS = 16_384
_MAX_CELL_CHARACTERS = 32_767
_MAX_EXACT_INTEGER = 10**15
# What XML can't hold, and an underscore that would be read as the start of an escape.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_OTHER_FORMATS = "write .csv or .parquet"


class XlsxWriter(Writer):
    def __init__(self, file: IO[bytes], options: WriteOptions) -> None:
        super().__init__()
        self._file, self._options = file, options
        self._book = openpyxl.Workbook(write_only=True)
        self._sheet = self._book.create_sheet()
        self._sheet_rows = 0

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        names = [*(batch.table.column_names if batch is not None else []), *added]
        if len(names) > _MAX_COLUMNS:
            raise FileError(f"xlsx holds at most {_MAX_COLUMNS:,} columns; {_OTHER_FORMATS}")
        by_default = batch is None or batch.has_header
        if by_default if self._options.header is None else self._options.header:
            self._append(names, "the header")

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        columns = [self._added_values(column) for column in added.values()]
        if batch is not None and batch.form == "xlsx":
            columns = [*map(list, zip(*batch.verbatim, strict=True)), *columns]
        elif batch is not None:
            columns = [*map(_values, columns_of(batch)), *columns]
        for at, row in enumerate(zip(*columns, strict=True)):
            self._append(row, batch.place(at) if batch else f"row {self._sheet_rows + 1}")

    def _added_values(self, column: pa.Array) -> list[Any]:
        values, decimals = _values(column), self._options.decimals
        if decimals is None or not pa.types.is_floating(column.type):
            return values
        return [value and round(value, decimals) for value in values]

    def _append(self, values: Iterable[Any], place: str) -> None:
        if self._sheet_rows == MAX_ROWS:
            raise FileError(f"{place}: xlsx holds at most {MAX_ROWS:,} rows; {_OTHER_FORMATS}")
        cells = [self._cell(value, place) for value in values]
        with _spooling():
            self._sheet.append(cells)
        self._sheet_rows += 1

    def _cell(self, value: Any, place: str) -> Any:
        if _fits_a_cell(value):
            return value
        text = _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
        if len(text) > _MAX_CELL_CHARACTERS:
            raise FileError(
                f"{place}: an xlsx cell holds at most {_MAX_CELL_CHARACTERS:,} characters; "
                f"{_OTHER_FORMATS}"
            )
        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = "s"
        return cell if text else None

    def finish(self) -> None:
        with _spooling():
            self._sheet.close()
        # Workbook.save leaves its archive open after an error, to complain when it is collected.
        with ZipFile(self._file, "w", ZIP_DEFLATED) as archive:
            ExcelWriter(self._book, archive).write_data()

    def abandon(self) -> None:
        with suppress(Exception):  # The sheet's own temporary file may be on the full disk.
            self._sheet.close()


@contextmanager
def _spooling() -> Iterator[None]:
    """openpyxl keeps the sheet in a temporary file, whose errors lxml does not raise as OSError."""
    try:
        yield
    except Exception as error:
        if not (isinstance(error, OSError) or str(error).startswith("IO_")):
            raise
        raise OSError(
            f"can't write the sheet's rows in {tempfile.gettempdir()} ({error})"
        ) from None


def _values(column: pa.Array) -> list[Any]:
    kind = column.type
    is_native = pa.types.is_primitive(kind) or pa.types.is_decimal(kind)
    return list((column if is_native else as_text(column)).to_pylist())


def _fits_a_cell(value: Any) -> bool:
    """Excel has 15 digits, no time zones and no dates before 1900. The rest is written as text."""
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int):
        return abs(value) < _MAX_EXACT_INTEGER
    if isinstance(value, decimal.Decimal):
        return len(value.as_tuple().digits) <= 15
    if isinstance(value, (datetime.date, datetime.time, datetime.timedelta)):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    return value is None
