"""A run of input rows, as every format delivers them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsim.cli.tables._arrays import from_numpy
from fastsim.cli.tables._options import Dialect, FileError, Spelling

MAX_BATCH_ROWS = 32_768


@dataclass(frozen=True)
class Origin:
    """A file, and what it is counted in: physical lines, or rows where it has no lines."""

    name: str
    unit: str = "line"

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"


@dataclass(frozen=True)
class BadRow:
    reason: str
    content: str
    #: The row as the file has it, where that is not valid text.
    own_bytes: bytes | None = None


@dataclass(frozen=True, kw_only=True)
class Batch:
    """Rows in file order. `texts`, `gold` and `groups` are the columns that the command asked for.

    `verbatim` holds each row as its file had it, so that a writer of the same `form` can pass it
    on untouched, and `endings` its line ending. `bad` is keyed by position; such a row has
    stand-in cells and null texts.
    `misfits` names the JSON keys whose values `table` could not hold, each with a place.
    """

    table: pa.Table
    origins: NDArray[np.object_]
    lines: NDArray[np.int64]
    has_header: bool = True
    texts: tuple[pa.Array, ...] = ()
    gold: NDArray[np.float64] | None = None
    groups: pa.Array | None = None
    form: Dialect | str | None = None
    verbatim: Any = None
    endings: pa.Array | None = None
    spelling: Spelling = Spelling()
    bad: dict[int, BadRow] = field(default_factory=dict)
    misfits: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, position: int) -> str:
        return str(self.origins[position].place(self.lines[position]))

    def first_error(self) -> FileError:
        at = min(self.bad)
        return FileError(f"{self.place(at)}: {self.bad[at].reason}; see --on-error")

    def take(self, positions: NDArray[Any]) -> Batch:
        """The rows at `positions` (indices, or one boolean a row), in that order."""
        if positions.dtype == np.bool_:
            if positions.all():
                return self
            positions = np.flatnonzero(positions)
        picks = from_numpy(positions)

        def pick(column: Any) -> Any:
            if column is None:
                return None
            return column[positions] if isinstance(column, np.ndarray) else column.take(picks)

        still_bad = np.flatnonzero(np.isin(positions, list(self.bad)))
        return replace(
            self,
            table=pick(self.table),
            origins=pick(self.origins),
            lines=pick(self.lines),
            texts=tuple(map(pick, self.texts)),
            gold=pick(self.gold),
            groups=pick(self.groups),
            verbatim=pick(self.verbatim),
            endings=pick(self.endings),
            bad={int(new): self.bad[int(positions[new])] for new in still_bad},
        )

    def pieces(self, rows: int = MAX_BATCH_ROWS) -> Iterator[Batch]:
        """The same rows in batches of bounded length; at least one."""
        if len(self) <= rows:
            yield self
            return
        for start in range(0, len(self), rows):
            yield self.take(np.arange(start, min(start + rows, len(self))))


def concatenate_batches(batches: Sequence[Batch]) -> Batch:
    first = batches[0]
    same_form = all(batch.form == first.form for batch in batches)
    starts = np.cumsum([0, *map(len, batches)])

    def join(parts: Sequence[Any]) -> Any:
        if any(part is None for part in parts):
            return None
        is_numpy = isinstance(parts[0], np.ndarray)
        return np.concatenate(parts) if is_numpy else pa.concat_arrays(parts)

    tables = [batch.table for batch in batches]
    # Arrow can't unify schemas in which a name repeats, and equal ones don't need it.
    differ = any(table.schema != first.table.schema for table in tables)
    promotion = "permissive" if differ else "none"
    return replace(
        first,
        table=pa.concat_tables(tables, promote_options=promotion).combine_chunks(),
        origins=join([batch.origins for batch in batches]),
        lines=join([batch.lines for batch in batches]),
        texts=tuple(map(join, zip(*(batch.texts for batch in batches), strict=True))),
        gold=join([batch.gold for batch in batches]),
        groups=join([batch.groups for batch in batches]),
        spelling=next((b.spelling for b in batches if b.spelling.guessed), first.spelling),
        form=first.form if same_form else None,
        verbatim=join([batch.verbatim for batch in batches]) if same_form else None,
        endings=join([batch.endings for batch in batches]),
        bad={
            int(start) + position: row
            for start, batch in zip(starts, batches, strict=False)
            for position, row in batch.bad.items()
        },
        misfits={key: at for batch in reversed(batches) for key, at in batch.misfits.items()},
    )
