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
from fastsim.cli.tables._json_values import AS_WRITTEN
from fastsim.cli.tables._options import FileError, WriteOptions
from fastsim.cli.tables._sheet_values import is_time, time_of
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
        columns = [self._added_values(name, column) for name, column in added.items()]
        if batch is not None and batch.form == "xlsx" and batch.verbatim is not None:
            columns = [*map(list, zip(*batch.verbatim, strict=True)), *columns]
        elif batch is not None:
            named = zip(batch.table.column_names, columns_of(batch), strict=True)
            columns = [*(self._converted(name, cells, _values) for name, cells in named), *columns]
        for at, row in enumerate(zip(*columns, strict=True)):
            self._append(row, batch.place(at) if batch else f"row {self._sheet_rows + 1}")

    def _added_values(self, name: str, column: pa.Array) -> list[Any]:
        values, decimals = self._converted(name, column, _values), self._options.decimals
        if decimals is None or name in self._carried or not pa.types.is_floating(column.type):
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
        if isinstance(value, float) and math.isfinite(value):
            text, kind = repr(value), "n"  # openpyxl would keep 16 of its 17 digits.
        elif _fits_a_cell(value):
            return value
        else:
            text, kind = cell_text(value, place), "s"
        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = kind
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


def cell_text(value: Any, place: str) -> str:
    text = _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
    if len(text) > _MAX_CELL_CHARACTERS:
        raise FileError(
            f"{place}: an xlsx cell holds at most {_MAX_CELL_CHARACTERS:,} characters, and "
            f"{text[:20]!r}... has more; {_OTHER_FORMATS}"
        )
    return text


def _values(column: pa.Array) -> list[Any]:
    kind = column.type
    if kind == AS_WRITTEN:
        written = zip(column.flatten()[0].to_pylist(), as_text(column).to_pylist(), strict=True)
        return [_json_value(value, text) for value, text in written]
    if pa.types.is_temporal(kind) and not pa.types.is_duration(kind):
        return [text and _time(text, kind) for text in as_text(column).to_pylist()]
    is_native = pa.types.is_primitive(kind) or pa.types.is_decimal(kind)
    return list((column if is_native else as_text(column)).to_pylist())


def _json_value(written: str | None, text: str | None) -> Any:
    if written in ("true", "false"):
        return written == "true"
    if written and text and is_time(written):
        return time_of(text)
    if not written or not re.match(r"-?\d", written):
        return text
    is_exact = decimal.Decimal(written) == decimal.Decimal(repr(float(written)))
    return float(written) if is_exact and abs(float(written)) < _MAX_EXACT_INTEGER else text


def _time(text: str, kind: pa.DataType) -> Any:
    """It stays text if it has a zone or is finer than a millisecond."""
    if match := re.fullmatch(r"([-\d :]+(?:\.\d{3})?)0*", text):
        python_type = datetime.time if pa.types.is_time(kind) else datetime.datetime
        with suppress(ValueError):
            return (datetime.date if pa.types.is_date(kind) else python_type).fromisoformat(
                match[1]
            )
    return text


def _fits_a_cell(value: Any) -> bool:
    """Excel has 15 digits, no time zones and no dates before 1900. The rest is written as text."""
    if isinstance(value, int):
        return abs(value) < _MAX_EXACT_INTEGER
    if isinstance(value, decimal.Decimal):
        return len(value.as_tuple().digits) <= 15
    if isinstance(value, (datetime.date, datetime.time, datetime.timedelta)):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    return value is None
