"""Reads Parquet a few pages at a time, and Arrow (or Feather) a record batch at a time."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from fastsim._reading.stream import CHUNK_BYTES, Stream
from fastsim.cli.tables._arrays import NO_TEXT, TEXT, is_text, literal, unchunked
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, Batch, Origin
from fastsim.cli.tables._columns import Choice, Head
from fastsim.cli.tables._header import HEAD_ROWS
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import Partition
from fastsim.cli.tables._source import Source

_FEWEST_ROWS = 16
_SHOWN_BYTES = 2000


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
        with self._reading():
            if format == "parquet":
                self._parquet = pyarrow.parquet.ParquetFile(
                    self._file,
                    buffer_size=1 << 18,
                    pre_buffer=False,
                    page_checksum_verification=True,
                )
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
            table = _without_views(pa.Table.from_batches([piece]))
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

    def fraction_read(self) -> float:
        if self.format == "parquet":
            return float(self._rows_read / max(self._parquet.metadata.num_rows, 1))
        return super().fraction_read()


def _no_rows(schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays([pa.nulls(0, field.type) for field in schema], schema=schema)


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
    """PyArrow can't select rows of view columns, which Polars writes."""
    fields = list(map(_plain_field, table.schema))
    return table if fields == list(table.schema) else table.cast(pa.schema(fields))


def _plain_field(field: pa.Field) -> pa.Field:
    kind, plain = field.type, {pa.string_view(): TEXT, pa.binary_view(): pa.large_binary()}
    if pa.types.is_struct(kind):
        return field.with_type(pa.struct(map(_plain_field, kind)))
    if pa.types.is_large_list(kind):
        return field.with_type(pa.large_list(_plain_field(kind.value_field)))
    if pa.types.is_dictionary(kind) and kind.value_type == pa.string_view():
        return field.with_type(pa.dictionary(kind.index_type, TEXT, kind.ordered))
    return field.with_type(next((to for view, to in plain.items() if kind == view), kind))


def _shown(column: pa.Array) -> list[str]:
    """The values as the choice of columns should see them: only text and numbers count."""
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    if not any(test(column.type) for test in (is_text, *tests)):
        return [""] * len(column)
    values = column.cast(TEXT).view(pa.large_binary()).to_pylist()
    return [(value or b"")[:_SHOWN_BYTES].decode(errors="replace") for value in values]
