"""The texts of a whole input with their vectors, and a second pass over its rows."""

from __future__ import annotations

import os
import pickle
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import IO, Literal

import numpy as np
import pyarrow as pa

from fastsim._engine.pipeline import refusals
from fastsim._engine.texts import as_batch
from fastsim._native._core import text_hashes
from fastsim._search.arrays import Hashes, Ids
from fastsim._search.columns import BLANK, Column
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim.cli._files import Files
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import is_plain_file
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import STDIN
from fastsim.cli.tables._reader import Reader, with_faults
from fastsim.cli.tables._writer import columns_of, joined_tables

#: What a command wants beside the texts: nothing, `batches()`, or `other_columns`.
Wanted = Literal["texts", "batches", "columns"]

_SPOOL_IN_MEMORY = 32 << 20


def read_columns(run: SearchRun, batch: Batch) -> tuple[Batch, list[Column]]:
    """The batch, with each row that holds a refused text marked as bad, and its texts."""
    columns = [Column.read(run, as_batch(texts), "nan") for texts in batch.texts]
    faults = {}
    for column in reversed(columns):
        refused = np.flatnonzero(column.statuses > BLANK)
        texts = column.texts.take(refused)
        for at, error in refusals(run.model._vector_engine, texts, texts).items():
            faults[int(refused[at])] = f"the text {error.reason}"
    return with_faults(batch, faults), columns


class InputTexts:
    """Bad rows stay in place, so row numbers never shift. Other columns are held only if wanted."""

    def __init__(
        self,
        files: Files,
        run: SearchRun,
        wanted: Wanted = "texts",
        inputs: Sequence[str] | None = None,
        how: ReadOptions | None = None,
    ) -> None:
        self._inputs = list(inputs or files.options.inputs)
        self._how = how or files.how
        needs_others = wanted != "texts" or self._how.on_error == "skip"
        self.reader = files.open_input(
            inputs, replace(self._how, other_columns=needs_others, holds_rows=True)
        )
        self._run, self._wanted = run, wanted
        self._spool: IO[bytes] | None = None
        if wanted == "batches" and not self._can_be_read_again():
            spool = tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY)  # noqa: SIM115
            self._spool = files.enter_context(spool)

    def _can_be_read_again(self) -> bool:
        """A workbook could be, but slowly."""
        paths = self.reader.paths
        are_files = all(p != STDIN and os.path.isfile(p) and is_plain_file(p) for p in paths)
        return are_files and self.reader.format != "xlsx"

    def read(self) -> InputTexts:
        """Sets `rows` and `other_columns`. Until then only `reader` can be used."""
        parts, hashes, is_skipped, others = [], [], [], []
        for unchecked in self.reader.unchecked_batches():
            batch, columns = read_columns(self._run, unchecked)
            self.reader.handle_bad_rows(batch)
            parts.append(columns)
            hashes.append(_hashes(unchecked))
            is_skipped.append(np.zeros(len(batch), bool))
            is_skipped[-1][list(batch.bad)] = self._how.on_error == "skip"
            if self._wanted == "columns":
                others.append(self._other_columns(batch))
            if self._spool is not None:
                pickle.dump(unchecked, self._spool, pickle.HIGHEST_PROTOCOL)
        self._hashes, self._is_skipped = np.concatenate(hashes), np.concatenate(is_skipped)
        columns = [Column.joined(pieces) for pieces in zip(*parts, strict=True)]
        parts.clear()
        self.rows = DistinctRows.collapse(columns)
        if self._is_skipped.any():
            self.rows = self.rows.without(self._is_skipped)
        self.other_columns = self._joined(others) if others and others[0].num_columns else None
        return self

    def __len__(self) -> int:
        return len(self._hashes)

    def _other_columns(self, batch: Batch) -> pa.Table:
        texts = {column.at for column in self.reader._choice.texts if not column.path}
        columns: dict[str, pa.Array] = {}
        for at, cells in enumerate(columns_of(batch)):
            if at not in texts:
                name = batch.table.column_names[at].strip() or f"column{at + 1}"
                columns[free_name(name, columns)] = cells
        return pa.Table.from_arrays(list(columns.values()), list(columns))

    def _joined(self, tables: list[pa.Table]) -> pa.Table:
        try:
            return joined_tables(tables)
        except pa.ArrowException as error:
            first = self.reader.paths[0]
            raise FileError(f"{first} and later files differ in type: {error}") from None

    def batches(self) -> Iterator[tuple[Batch, Ids]]:
        """The rows again, without the skipped ones, each batch with its row numbers from 0."""
        done = 0
        for batch in self._spooled() if self._spool is not None else self._read_again():
            # A file may have grown since, as a log does.
            rows = np.arange(done, min(done + len(batch), len(self)))
            if not np.array_equal(_hashes(batch)[: len(rows)], self._hashes[rows]):
                break
            is_passed_on = np.zeros(len(batch), bool)
            is_passed_on[: len(rows)] = ~self._is_skipped[rows]
            yield replace(batch, bad={}).take(is_passed_on), rows[~self._is_skipped[rows]]
            if (done := done + len(rows)) == len(self):
                return
        raise FileError(f"{self.reader.paths[0]}: it changed while it was being read")

    def _read_again(self) -> Iterator[Batch]:
        with closing(Reader(self._inputs, self._how)) as reader:
            yield from reader.unchecked_batches()

    def _spooled(self) -> Iterator[Batch]:
        assert self._spool is not None
        self._spool.seek(0)
        while True:
            yield pickle.load(self._spool)


def free_name(name: str, taken: dict[str, pa.Array]) -> str:
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(free for free in (name, *numbered) if free not in taken)


def _hashes(batch: Batch) -> Hashes:
    return np.sum([text_hashes(as_batch(texts)) for texts in batch.texts], axis=0)
