"""The texts of a whole input with their vectors, and a second pass over its rows."""

from __future__ import annotations

import itertools
import os
import pickle
import tempfile
import zlib
from collections import deque
from collections.abc import Container, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import IO, Literal, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsim._engine.pipeline import refusals
from fastsim._engine.texts import as_batch
from fastsim._native._core import join_batches, text_hashes
from fastsim._search.arrays import Hashes, Ids, Mask
from fastsim._search.columns import BLANK, Column
from fastsim._search.rows import DistinctRows, bytes_in_a_search
from fastsim._search.run import SearchRun
from fastsim.cli._files import Files
from fastsim.cli._parser import Options
from fastsim.cli.tables._arrays import from_numpy, null_unless
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import is_plain_file
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import STDIN, format_of
from fastsim.cli.tables._reader import Reader, with_faults
from fastsim.cli.tables._writer import columns_of, joined_tables, with_cell_types

#: What a command wants beside the texts: nothing, `batches()`, or `other_columns`.
Wanted = Literal["texts", "batches", "columns"]

_SPOOL_IN_MEMORY = 32 << 20


def read_columns(run: SearchRun, batch: Batch) -> tuple[Batch, list[Column]]:
    """The batch, with each row that holds a refused text marked as bad, and its texts."""
    columns = [Column.read(run, as_batch(texts), "nan") for texts in batch.texts]
    return _with_refusals(run, batch, [column.statuses for column in columns]), columns


def _with_refusals(run: SearchRun, batch: Batch, statuses: list[NDArray[np.uint8]]) -> Batch:
    faults = {}
    for cells, column in zip(reversed(batch.texts), reversed(statuses), strict=True):
        if len(refused := np.flatnonzero(column > BLANK)):
            texts = as_batch(cells).take(refused)
            for at, error in refusals(run.model._vector_engine, texts, texts).items():
                faults[int(refused[at])] = f"the text {error.reason}"
    return with_faults(batch, faults)


class _Piece(NamedTuple):
    """What is kept of a batch. `columns` is empty once the rows are known not to fit."""

    texts: tuple[pa.Array, ...]
    keys: pa.Array | None
    is_skipped: Mask
    columns: list[Column]


class InputTexts:
    """Bad rows stay in place, so row numbers never shift. Other columns are held only if wanted."""

    def __init__(
        self,
        files: Files,
        run: SearchRun,
        wanted: Wanted = "texts",
        inputs: Sequence[str] | None = None,
        how: ReadOptions | None = None,
        folder: str | None = None,
    ) -> None:
        """What has to wait for the second pass goes into `folder`, or the usual temporary one."""
        self._inputs = list(inputs or files.options.inputs)
        self._how = how or files.how
        needs_others = wanted != "texts" or self._how.on_error == "skip"
        self.reader = files.open_input(
            inputs, replace(self._how, other_columns=needs_others, holds_rows=True)
        )
        self._options, self._run, self._wanted = files.options, run, wanted
        self.fits, self._count, self._digest = True, 0, 0
        self._held: deque[_Piece] = deque()
        self._others: list[pa.Table] = []
        self._unread = files.enter_context(closing(self._pieces()))

        def spool() -> IO[bytes]:
            return files.enter_context(tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY, dir=folder))

        #: For each row, a hash of its texts, whose lowest bit says if it was skipped.
        self._marks = spool()
        self._spool = spool() if wanted == "batches" and not self._can_be_read_again() else None

    def _can_be_read_again(self) -> bool:
        """A workbook could be, but slowly."""
        paths = self.reader.paths
        are_files = all(p != STDIN and os.path.isfile(p) and is_plain_file(p) for p in paths)
        return are_files and self.reader.format != "xlsx"

    def read(self, most_bytes: float = np.inf) -> InputTexts:
        """Sets `rows` and `other_columns`. Until then only `reader` can be used.

        If the rows would take over `most_bytes`, it clears `fits`, and leaves them to `all_texts`.
        """
        size, self.fits = 0, most_bytes >= 0
        while self.fits and (piece := next(self._unread, None)):
            self._held.append(piece)
            size += sum(int(bytes_in_a_search(c.sizes).sum()) for c in piece.columns)
            size += 0 if piece.keys is None else int(bytes_in_a_search(0)) * len(piece.keys)
            self.fits = size <= most_bytes
        if not self.fits:
            return self
        _, keys, are_skipped, parts = zip(*self._held, strict=True)
        self._held.clear()
        columns = [Column.joined(pieces) for pieces in zip(*parts, strict=True)]
        del parts
        self.rows = DistinctRows.collapse(columns)
        if (is_skipped := np.concatenate(are_skipped)).any():
            self.rows = self.rows.without(is_skipped)
        self._keys = join_batches([as_batch(some) for some in keys]) if self._how.group else None
        others, file = self._others, self.reader.paths[0]
        self.other_columns = joined_tables(others, file) if others and others[0].columns else None
        return self

    def keyed_rows(self) -> DistinctRows:
        """`rows`, which match only where they are equal in the group column, if there is one."""
        return self.rows if self._keys is None else self.rows.keyed(self._keys)

    def all_texts(self) -> Iterator[tuple[list[pa.Array], pa.Array | None]]:
        """The texts and the keys of each batch, with null for the texts of a skipped row."""
        held = (self._held.popleft() for _ in range(len(self._held)))
        for texts, keys, is_skipped, _ in itertools.chain(held, self._unread):
            yield [null_unless(from_numpy(~is_skipped), cells) for cells in texts], keys

    def _pieces(self) -> Generator[_Piece, None, None]:
        run, engine = self._run, self._run.model._vector_engine
        for unchecked in self.reader.unchecked_batches():
            if self.fits:
                batch, columns = read_columns(run, unchecked)
            else:
                statuses = [engine.text_statuses(as_batch(t), run.workers) for t in unchecked.texts]
                batch, columns = _with_refusals(run, unchecked, statuses), []
            self.reader.handle_bad_rows(batch)
            is_skipped = np.zeros(len(batch), bool)
            is_skipped[list(batch.bad)] = self._how.on_error == "skip"
            self._marks.write(marks := (_hashes(unchecked) << 1 | is_skipped).tobytes())
            self._count, self._digest = self._count + len(batch), zlib.crc32(marks, self._digest)
            if self._wanted == "columns":
                texts = {column.at for column in self.reader._choice.texts if not column.path}
                self._others.append(carried_table(batch, self._options, without=texts))
            if self._spool is not None:
                pickle.dump(unchecked, self._spool, pickle.HIGHEST_PROTOCOL)
            yield _Piece(unchecked.texts, unchecked.groups, is_skipped, columns)

    def __len__(self) -> int:
        return self._count

    def digest(self) -> tuple[int, int]:
        """Of the texts and the keys that were read."""
        return self._count, self._digest

    def batches(self) -> Iterator[tuple[Batch, Ids]]:
        """The rows again, without the skipped ones, each batch with its row numbers from 0."""
        done = self._marks.seek(0)
        for batch in self._spooled() if self._spool is not None else self._read_again():
            # A file may have grown since, as a log does.
            rows = np.arange(done, min(done + len(batch), len(self)))
            marks = np.frombuffer(self._marks.read(8 * len(rows)), np.uint64)
            if not np.array_equal(_hashes(batch)[: len(rows)] << 1, marks >> 1 << 1):
                break
            is_passed_on = np.zeros(len(batch), bool)
            is_passed_on[: len(rows)] = marks & 1 == 0
            yield replace(batch, bad={}).take(is_passed_on), rows[is_passed_on[: len(rows)]]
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


def carried_table(batch: Batch, options: Options, without: Container[int] = ()) -> pa.Table:
    """The columns that go out beside matches, each under a name of its own."""
    is_for_workbook = (options.output_format or format_of(options.output)) == "xlsx"
    are_cells = is_for_workbook and batch.form == "xlsx" and batch.verbatim is not None
    columns: dict[str, pa.Array] = {}
    for at, cells in enumerate(with_cell_types(batch) if are_cells else columns_of(batch)):
        if at not in without:
            name = batch.table.column_names[at].strip() or f"column{at + 1}"
            columns[free_name(name, columns)] = cells
    return pa.table(columns)


def free_name(name: str, taken: dict[str, pa.Array]) -> str:
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(free for free in (name, *numbered) if free not in taken)


def _hashes(batch: Batch) -> Hashes:
    hashes = np.zeros(len(batch), np.uint64)
    for cells in batch.texts if batch.groups is None else (*batch.texts, batch.groups):
        hashes = hashes * np.uint64(3) + text_hashes(as_batch(cells))
    return hashes
