"""Writes Parquet, with one schema that fits every row.

A later shard or line may need a wider type than the first did. So the rows wait in temporary
files, one for each schema. Usually there is one, which is copied; otherwise they are written again.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet

from fastsim.cli.tables._arrays import TEXT
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._cells import carrying
from fastsim.cli.tables._json_values import AS_WRITTEN, with_type
from fastsim.cli.tables._writer import Writer, columns_of

_ROW_GROUP_BYTES = 16 << 20


class ParquetWriter(Writer):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__()
        self._file = file
        self._writer: pyarrow.parquet.ParquetWriter | None = None
        self._parts: list[IO[bytes]] = []
        self._pending: list[pa.Table] = []
        self._filled: set[str] = set()
        self._categories: dict[str, set[Any]] = {}

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        self._names = [*self._distinct_names(batch, "Parquet"), *added]
        self._schema = pa.schema([], batch.table.schema.metadata if batch is not None else None)
        if not len(batch if batch is not None else next(iter(added.values()))):
            self._write(batch, added)

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        given = list(batch.table.schema) if batch is not None else []
        columns = [*(columns_of(batch, typed=True) if batch is not None else []), *added.values()]
        fields = []
        for at, (name, column) in enumerate(zip(self._names, columns, strict=True)):
            earlier = self._schema[at] if self._writer else None
            is_ours = at < len(given) and batch is not None and batch.form is not None
            if column.type == AS_WRITTEN:
                column = with_type(
                    column, earlier.type if earlier and name in self._filled else None
                )
            columns[at] = column
            kind = pa.string() if is_ours and column.type == TEXT else column.type
            field = given[at] if at < len(given) else pa.field(name, kind)
            fields.append(self._field_for(field.with_name(name).with_type(kind), earlier, column))
        if fields != list(self._schema):
            self._close_part()
            # Notes on the columns' types would no longer be true.
            self._schema = pa.schema(fields, None if self._parts else self._schema.metadata)
            folder = os.path.dirname(self.unfinished_path) or None
            self._parts.append(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115
            self._open(self._parts[-1])
        self._add(columns)

    def _field_for(self, field: pa.Field, earlier: pa.Field | None, column: pa.Array) -> pa.Field:
        """One that holds this column and the earlier rows. Nulls fit any type."""
        name, is_filled = field.name, column.null_count < len(column)
        if earlier and earlier != field:
            nullable = field.nullable or earlier.nullable
            if name in self._filled or not is_filled:
                field = _widened(earlier, field) if is_filled else earlier
            field = field.with_nullable(nullable)
        if is_filled:
            self._filled.add(name)
        kind = field.type
        if pa.types.is_dictionary(kind) and kind.bit_width < 32:
            # Shards have dictionaries of their own, which together may outgrow the index.
            seen = self._categories.setdefault(name, set())
            seen.update(column.unique().drop_null().to_pylist())
            if len(seen) >= 1 << kind.bit_width - 1:
                return field.with_type(pa.dictionary(pa.int32(), kind.value_type, kind.ordered))
        return field

    def _open(self, file: IO[bytes]) -> None:
        for field in self._schema:
            with carrying(field.name):
                pyarrow.parquet.write_metadata(pa.schema([field]), pa.BufferOutputStream())
        self._writer = pyarrow.parquet.ParquetWriter(file, self._schema)

    def _add(self, columns: list[pa.Array]) -> None:
        columns = [_cast(c, field) for c, field in zip(columns, self._schema, strict=True)]
        self._pending.append(pa.Table.from_arrays(columns, schema=self._schema))
        if sum(table.nbytes for table in self._pending) >= _ROW_GROUP_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._writer is not None and self._pending:
            self._writer.write_table(pa.concat_tables(self._pending))
            self._pending = []

    def _close_part(self) -> None:
        self._flush()
        if self._writer is not None:
            self._writer.close()

    def finish(self) -> None:
        self._close_part()
        if len(self._parts) == 1:
            self._parts[0].seek(0)
            shutil.copyfileobj(self._parts[0], self._file, 1 << 20)
        elif self._parts:
            self._open(self._file)
            for part in map(pyarrow.parquet.ParquetFile, self._parts):
                for group in range(part.num_row_groups):
                    self._add(part.read_row_group(group, use_threads=False).columns)
            self._close_part()
        self.abandon()

    def abandon(self) -> None:
        for file in filter(None, (self._writer, *self._parts)):
            with suppress(OSError, pa.ArrowException):
                file.close()
        if self._writer is not None:
            self._writer.is_open = False


def _widened(earlier: pa.Field, later: pa.Field) -> pa.Field:
    """A type that holds both. A cast to any other could make "007" 7, or drop a struct's field."""
    fields = [earlier, later]
    if pa.types.is_dictionary(earlier.type) != pa.types.is_dictionary(later.type):
        fields = [
            f.with_type(f.type.value_type) if pa.types.is_dictionary(f.type) else f for f in fields
        ]
    with carrying(earlier.name, "differs in type from its earlier rows"):
        schemas = [pa.schema([field]) for field in fields]
        return pa.unify_schemas(schemas, promote_options="permissive")[0]


def _cast(column: pa.Array, field: pa.Field) -> pa.Array:
    kind = column.type
    if kind == field.type or column.null_count == len(column):
        return column if kind == field.type else pa.nulls(len(column), field.type)
    with carrying(field.name, f"holds both {field.type} and {kind}"):
        result = column.cast(field.type)
        # Arrow checks that a float holds an integer, but not that it holds a decimal.
        if pa.types.is_decimal(kind) and result.cast(kind) != column:
            raise pa.ArrowInvalid("its values would change")
        return result
