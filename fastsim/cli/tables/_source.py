"""What the reader needs from each format."""

from __future__ import annotations

from collections.abc import Iterator

from fastsim._reading.stream import Stream
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._columns import Choice, Head
from fastsim.cli.tables._options import Dialect


class Source:
    """One open file. Its constructor reads as much as it needs to set `head` and `format`."""

    head: Head
    format: str
    stream: Stream
    dialect: Dialect | None = None
    blank_rows = 0

    def batches(self, choice: Choice) -> Iterator[Batch]:
        raise NotImplementedError

    def follow(self, earlier: Source, choice: Choice) -> None:
        """Called on each later shard with the first one, before it is read."""

    def fraction_read(self) -> float:
        return self.stream.fraction_read()

    def close(self) -> None:
        self.stream.close()
