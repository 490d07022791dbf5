"""Reads Parquet a few pages at a time, however large its row groups are."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from fastsim.io._arrays import TEXT, is_text, unchunked
from fastsim.io._batch import MAX_BATCH_ROWS, Batch, Origin
from fastsim.io._columns import Choice, Head
from fastsim.io._header import HEAD_ROWS
from fastsim.io._options import FileError
from fastsim.io._source import Source
from fastsim.io._stream import CHUNK_BYTES, Stream


class ParquetSource(Source):
    format = "parquet"

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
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
                yield pa.Table.from_batches([piece])
        yield pa.Table.from_batches([], self._file.schema_arrow)

    def batches(self, choice: Choice) -> Iterator[Batch]:
        origin = Origin(self.stream.name, "row")
        with self._reading():
            for table in self._tables(self._batch_rows):
                lines = self._rows_read + 1 + np.arange(len(table))
                self._rows_read += len(table)
                # pandas' notes on the columns would be out of date once one is added.
                table = table.replace_schema_metadata()
                origins = origin.repeated(len(table))
                yield Batch(table=_without_views(table), origins=origins, lines=lines)

    def fraction_read(self) -> float:
        return float(self._rows_read / max(self._file.metadata.num_rows, 1))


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
