"""Spark as the engine."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from fastsim._large.engine import Step, for_each_part

SPARK_TYPES = {
    pa.int64(): "bigint",
    pa.float32(): "float",
    pa.string(): "string",
    pa.binary(): "binary",
}
_NARROW = {pa.large_string(): pa.string(), pa.large_binary(): pa.binary()}
BATCH_ROWS = 1 << 13


class Frame:
    """A DataFrame, and steps that are yet to run on it. They run as one, since each trip between
    Java and Python copies the rows."""

    def __init__(self, rows: Any, schema: pa.Schema, steps: tuple[Step, ...] = ()) -> None:
        self._rows, self.schema, self._steps = rows, schema, steps

    def then(self, step: Step, schema: pa.Schema) -> "Frame":
        return Frame(self._rows, schema, (*self._steps, step))

    def rows(self) -> Any:
        if not self._steps:
            return self._rows
        return _map(self._rows, functools.partial(_chained, self._steps), self.schema)


class SparkEngine:
    """Stored rows are cached on the executors' disks, and worked out again if one is lost."""

    def __init__(self) -> None:
        self._cached: list[Any] = []

    def map(self, data: Frame, step: Step, schema: pa.Schema) -> Frame:
        return data.then(step, schema)

    def store(self, name: str, data: Frame) -> Frame:
        from pyspark import StorageLevel

        self._cached.append(rows := data.rows().persist(StorageLevel.DISK_ONLY))
        rows.count()
        return Frame(without_its_plan(rows), data.schema)

    def shuffle(
        self, name: str, inputs: Sequence[Frame], parts: int, step: Step, schema: pa.Schema
    ) -> Frame:
        rows = functools.reduce(lambda a, b: a.union(b), (data.rows() for data in inputs))
        # A partition may hold many parts, which take turns.
        most = rows.sparkSession.conf.get("spark.sql.shuffle.partitions")
        count = min(parts, int(most)) if most.isdigit() else parts
        in_parts = rows.repartition(count, "part").sortWithinPartitions("part")
        results = _map(in_parts, functools.partial(for_each_part, step), schema)
        return self.store(name, Frame(results, schema))

    def read(self, data: Frame) -> Iterator[pa.Table]:
        yield pa.Table.from_pylist([row.asDict() for row in data.rows().collect()], data.schema)

    def release(self) -> None:
        """Frees what was stored, but for the last result."""
        for rows in reversed(self._cached[:-1]):
            rows.unpersist()


def without_its_plan(rows: Any) -> Any:
    """The plans of nested caches double with each stage. A checkpoint would cut them too, but could
    not be worked out again after a loss."""
    if "_jdf" not in vars(rows):  # Spark Connect
        return rows
    java = rows._jdf
    return type(rows)(
        java.sparkSession().createDataFrame(java.rdd(), java.schema()), rows.sparkSession
    )


def _chained(steps: tuple[Step, ...], tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    if not steps:
        return tables
    return _chained(steps[1:], (out for table in filter(len, tables) for out in steps[0](table)))


def _map(rows: Any, function: Any, schema: pa.Schema) -> Any:
    narrow = pa.schema([(field.name, _NARROW.get(field.type, field.type)) for field in schema])
    fields = ", ".join(f"`{field.name}` {SPARK_TYPES[field.type]}" for field in narrow)

    def fastsim(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for table in function(_widened(pa.Table.from_batches([batch])) for batch in batches):
            for start in range(0, len(table), BATCH_ROWS):
                # A slice would keep its offset, which Java's side can't read in every release.
                piece = table.take(pa.array(range(start, min(start + BATCH_ROWS, len(table)))))
                yield from piece.cast(narrow).to_batches()

    return rows.mapInArrow(fastsim, fields)


def _widened(table: pa.Table) -> pa.Table:
    wide = {narrow: kind for kind, narrow in _NARROW.items()}
    return table.cast(pa.schema([(f.name, wide.get(f.type, f.type)) for f in table.schema]))
