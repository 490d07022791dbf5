"""Reads files of one text a line side by side, as the columns of one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from fastsim._reading.stream import Stream
from fastsim.cli.tables._batch import BadRow, Batch, Origin
from fastsim.cli.tables._columns import Choice, Head
from fastsim.cli.tables._options import Dialect, FileError, ReadOptions
from fastsim.cli.tables._records import NO_RECORDS, TextFile
from fastsim.cli.tables._source import Source


class ParallelSource(Source):
    """Blank lines are rows here: leaving one out would pair every later line with the wrong one."""

    format = "tsv"

    def __init__(self, streams: Sequence[Stream], options: ReadOptions, notes: list[str]) -> None:
        self.stream, self._streams = streams[0], streams
        self._files = [TextFile(stream, options, notes) for stream in streams]
        self._runs = [file.records(Dialect(None, False)) for file in self._files]
        self._pending = [next(runs, NO_RECORDS) for runs in self._runs]
        self.origin = Origin(" and ".join(stream.name for stream in streams))
        names = [f"text{number}" for number in range(1, len(streams) + 1)]
        has_header = bool(options.header) and all(map(len, self._pending))
        if has_header:
            names = [run.texts[0].as_py() for run in self._pending]
            self._advance(1)
        self.head = Head(self.origin.name, names, has_header, [])

    def _advance(self, count: int) -> None:
        rests = [run.keep(np.arange(len(run)) >= count) for run in self._pending]
        self._pending = [
            rest or next(runs, NO_RECORDS) for rest, runs in zip(rests, self._runs, strict=True)
        ]

    def batches(self, choice: Choice) -> Iterator[Batch]:
        rows_read = 0
        while True:
            count = min(map(len, self._pending))
            if not count and any(self._pending):
                raise self._unequal(rows_read)
            yield self._batch(count)
            if not count:
                return
            rows_read += count
            self._advance(count)

    def _batch(self, count: int) -> Batch:
        columns = [run.texts[:count] for run in self._pending]
        bad = {
            at: BadRow(f"in {stream.name}, {row.reason}", "\t".join(c[at].as_py() for c in columns))
            for stream, run in zip(self._streams, self._pending, strict=True)
            for at, row in run.bad.items()
            if at < count
        }
        self.file = max(self._files, key=lambda file: bool(file.spelling.guessed))
        return self.new_batch(columns, self._pending[0].lines[:count], bad=bad)

    def _unequal(self, rows_read: int) -> FileError:
        counts = [
            f"{stream.name} has {rows_read + len(run) + sum(map(len, runs))}"
            for stream, run, runs in zip(self._streams, self._pending, self._runs, strict=True)
        ]
        return FileError(f"parallel files need the same number of lines: {', '.join(counts)}")

    def close(self) -> None:
        for stream in self._streams:
            stream.close()
