"""Turns whatever holds a user's table into columns of text."""

import datetime
from collections.abc import Mapping
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from fastsim._engine.texts import is_missing

#: A data frame, an Arrow table, a dict of columns, a list of rows or dicts, or one column.
Table: TypeAlias = Any
Columns: TypeAlias = dict[str, pa.Array]

TEXT = pa.large_string()
_NO_VALUE = pa.array(["n/a", "#n/a", "nan", "null", "none", "unknown", "-", "--", "?"], TEXT)


def read_table(table: Table, name: str) -> Columns:
    """A blank cell is "". Columns with no names are called "0", "1" and so on."""
    columns: Columns = {}
    for key, cells in _named_columns(table, name):
        if str(key) in columns:
            raise ValueError(f"{name} has several columns called {str(key)!r}")
        if isinstance(cells, str | bytes) or not hasattr(cells, "__len__"):
            raise TypeError(f"{name}: expected a column under {key!r}, got {type(cells).__name__}")
        try:
            texts = pc.utf8_trim_whitespace(_as_text(cells).fill_null(""))
        except UnicodeError as error:
            raise ValueError(
                f"{name}, column {key!r}: a cell is not valid text ({error})"
            ) from None
        is_blank = pc.or_(pc.is_in(pc.utf8_lower(texts), _NO_VALUE), pc.equal(texts, "NA"))
        columns[str(key)] = pc.if_else(is_blank, pa.scalar("", TEXT), texts)
    if not columns:
        raise ValueError(f"{name} has no columns")
    if len(lengths := {len(cells) for cells in columns.values()}) > 1:
        raise ValueError(f"{name}: its columns must be equally long, got {sorted(lengths)}")
    return columns


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def _named_columns(table: Table, name: str) -> list[tuple[Any, Any]]:
    if isinstance(table, str | bytes) or not hasattr(table, "__len__"):
        raise TypeError(f"{name}: expected a table, got {type(table).__name__}")
    if isinstance(table, Mapping) or hasattr(table, "iloc") and table.ndim == 2:
        return list(table.items())
    if names := getattr(table, "column_names", None) or getattr(table, "columns", None):
        return [(key, table[key]) for key in names]
    if len(getattr(table, "shape", ())) == 2:
        return list(enumerate(table.T))
    if isinstance(table, list | tuple) and table:
        if all(isinstance(row, Mapping) for row in table):
            keys = dict.fromkeys(key for row in table for key in row)
            return [(key, [row.get(key) for row in table]) for key in keys]
        if all(isinstance(row, list | tuple) for row in table):
            if len(widths := set(map(len, table))) > 1:
                raise ValueError(f"{name}: its rows must be equally long, got {sorted(widths)}")
            return list(enumerate(zip(*table, strict=True)))
    return [(0, table)]


def _as_text(cells: Any) -> pa.Array:
    try:
        is_arrow = isinstance(cells, pa.Array | pa.ChunkedArray)
        array = (cells if is_arrow else pa.array(cells, from_pandas=True)).cast(TEXT)
    except (pa.ArrowException, OverflowError):  # mixed types, or lists
        values = cells.to_pylist() if hasattr(cells, "to_pylist") else cells
        return pa.array(map(_cell_text, values), TEXT)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _cell_text(value: object) -> str:
    if isinstance(value, Mapping):
        value = list(value.values())
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell_text, value))
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if is_missing(value) else str(value)
