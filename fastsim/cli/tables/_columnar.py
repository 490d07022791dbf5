"""Reads Parquet a few pages at a time, and Arrow (or Feather) a record batch at a time."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from fastsim._reading.stream import CHUNK_BYTES, Stream
from fastsim.cli.tables._arrays import (
    NO_TEXT,
    TEXT,
    is_text,
    leaves,
    literal,
    to_integers,
    unchunked,
    with_leaves,
)
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, Batch, Origin
from fastsim.cli.tables._columns import Choice, Head
from fastsim.cli.tables._header import HEAD_ROWS
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import Partition
from fastsim.cli.tables._source import Source

_FEWEST_ROWS = 16
_SHOWN_BYTES = 2000
_MOST_NANOSECONDS = 2**63 - 1
_NOTES_ON_SCHEMA = re.compile(rb"schema|spark.*row\.metadata|^pandas$", re.IGNORECASE)


class ColumnarSource(Source):
    def __init__(
        self, stream: Stream, format: str, options: ReadOptions, partition: Partition
    ) -> None:
        """`partition` holds the columns that the file keeps in its folders' names."""
        self.stream, self.format, self._partition = stream, format, partition
        self._reads_all = options.other_columns or options.on_error == "skip"
        self.origin, self._rows_read = Origin(stream.name, "row"), 0
        self._file = stream.seekable_file()
        rows: list[tuple[str, ...]] = []
        sizes = []
        self._int96: list[str] = []
        with self._reading():
            if format == "parquet":
                self._open_parquet()
            # Rows may hold pictures or whole documents, so few are held at once.
            for table in self._tables(_FEWEST_ROWS):
                rows += zip(*(_shown(unchunked(column)) for column in table.columns), strict=True)
                sizes.append([column.nbytes for column in table.columns])
                if len(rows) >= HEAD_ROWS:
                    break
            if not table.num_columns:
                raise FileError(f"{stream.name}: it has no columns")
            self.head = Head(stream.name, table.column_names, True, rows[:HEAD_ROWS], table.schema)
            self.head.paths()  # Nested names may not be UTF-8.
        self._bytes_a_row = np.sum(sizes, axis=0) / max(len(rows), 1)

    def _open_parquet(self) -> None:
        """Spark's and Hive's INT96 times reach the year 9999, which nanoseconds in Arrow don't."""
        opened = partial(
            pyarrow.parquet.ParquetFile,
            self._file,
            buffer_size=1 << 18,
            pre_buffer=False,
            page_checksum_verification=True,
        )
        self._parquet, fine = opened(coerce_int96_timestamp_unit="us"), opened()
        for column in fine.schema if self._reads_all else ():
            if column.converted_type == "INTERVAL":  # PyArrow would give its bytes.
                raise FileError(
                    f"{self.stream.name}: the column {column.path!r} holds intervals, "
                    "which can't be carried; save it as text or as a number"
                )
        pairs = zip(self._parquet.schema_arrow, fine.schema_arrow, strict=True)
        self._int96 = [coarse.name for coarse, field in pairs if coarse != field]
        has_nanoseconds, too_far = False, None
        for name in self._int96:
            for coarse, exact in zip(
                *(f.iter_batches(columns=[name]) for f in (self._parquet, fine)), strict=True
            ):
                for micros, nanos in zip(leaves(coarse[0]), leaves(exact[0]), strict=True):
                    if micros.type != nanos.type:
                        us, ns = to_integers(micros.drop_null()), to_integers(nanos.drop_null())
                        has_nanoseconds |= bool((ns != us * 1000).any())  # Both wrap alike.
                        too_far = name if (abs(us) > _MOST_NANOSECONDS // 1000).any() else too_far
        if has_nanoseconds and too_far:
            raise FileError(
                f"{self.stream.name}: {too_far!r} has dates outside 1678 to 2262, and there are "
                "times in nanoseconds; no type holds both"
            )
        self._parquet = fine if has_nanoseconds else self._parquet

    def _with_zones(self, table: pa.Table) -> pa.Table:
        """To Spark, INT96 is a time in UTC, and a time with no zone is another type."""
        if not any(key.startswith(b"org.apache.spark") for key in table.schema.metadata or ()):
            return table

        def in_utc(name: str, kind: pa.DataType) -> pa.DataType:
            is_int96 = name in self._int96 and pa.types.is_timestamp(kind)
            return pa.timestamp(kind.unit, "UTC") if is_int96 else kind

        return _with_types(table, in_utc)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise FileError(f"{self.stream.name}: damaged, or too large to hold") from None
        except (pa.ArrowException, OSError, UnicodeError) as error:
            what = f"not a sound {self.format.title()} file"
            if isinstance(error, pa.ArrowNotImplementedError):
                what = f"PyArrow {pa.__version__} can't read it, but a newer one may"
            raise FileError(f"{self.stream.name}: {what} ({error})") from None

    def _tables(self, rows: int, names: list[str] | None = None) -> Iterator[pa.Table]:
        """The last is empty, so that a file with no rows still gives its columns."""
        is_parquet = self.format == "parquet"
        for piece in self._parquet_pieces(rows, names) if is_parquet else self._arrow_pieces(rows):
            table = self._with_zones(_with_types(pa.Table.from_batches([piece]), _selectable))
            for name, value in self._partition.items():
                if name not in table.column_names:
                    cells = pa.repeat(NO_TEXT if value is None else literal(value), len(table))
                    table = table.append_column(name, cells.cast(pa.string()))
            yield table

    def _parquet_pieces(self, rows: int, names: list[str] | None) -> Iterator[pa.RecordBatch]:
        for group in range(self._parquet.num_row_groups):
            yield from self._parquet.iter_batches(rows, [group], names, use_threads=False)
        yield _no_rows(self._parquet.schema_arrow)

    def _arrow_pieces(self, rows: int) -> Iterator[pa.RecordBatch]:
        self._file.seek(0)
        if self.stream.start.startswith(b"ARROW1"):
            reader = pa.ipc.open_file(self._file)
            batches = map(reader.get_batch, range(reader.num_record_batches))
        else:
            reader = batches = pa.ipc.open_stream(self._file)
        for batch in batches:
            batch.validate(full=True)
            yield from (batch.slice(start, rows) for start in range(0, len(batch), rows))
        yield _no_rows(reader.schema)

    def batches(self, choice: Choice) -> Iterator[Batch]:
        names = self.head.names
        reads_all = self._reads_all or len(set(names)) < len(names)
        wanted = list(range(len(names)) if reads_all else {column.at for column in choice.columns})
        row_bytes = self._bytes_a_row[wanted].sum() + 1
        rows = int(np.clip(CHUNK_BYTES // row_bytes, _FEWEST_ROWS, MAX_BATCH_ROWS))
        with self._reading():
            for table in self._tables(rows, None if reads_all else [names[at] for at in wanted]):
                lines = self._rows_read + 1 + np.arange(len(table))
                self._rows_read += len(table)
                if reads_all:
                    table = table.replace_schema_metadata(_lasting_notes(table.schema))
                else:
                    unread = dict.fromkeys(names, pa.nulls(len(table)))
                    table = pa.table(unread | {names[at]: table[names[at]] for at in wanted})
                yield self.new_batch(table, lines)

    def packed_bytes(self) -> float:
        return (
            self.stream.packed_bytes or os.fstat(self._file.fileno()).st_size * self.fraction_read()
        )

    def fraction_read(self) -> float:
        if self.format == "parquet":
            return float(self._rows_read / max(self._parquet.metadata.num_rows, 1))
        return super().fraction_read()


def _no_rows(schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays([pa.nulls(0, field.type) for field in schema], schema=schema)


def _lasting_notes(schema: pa.Schema) -> dict[bytes, bytes] | None:
    """The metadata that stays true when rows go or a column comes.

    A writer's own copy of the schema does not: Spark would trust it, and not see the new column.
    """
    notes = {k: v for k, v in (schema.metadata or {}).items() if not _NOTES_ON_SCHEMA.search(k)}
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        pandas = dict(schema.pandas_metadata)
        stored = [name for name in pandas["index_columns"] if isinstance(name, str)]
        pandas |= {"index_columns": stored, "column_indexes": []}
        notes[b"pandas"] = json.dumps(pandas).encode()
    return notes or None


def _selectable(name: str, kind: pa.DataType) -> pa.DataType:
    """PyArrow can't select rows of views, which Polars writes, nor of run-end encoded columns."""
    if pa.types.is_run_end_encoded(kind):
        kind = kind.value_type
    if pa.types.is_binary_view(kind):
        return pa.large_binary()
    return TEXT if pa.types.is_string_view(kind) else kind


def _with_types(table: pa.Table, change: Callable[[str, pa.DataType], pa.DataType]) -> pa.Table:
    fields = [f.with_type(with_leaves(f.type, partial(change, f.name))) for f in table.schema]
    return (
        table
        if fields == list(table.schema)
        else table.cast(pa.schema(fields, table.schema.metadata))
    )


def _shown(column: pa.Array) -> list[str]:
    """The values as the choice of columns should see them: only text and numbers count."""
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    if not any(test(column.type) for test in (is_text, *tests)):
        return [""] * len(column)
    values = column.cast(TEXT).view(pa.large_binary()).to_pylist()
    return [(value or b"")[:_SHOWN_BYTES].decode(errors="replace") for value in values]
