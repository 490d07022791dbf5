"""A user's Spark DataFrame, on its way into a job and out again."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa

from fastsim._extras import require
from fastsim._large.dedupe import INPUT
from fastsim._large.on_spark import SPARK_TYPES, Frame, SparkEngine, without_its_plan
from fastsim._large.records import Job

_OURS = "_fastsim_"
# monotonically_increasing_id is the partition, and then this many bits of the place within it.
_PLACE_BITS = 33


class SparkRows:
    def __init__(self, frame: Any) -> None:
        self._rows, self.engine = frame, SparkEngine()
        self._sql: Any = require("pyspark.sql.functions", extra="spark")

    def names(self) -> list[str]:
        return list(self._rows.columns)

    def _column(self, name: str) -> Any:
        return self._sql.col(f"`{name.replace('`', '``')}`")

    def mapped(self, step: Callable[[pa.Table], pa.Table], added: dict[str, pa.DataType]) -> Any:
        def fastsim(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield from step(pa.Table.from_batches([batch])).combine_chunks().to_batches()

        nulls = {name: self._sql.lit(None).cast(SPARK_TYPES[kind]) for name, kind in added.items()}
        return self._rows.mapInArrow(fastsim, self._rows.withColumns(nulls).schema)

    def numbered(self, job: Job, columns: list[str], by: str | None) -> Frame:
        from pyspark import StorageLevel

        sql, kinds = self._sql, dict(self._rows.dtypes)
        for name in columns:
            if not kinds[name].startswith(("string", "varchar", "char", "void")):
                raise TypeError(f"column {name!r} must hold text, got {kinds[name]}")
        # Worked out again, the rows might come in another order. So they are held twice, and cut
        # from their plan, which Spark makes anew when the source is written to.
        rows = self._rows.withColumn(f"{_OURS}row", sql.monotonically_increasing_id())
        rows = without_its_plan(rows.persist(StorageLevel.DISK_ONLY_2))
        partition = sql.shiftright(f"{_OURS}row", _PLACE_BITS)
        counts = dict(rows.groupBy(partition).count().collect())
        sizes = (counts.get(at, 0) for at in range(max(counts, default=0)))
        starts = [sql.lit(start).cast("bigint") for start in itertools.accumulate(sizes, initial=0)]
        place = sql.col(f"{_OURS}row") % (1 << _PLACE_BITS)
        self._rows = rows.withColumn(f"{_OURS}row", sql.array(starts)[partition] + place)

        key = sql.lit(None) if by is None else self._column(by)
        texts = zip(("key", *job.names()), (key, *map(self._column, columns)), strict=True)
        cells = [cell.cast("string").alias(name) for name, cell in texts]
        return Frame(
            self._rows.select(sql.col(f"{_OURS}row").alias("row"), *cells), job.schema(INPUT)
        )

    def joined(
        self, verdicts: Frame, output: str, columns: list[str], added: dict[str, str]
    ) -> Any:
        """`added` maps each new column to its field: one of a verdict, or "group"."""
        self.engine.release()
        sql, drops = self._sql, verdicts.rows().where("kept_row >= 0")
        drops = drops.toDF(*(_OURS + name for name in drops.columns))
        how = {"kept": "left_anti", "groups": "left", "dropped": "inner"}[output]
        of = {name.removeprefix(_OURS): sql.col(name) for name in drops.columns}
        of["group"] = sql.coalesce(of["kept_row"], of["row"])
        for at, name in enumerate(columns):
            of[f"kept_text{at}"] = sql.coalesce(of[f"kept_text{at}"], self._column(name))
        # With a broadcast join, the drops would pass through the driver.
        rows = self._rows.join(drops.hint("merge"), f"{_OURS}row", how)
        rows = rows.withColumns({name: of[field] for name, field in added.items()})
        return rows.drop(*drops.columns)
