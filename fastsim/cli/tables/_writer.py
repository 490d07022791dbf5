"""What the writers of all formats share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from fastsim.cli.tables._arrays import from_numpy, unchunked
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, Batch
from fastsim.cli.tables._options import FileError


class Writer:
    """The first call of `write` fixes the columns, so make it even when there are no rows."""

    def __init__(self) -> None:
        self.rows_written = 0
        self.unfinished_path = ""
        self.advice_on_clash = "rename it, so that it is not overwritten"
        self._started = False

    def write(self, batch: Batch | None, added: Mapping[str, Any] | None = None) -> None:
        """Writes the rows of `batch`, if any, then the `added` NumPy or Arrow columns."""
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


def columns_of(batch: Batch) -> list[pa.Array]:
    """The cells of a batch that changes format, if they hold all that its lines did."""
    for key, place in batch.misfits.items():
        raise FileError(
            f"{place}: {key!r} is a new key, or of a new type, and would be lost; "
            "write .jsonl to keep it"
        )
    return list(map(unchunked, batch.table.columns))
