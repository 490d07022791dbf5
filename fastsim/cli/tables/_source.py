"""What the reader needs from each format."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from fastsim._reading.stream import Stream
from fastsim.cli.tables._batch import Batch, Origin
from fastsim.cli.tables._columns import Choice, Head
from fastsim.cli.tables._options import Dialect


class Source:
    """One open file. Its constructor reads as much as it needs to set these fields."""

    head: Head
    format: str
    stream: Stream
    origin: Origin
    dialect: Dialect | None = None
    blank_rows = 0

    def batches(self, choice: Choice) -> Iterator[Batch]:
        raise NotImplementedError

    def new_batch(self, cells: pa.Table | list[pa.Array], lines: Any, **more: Any) -> Batch:
        head, origins = self.head, np.broadcast_to(np.array(self.origin, object), len(lines))
        table = cells if isinstance(cells, pa.Table) else pa.table(cells, names=head.names)
        return Batch(table=table, origins=origins, lines=lines, has_header=head.has_header, **more)

    def follow(self, earlier: Source, choice: Choice) -> None:
        """Called on each later shard with the first one, before it is read."""

    def fraction_read(self) -> float:
        return self.stream.fraction_read()

    def close(self) -> None:
        self.stream.close()
