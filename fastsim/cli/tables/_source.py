"""What the reader needs from each format."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from fastsim._reading.stream import Stream
from fastsim.cli.tables._batch import Batch, Origin
from fastsim.cli.tables._columns import Choice, Head
from fastsim.cli.tables._options import Dialect, FileError, Spelling
from fastsim.cli.tables._records import TextFile

_MOST_BLANK_ROWS = 5_000_000


class Source:
    """One open file. Its constructor reads as much as it needs to set these fields."""

    head: Head
    format: str
    stream: Stream
    origin: Origin
    dialect: Dialect | None = None
    file: TextFile | None = None
    blank_rows = 0

    def batches(self, choice: Choice) -> Iterator[Batch]:
        raise NotImplementedError

    def new_batch(self, cells: pa.Table | list[pa.Array], lines: Any, **more: Any) -> Batch:
        head, origins = self.head, np.broadcast_to(np.array(self.origin, object), len(lines))
        table = cells if isinstance(cells, pa.Table) else pa.table(cells, names=head.names)
        more.setdefault("spelling", self.file.spelling if self.file else Spelling())
        return Batch(table=table, origins=origins, lines=lines, has_header=head.has_header, **more)

    def count_blank_rows(self, count: int, line: int) -> None:
        self.blank_rows += count
        if self.blank_rows > max(_MOST_BLANK_ROWS, 0.99 * line):
            raise FileError(
                f"{self.origin.place(line)}: nearly all rows are blank, "
                f"and the limit for such a file is {_MOST_BLANK_ROWS:,} of them"
            )

    def packed_bytes(self) -> float | None:
        """How much compressed data gave the rows so far; None if there is no compression."""
        return self.stream.packed_bytes

    def follow(self, earlier: Source, choice: Choice) -> None:
        """Called on each later shard with the first one, before it is read."""

    def fraction_read(self) -> float:
        return self.stream.fraction_read()

    def close(self) -> None:
        self.stream.close()
