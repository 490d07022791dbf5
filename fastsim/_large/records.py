"""The tables that pass between the stages, and the job that they belong to."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError
from fastsim._engine.texts import as_batch
from fastsim._errors import TextError
from fastsim._native import _core
from fastsim._scoring.model import Model
from fastsim._search.arrays import Hashes, Ids
from fastsim._search.candidates import Method
from fastsim._search.columns import Column
from fastsim._search.rows import bytes_in_a_search
from fastsim._search.run import SearchRun
from fastsim._search.sketches import sketches_of
from fastsim._search.vectors import Vectors

TEXT = pa.large_string()

#: The fields of most tables, of which each kind of record uses some.
RECORD = "part kind row first key text vector sketch kept_row score kept_text"
# DISTINCT: a row that may be dropped. VISITOR and GUEST: such a row, in a bucket that is not its
# own, where it makes a short search or none. PINNED: a row that is known to be kept.
# COPY: one that equals `first`. BLANK: one with no text. MATCH: one that a bucket would drop for
# `kept_row`. FIRM: a match whose `kept_row` no bucket would drop. MARK: only names a row.
# LOOSE: says that some bucket would drop `kept_row`.
DISTINCT, VISITOR, GUEST, PINNED, COPY, BLANK, MATCH, FIRM, MARK, LOOSE = range(10)

PIECE_BYTES = 8 << 20


@dataclasses.dataclass(frozen=True)
class Job:
    """`model` is called where a task runs. `task_bytes` is the most memory that a task may take."""

    model: Callable[[], Model]
    columns: int
    task_bytes: int
    has_key: bool = False
    threshold: float | None = None
    whole_texts: bool = False
    method: Method = "auto"
    workers: int = 1
    on_error: OnError = "raise"
    #: For each column, the phrases that many rows of a sample share. Empty until they are known.
    phrases: Sequence[Hashes] = ()

    def run(self) -> SearchRun:
        return SearchRun(self.model()._with_cache(), self.workers)

    def names(self, prefix: str = "text") -> list[str]:
        return [f"{prefix}{at}" for at in range(self.columns)]

    def schema(self, fields: str) -> pa.Schema:
        """ "text", "kept_text", "vector" and "sketch" stand for a field for each column.

        `row` is a position in the input, and only rows with one `key` are compared.
        """
        binary = pa.large_binary()
        kinds = {"text": TEXT, "kept_text": TEXT, "vector": binary, "sketch": binary}
        others = {"key": TEXT, "score": pa.float32()}
        listed = []
        for field in fields.split():
            names = self.names(field) if field in kinds else [field]
            listed += [(name, (kinds | others).get(field, pa.int64())) for name in names]
        return pa.schema(listed)


def shaped(schema: pa.Schema, source: pa.Table, **columns: Any) -> pa.Table:
    """Each field comes from `columns`, or else from `source`, or else is null."""

    def column(field: pa.Field) -> Any:
        values = columns.get(field.name)
        if values is None and field.name not in source.column_names:
            return pa.nulls(len(source), field.type)
        if values is None:
            values = source[field.name]
        if isinstance(values, int | float):
            values = np.full(len(source), values)
        return (pa.array(values) if isinstance(values, np.ndarray) else values).cast(field.type)

    return pa.Table.from_arrays(list(map(column, schema)), schema=schema)


def record(job: Job, source: pa.Table, **columns: object) -> pa.Table:
    return shaped(job.schema(RECORD), source, **columns)


def of_kind(table: pa.Table, *kinds: int) -> pa.Table:
    is_wanted = np.isin(ints(table, "kind"), kinds, kind="table")
    return table if is_wanted.all() else table.filter(is_wanted)


def renamed(job: Job, table: pa.Table, old: str, new: str) -> dict[str, pa.ChunkedArray]:
    return dict(zip(job.names(new), table.select(job.names(old)).columns, strict=True))


def pieces(job: Job, table: pa.Table, rows: Ids, sources: Ids, name: str = "text") -> list[Ids]:
    """Each of `rows` repeats the texts of its source in `table`, which may be long."""
    sizes = sum(np.append(text_sizes(table[n]), 0)[sources[rows]] for n in job.names(name))
    return np.split(rows, np.flatnonzero(np.diff(np.cumsum(sizes) // PIECE_BYTES)) + 1)


def ints(table: pa.Table, name: str) -> Ids:
    return table[name].to_numpy()


def first_of_each(table: pa.Table, *names: str) -> pa.Table:
    """Sorted by these columns, with only the first row for each value of the first."""
    order = np.lexsort([ints(table, name) for name in reversed(names)])
    return table.take(order[np.diff(ints(table, names[0])[order], prepend=-1) != 0])


def places_in(sorted_values: NDArray[Any], wanted: NDArray[Any]) -> Ids:
    """-1 for a value that is not there."""
    if not len(sorted_values):
        return np.full(wanted.shape, -1)
    places = np.searchsorted(sorted_values, wanted).clip(max=len(sorted_values) - 1)
    return np.where(sorted_values[places] == wanted, places, -1)


def mixed(*keys: NDArray[Any]) -> Hashes:
    """One hash of several, by SplitMix64's finaliser."""
    hashes = np.zeros((), np.uint64)
    for key in keys:
        hashes = np.atleast_1d(hashes) + key.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            hashes = (hashes ^ (hashes >> np.uint64(shift))) * np.uint64(factor)
    return hashes


def part_of(keys: NDArray[Any], parts: int) -> Ids:
    return (mixed(keys) % np.uint64(parts)).astype(np.int64)


def cells_of(job: Job, table: pa.Table) -> list[_core.TextBatch]:
    """The texts of each column, and then the keys."""
    return [as_batch(table[name]) for name in (*job.names(), "key")]


def row_hashes(job: Job, table: pa.Table) -> Hashes:
    return mixed(*map(_core.text_hashes, cells_of(job, table)))


def text_sizes(column: pa.ChunkedArray) -> Ids:
    return _core.text_sizes(as_batch(column))


def weights(job: Job, table: pa.Table) -> Ids:
    """The bytes that each row takes in a task."""
    names = [*job.names(), *["key"] * job.has_key]
    return np.sum([bytes_in_a_search(text_sizes(table[name])) for name in names], axis=0)


def _as_cells(*matrices: NDArray[Any]) -> pa.Array:
    """A cell has the bytes of a row of each."""
    rows = np.hstack([np.ascontiguousarray(matrix).view(np.uint8) for matrix in matrices])
    offsets = np.arange(len(rows) + 1) * rows.shape[1]
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(rows.reshape(-1))]
    return pa.Array.from_buffers(pa.large_binary(), len(rows), buffers)


def _as_matrix(column: pa.ChunkedArray) -> NDArray[np.uint8]:
    """Precondition: it has a cell, and all have one size."""
    cells = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    _, offsets, data = cells.buffers()
    start, end = np.frombuffer(offsets, np.int64, len(cells) + 1, 8 * cells.offset)[[0, -1]]
    return np.frombuffer(data, np.uint8, end - start, start).reshape(len(cells), -1)


def packed(vectors: Vectors, statuses: NDArray[np.uint8]) -> pa.Array:
    """For each text: its vector's values, their scale, and the text's status."""
    return _as_cells(vectors.values, vectors.scales[:, None], statuses[:, None])


def unpacked(column: pa.ChunkedArray) -> tuple[Vectors, NDArray[np.uint8]]:
    """Precondition: it has a row."""
    values, scales, statuses = map(np.array, np.hsplit(_as_matrix(column), [-5, -1]))
    return Vectors(values.view(np.int8), scales.view(np.float32)[:, 0]), statuses[:, 0]


def embedded(job: Job, table: pa.Table) -> tuple[pa.Table, list[Column]]:
    """Records with all that the later stages need to know of each text, worked out once."""
    run, columns, added = job.run(), [], {}
    for at, texts in enumerate(cells_of(job, table)[:-1]):
        try:
            columns.append(column := Column.read(run, texts, job.on_error))
        except TextError as error:
            raise TextError(error.reason, int(ints(table, "row")[error.position])) from None
        added[f"vector{at}"] = packed(column.vectors, column.statuses)
        if job.threshold is None:
            added[f"sketch{at}"] = _as_cells(sketches_of(run, column))
    return record(job, table, **added), columns


def columns_of(job: Job, table: pa.Table) -> list[Column]:
    """Of a table that `embedded` gave, and that has a row."""
    columns = []
    for at in range(job.columns):
        column = Column(as_batch(table[f"text{at}"]), *unpacked(table[f"vector{at}"]))
        if job.threshold is None:
            column.cache[sketches_of] = _as_matrix(table[f"sketch{at}"]).copy().view(np.uint64)
        columns.append(column)
    return columns
