"""Writes Parquet."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import IO

import pyarrow as pa
import pyarrow.parquet

from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._writer import Writer, columns_of

_ROW_GROUP_BYTES = 16 << 20
_SHORT_VALUE_BYTES = 40


class ParquetWriter(Writer):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__()
        self._file = file
        self._writer: pyarrow.parquet.ParquetWriter | None = None
        self._pending: list[pa.Table] = []

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        given = batch.table.schema if batch is not None else pa.schema([])
        names = self._distinct_names(batch, "Parquet")
        fields = [field.with_name(name) for field, name in zip(given, names, strict=True)]
        if batch is not None and batch.form is not None:  # The reader chose these types.
            fields = [
                f.with_type(pa.string()) if f.type == pa.large_string() else f for f in fields
            ]
        fields += [pa.field(name, column.type) for name, column in added.items()]
        self._schema = pa.schema(fields, given.metadata)
        columns = [*(batch.table.columns if batch is not None else []), *added.values()]
        # For sentences, dictionaries and statistics take time and are of no use.
        short = [
            name
            for name, column in zip(self._schema.names, columns, strict=True)
            if column.nbytes <= _SHORT_VALUE_BYTES * len(column)
        ]
        self._writer = pyarrow.parquet.ParquetWriter(
            self._file, self._schema, use_dictionary=short, write_statistics=short
        )

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        columns = [*(columns_of(batch) if batch else []), *added.values()]
        for at, field in enumerate(self._schema):
            if not _keeps_values(columns[at], field.type):
                raise FileError(
                    f"{batch.place(0) if batch else 'output'}: {field.name!r} holds "
                    f"{columns[at].type} here, but {field.type} before"
                )
        self._pending.append(pa.Table.from_arrays(columns, schema=self._schema))
        if sum(table.nbytes for table in self._pending) >= _ROW_GROUP_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._writer is not None and self._pending:
            self._writer.write_table(pa.concat_tables(self._pending))
            self._pending = []

    def finish(self) -> None:
        self._flush()
        if self._writer is not None:
            self._writer.close()

    def abandon(self) -> None:
        if self._writer is not None:
            with suppress(OSError, pa.ArrowException):
                self._writer.close()
            self._writer.is_open = False


def _keeps_values(column: pa.Array, kind: pa.DataType) -> bool:
    """Shards may differ in type, which is fine if nothing changes on the way there and back."""
    if column.type == kind or column.null_count == len(column):
        return True
    try:
        return bool(column.cast(kind).cast(column.type).equals(column))
    except pa.ArrowException:
        return False
