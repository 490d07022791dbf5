"""What the writers of all formats share."""

from __future__ import annotations

import base64
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from fastsim.cli.tables._arrays import (
    TEXT,
    from_bytes,
    from_numpy,
    from_strings,
    invalid_texts,
    null_unless,
    unchunked,
)
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, Batch
from fastsim.cli.tables._cells import as_json, carrying
from fastsim.cli.tables._json_values import AS_WRITTEN, as_written, exact_columns, with_type
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._sheet_values import cell_as_json

_T = TypeVar("_T")


class Writer:
    """The first call of `write` fixes the columns, so make it even when there are no rows."""

    def __init__(self) -> None:
        self.rows_written = 0
        self.unfinished_path = ""
        self.advice_on_clash = "rename it, so that it is not overwritten"
        #: What the user should know once the output is finished.
        self.notes: list[str] = []
        self._are_text: dict[str, bool] = {}
        self._started = False

    def write(self, batch: Batch | None, added: Mapping[str, Any] | None = None) -> None:
        """Writes the rows of `batch`, if any, then the `added` NumPy or Arrow columns.

        A chunked array is a user's own column, so its numbers are not rounded as scores are.
        """
        self._carried = {k for k, v in (added or {}).items() if isinstance(v, pa.ChunkedArray)}
        columns = {name: _as_arrow(values) for name, values in (added or {}).items()}
        lengths = {len(part) for part in (batch, *columns.values()) if part is not None}
        if len(lengths) != 1:
            raise ValueError(f"columns to write need one length; got {sorted(lengths)}")
        if batch is not None:
            for name in batch.table.column_names:
                if name.strip() in columns:
                    raise self._name_taken(batch.origins[0].name if batch else "the input", name)
        if not self._started:
            self._started = True
            self._start(batch, columns)
        (length,) = lengths
        pieces = batch.pieces() if batch is not None else iter(())
        for start in range(0, length, MAX_BATCH_ROWS):
            end = start + MAX_BATCH_ROWS
            self._write(next(pieces, None), {name: c[start:end] for name, c in columns.items()})
        self.rows_written += length

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        raise NotImplementedError

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Completes the output."""

    def abandon(self) -> None:
        """Lets go of what an unfinished output holds."""

    def _converted(self, name: str, column: pa.Array, convert: Callable[[pa.Array], _T]) -> _T:
        """Bytes are text or base64, as their first rows need, and never some of each."""
        with carrying(name):
            if column.type in (pa.binary(), pa.large_binary()) and column.null_count < len(column):
                if self._are_text.setdefault(name, not invalid_texts(column)):
                    return convert(column.cast(TEXT))
                encoded = [base64.b64encode(value or b"") for value in column.to_pylist()]
                column = null_unless(column.is_valid(), from_bytes(encoded))
            return convert(column)

    def _name_taken(self, place: str, name: str) -> FileError:
        return FileError(f"{place} already has a column {name!r}; {self.advice_on_clash}")

    @staticmethod
    def _distinct_names(batch: Batch | None, format: str) -> list[str]:
        """A spreadsheet often has several columns with no name. They get their numbers."""
        names = batch.table.column_names if batch is not None else []
        if names.count("") > 1:
            names = [name or f"column{number}" for number, name in enumerate(names, 1)]
        for name, count in Counter(names).items():
            if count > 1:
                raise FileError(f"{count} columns are called {name!r}, which {format} can't hold")
        return list(names)


def _as_arrow(values: Any) -> pa.Array:
    if isinstance(values, pa.ChunkedArray):
        return unchunked(values)
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return from_numpy(values)
    return values if isinstance(values, pa.Array) else pa.array(values)


def columns_of(batch: Batch, *, typed: bool = False) -> list[pa.Array]:
    """The cells of a batch that changes format.

    JSON values that a type could change come as `AS_WRITTEN`. With `typed`, a type may change
    their spelling, but not their value.
    """
    batch.spelling.check_letters()
    names, columns = batch.table.column_names, list(map(unchunked, batch.table.columns))
    if batch.form != "jsonl":
        return columns
    for key in batch.misfits.keys() - names:
        raise FileError(
            f"{batch.misfits[key]}: {key!r} is a new key, and would be lost; "
            "write .jsonl to keep it"
        )
    return exact_columns(
        dict(zip(names, columns, strict=True)), batch.verbatim, batch.misfits, typed=typed
    )


def with_cell_types(batch: Batch) -> list[pa.Array]:
    """`columns_of` a sheet, for another workbook: there numbers, dates and booleans stay so."""
    columns = columns_of(batch)
    for at, values in enumerate(zip(*batch.verbatim, strict=True)):
        cells = [
            cell_as_json(value, text)
            for value, text in zip(values, columns[at].to_pylist(), strict=True)
        ]
        columns[at] = as_written(from_strings(cells))
    return columns


def joined_tables(tables: list[pa.Table], file: str) -> pa.Table:
    """For tables of `columns_of`, in which a column may be `AS_WRITTEN` in some only."""
    written = {f.name: f.type for table in tables for f in table.schema if f.type == AS_WRITTEN}
    tables = [spelt_like(table, pa.schema(written)) for table in tables]
    try:
        return pa.concat_tables(tables, promote_options="permissive").combine_chunks()
    except pa.ArrowException as error:
        raise FileError(f"{file} and later files differ in type: {error}") from None


def spelt_like(table: pa.Table, other: pa.Schema) -> pa.Table:
    """Each column that `other` has too is `AS_WRITTEN` only if it is so there."""
    for at, name in enumerate(table.column_names):
        if name in other.names and (table[name].type == AS_WRITTEN) != (
            other.field(name).type == AS_WRITTEN
        ):
            column = unchunked(table[name])
            if column.type == AS_WRITTEN:
                column = with_type(column, other.field(name).type)
            else:
                column = as_written(null_unless(column.is_valid(), as_json(column)))
            table = table.set_column(at, name, column)
    return table
