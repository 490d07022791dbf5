"""The engine of one machine: tasks take turns, and what lies between them waits in Arrow files.

Each file appears whole or not at all, and a stage's list of files is written last. So a run in the
same folder goes on from what is there.
"""

import functools
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, TypeAlias

import pyarrow as pa

from fastsim._large.engine import Step, runs_of_parts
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
                runs = self._runs(name, inputs)
                for part, path in enumerate(paths):
                    if not path.exists():
                        _write_stream(path, self._run_task(step, runs, part))
                        pa.default_memory_pool().release_unused()
                    show((part + 1) / parts)
        for path in self._folder.glob(f"{name}, run*"):
            path.unlink()
        return lambda: (table for path in paths for table in _read_stream(path))

    def _runs(self, name: str, inputs: Sequence[Tables]) -> dict[str, dict[str, int]]:
        """For each run's file, the record batch of each part that it holds."""
        listing = self._folder / f"{name}, runs.json"
        if listing.exists():
            return dict(json.loads(listing.read_bytes()))
        runs = {}
        for number, held in enumerate(self._buffers(inputs)):
            table, file_name = pa.concat_tables(held).sort_by("part"), f"{name}, run {number}.arrow"
            held.clear()
            self.shuffled_bytes += table.nbytes
            pieces = list(runs_of_parts(table.combine_chunks()))
            with (
                private_write(self._folder / file_name) as file,
                pa.ipc.new_file(file, table.schema) as writer,
            ):
                for _, piece in pieces:
                    writer.write_table(piece)
            runs[file_name] = {str(part): at for at, (part, _) in enumerate(pieces)}
            del table, pieces, piece
        with private_write(listing) as file:
            file.write(json.dumps(runs).encode())
        return runs

    def _buffers(self, inputs: Sequence[Tables]) -> Iterator[list[pa.Table]]:
        held, size = [], 0
        for table in (table for data in inputs for table in data() if len(table)):
            held.append(table)
            if (size := size + table.nbytes) >= self._buffer_bytes:
                yield held
                held, size = [], 0
        if held:
            yield held

    def _run_task(
        self, step: Step, runs: dict[str, dict[str, int]], part: int
    ) -> Iterable[pa.Table]:
        batches = []
        for file_name, places in runs.items():
            if str(part) in places:
                with pa.OSFile(str(self._folder / file_name)) as file:
                    batches.append(pa.ipc.open_file(file).get_batch(places[str(part)]))
        return step(pa.Table.from_batches(batches)) if batches else ()


@contextmanager
def private_write(path: Path) -> Iterator[BinaryIO]:
    with atomic_write(path) as file:
        os.fchmod(file.fileno(), 0o600)
        yield file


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
