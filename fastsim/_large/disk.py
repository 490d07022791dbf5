"""The engine of one machine: tasks take turns, and what lies between them waits in Arrow files.

Each file appears whole or not at all, and the index of a stage's runs is written last. So a run
in the same folder goes on from what is there.
"""

import errno
import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, TypeAlias

import numpy as np
import pyarrow as pa

from fastsim._large.engine import Step
from fastsim._search.arrays import Ids
from fastsim._storage.atomic import atomic_write

Tables: TypeAlias = Callable[[], Iterable[pa.Table]]
#: Opens a stage by its name, and gives a function to call with the share that is done.
Progress: TypeAlias = Callable[[str], AbstractContextManager[Callable[[float], None]]]

BATCH_ROWS = 1 << 14


class DiskEngine:
    """`buffer_bytes` of rows are sorted by their part at a time, and written as one *run*."""

    def __init__(
        self,
        folder: Path,
        buffer_bytes: int,
        progress: Progress = lambda name: nullcontext(lambda share: None),
    ) -> None:
        self._folder, self._buffer_bytes, self._progress = folder, buffer_bytes, progress
        #: How many bytes of rows were sorted into parts.
        self.shuffled_bytes = 0

    def map(self, data: Tables, step: Step, schema: pa.Schema) -> Tables:
        return lambda: (result for table in data() for result in step(table) if len(result))

    def read(self, data: Tables) -> Iterator[pa.Table]:
        return iter(data())

    def has_stored(self, name: str) -> bool:
        return (self._folder / f"{name}.arrows").exists()

    def store(self, name: str, data: Tables) -> Tables:
        path = self._folder / f"{name}.arrows"
        if not self.has_stored(name):
            _write_stream(path, data())
        return functools.partial(_read_stream, path)

    def shuffle(
        self, name: str, inputs: Sequence[Tables], parts: int, step: Step, schema: pa.Schema
    ) -> Tables:
        paths = [self._folder / f"{name}, part {part}.arrows" for part in range(parts)]
        if not all(path.exists() for path in paths):
            with self._progress(name) as show:
                runs = _Runs(self._folder, name, parts)
                if not runs.index.exists():
                    runs.write(self._buffers(inputs))
                for part, path in enumerate(paths):
                    if not path.exists():
                        _write_stream(path, runs.run_task(step, part))
                        pa.default_memory_pool().release_unused()
                    show((part + 1) / parts)
        for path in self._folder.glob(f"{name}, run*"):
            path.unlink()
        return lambda: (table for path in paths for table in _read_stream(path))

    def _buffers(self, inputs: Sequence[Tables]) -> Iterator[list[pa.Table]]:
        held, size = [], 0
        for table in (table for data in inputs for table in data() if len(table)):
            held.append(table)
            self.shuffled_bytes += table.nbytes
            if (size := size + table.nbytes) >= self._buffer_bytes:
                yield held
                held, size = [], 0
        if held:
            yield held


class _Runs:
    """A run is an Arrow stream with a record batch for each part. For each run, the index has
    where each part starts and the last one ends. It stays on disk, as it grows with both counts."""

    def __init__(self, folder: Path, name: str, parts: int) -> None:
        self._stem, self._parts = folder / f"{name}, run", parts
        self.index = Path(f"{self._stem}s.index")

    def _path(self, number: int) -> Path:
        return Path(f"{self._stem} {number}.arrows")

    def write(self, buffers: Iterable[list[pa.Table]]) -> None:
        with private_write(self.index) as index:
            for number, held in enumerate(buffers):
                index.write(self._write_run(self._path(number), held).tobytes())

    def _write_run(self, path: Path, held: list[pa.Table]) -> Ids:
        table = pa.concat_tables(held).combine_chunks()
        held.clear()
        parts = table["part"].to_numpy()
        order, bounds = np.argsort(parts, kind="stable"), np.zeros(self._parts + 1, np.int64)
        with private_write(path) as file:
            bounds[0] = file.write(table.schema.serialize())
            for rows in np.split(order, np.flatnonzero(np.diff(parts[order])) + 1):
                (batch,) = table.take(rows).to_batches()
                bounds[parts[rows[0]] + 1] = file.write(batch.serialize())
        return bounds.cumsum()

    def run_task(self, step: Step, part: int) -> Iterable[pa.Table]:
        batches, schema, stride = [], None, 8 * (self._parts + 1)
        with pa.OSFile(str(self.index)) as index:
            for number in range(index.size() // stride):
                start, end = np.frombuffer(index.read_at(16, number * stride + 8 * part), np.int64)
                if start < end:
                    with pa.OSFile(str(self._path(number))) as file:
                        schema = schema or pa.ipc.read_schema(file)
                        file.seek(start)
                        batch = pa.ipc.read_record_batch(file.read_buffer(end - start), schema)
                    batches.append(batch)
        return step(pa.Table.from_batches(batches)) if batches else ()


@contextmanager
def private_write(path: Path) -> Iterator[BinaryIO]:
    try:
        with atomic_write(path) as file:
            os.fchmod(file.fileno(), 0o600)
            yield file
    except OSError as error:
        # The work may lie on another disk than the output.
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and error.filename is None:
            error.filename = str(path.parent)
        raise


def _write_stream(path: Path, tables: Iterable[pa.Table]) -> None:
    """With no table, the file is empty."""
    with private_write(path) as file:
        writer = None
        for table in filter(len, tables):
            writer = writer or pa.ipc.new_stream(file, table.schema)
            writer.write_table(table, BATCH_ROWS)
        if writer is not None:
            writer.close()


def _read_stream(path: Path) -> Iterator[pa.Table]:
    """Not mapped, since mapped pages count as the process's memory."""
    if path.stat().st_size:
        with pa.OSFile(str(path)) as file:
            for batch in pa.ipc.open_stream(file):
                yield pa.Table.from_batches([batch])
