"""What the algorithm asks of the disk, of Ray or of Spark."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
import pyarrow as pa

#: Rows that an engine holds, as Arrow tables in no particular order.
Data: TypeAlias = Any
#: A step keeps no state, so it can be run again after a loss.
Step: TypeAlias = Callable[[pa.Table], Iterable[pa.Table]]


class Engine(Protocol):
    """`schema` is that of a step's output. `name` is a stage's own, and is shown to the user."""

    def map(self, data: Data, step: Step, schema: pa.Schema) -> Data:
        """Runs the step on each table, whenever the result is used."""

    def store(self, name: str, data: Data) -> Data:
        """The same rows, worked out once."""

    def shuffle(
        self, name: str, inputs: Sequence[Data], parts: int, step: Step, schema: pa.Schema
    ) -> Data:
        """Runs the step once for each value of the column "part", on all rows that have it.

        The values are under `parts`. The result is stored.
        """

    def read(self, data: Data) -> Iterator[pa.Table]:
        """Brings the rows to this process."""


def for_each_part(step: Step, tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Precondition: the rows of a part follow each other."""
    held: list[pa.Table] = []
    for table in tables:
        for piece in _runs_of_parts(table):
            if held and held[0]["part"][0] != piece["part"][0]:
                yield from step(pa.concat_tables(held))
                held.clear()
            held.append(piece)
    if held:
        yield from step(pa.concat_tables(held))


def _runs_of_parts(table: pa.Table) -> Iterator[pa.Table]:
    if len(table):
        parts = table["part"].to_numpy()
        starts = np.flatnonzero(np.diff(parts, prepend=-1)).tolist()
        for start, end in zip(starts, [*starts[1:], len(parts)], strict=True):
            yield table[start:end]
