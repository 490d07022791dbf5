"""Reads Parquet a few pages at a time, however large its row groups are."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from fastsim.cli.tables._arrays import TEXT, is_text, literal, unchunked
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, Batch, Origin
from fastsim.cli.tables._columns import Choice, Head
from fastsim.cli.tables._header import HEAD_ROWS
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._paths import Partition
from fastsim.cli.tables._source import Source
from fastsim.cli.tables._stream import CHUNK_BYTES, Stream


class ParquetSource(Source):
    format = "parquet"

    def __init__(self, stream: Stream, partition: Partition) -> None:
        """`partition` holds the columns that the file keeps in its folders' names."""
        self.stream, self._partition = stream, partition
        self._rows_read = 0
        with self._reading():
            self._file = pyarrow.parquet.ParquetFile(
                stream.seekable_file(),
                buffer_size=1 << 18,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            first = next(self._tables(HEAD_ROWS))
        rows = list(zip(*(_shown(unchunked(column)) for column in first.columns), strict=True))
        self.head = Head(stream.name, first.column_names, True, rows)
        row_bytes = first.nbytes // max(len(first), 1) + 1
        self._batch_rows = int(np.clip(CHUNK_BYTES // row_bytes, 16, MAX_BATCH_ROWS))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise FileError(f"{self.stream.name}: not a sound Parquet file ({error})") from None

    def _tables(self, rows: int) -> Iterator[pa.Table]:
        """At least one, so that a file with no rows still gives its columns."""
        for group in range(self._file.num_row_groups):
            for piece in self._file.iter_batches(rows, [group], use_threads=False):
                yield self._with_partition(pa.Table.from_batches([piece]))
        yield self._with_partition(pa.Table.from_batches([], self._file.schema_arrow))

    def _with_partition(self, table: pa.Table) -> pa.Table:
        for name, value in self._partition.items():
            if name not in table.column_names:
                cell = pa.nulls(1, TEXT)[0] if value is None else literal(value)
                table = table.append_column(name, pa.repeat(cell, len(table)).cast(pa.string()))
        return table

    def batches(self, choice: Choice) -> Iterator[Batch]:
        origin = Origin(self.stream.name, "row")
        with self._reading():
            for table in self._tables(self._batch_rows):
                lines = self._rows_read + 1 + np.arange(len(table))
                self._rows_read += len(table)
                table = table.replace_schema_metadata(_lasting_notes(table.schema))
                origins = origin.repeated(len(table))
                yield Batch(table=_without_views(table), origins=origins, lines=lines)

    def fraction_read(self) -> float:
        return float(self._rows_read / max(self._file.metadata.num_rows, 1))


def _lasting_notes(schema: pa.Schema) -> dict[bytes, bytes] | None:
    """The metadata that stays true when rows go or a column comes: types, labels, a stored index.

    The rest may not. Spark, for one, would trust its own and not see the new column.
    """
    notes = {k: v for k, v in (schema.metadata or {}).items() if k in (b"huggingface", b"geo")}
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        pandas = dict(schema.pandas_metadata)
        stored = [name for name in pandas["index_columns"] if isinstance(name, str)]
        pandas |= {"index_columns": stored, "column_indexes": []}
        notes[b"pandas"] = json.dumps(pandas).encode()
    return notes or None


def _without_views(table: pa.Table) -> pa.Table:
    """PyArrow can't select rows of view columns, which Polars may write."""
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    fields = [field.with_type(plain.get(field.type, field.type)) for field in table.schema]
    return table if fields == list(table.schema) else table.cast(pa.schema(fields))


def _shown(column: pa.Array) -> list[str]:
    """The values as the choice of columns should see them: only text and numbers count."""
    if is_text(column.type):
        values = column.cast(TEXT).view(pa.large_binary()).to_pylist()
        return [(value or b"").decode(errors="replace") for value in values]
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    if any(test(column.type) for test in tests):
        return [value or "" for value in column.cast(TEXT).to_pylist()]
    return [""] * len(column)
