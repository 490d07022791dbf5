"""A user's Ray Dataset, on its way into a job and out again."""

import bisect
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsim._engine.texts import as_batch
from fastsim._extras import require
from fastsim._large.dedupe import INPUT
from fastsim._large.on_ray import RayEngine, in_order
from fastsim._large.records import TEXT, Job, shaped


class _Block(NamedTuple):
    """A reference to rows [start, end), which stay in the cluster."""

    start: int
    end: int
    rows: Any


class RayRows:
    def __init__(self, dataset: Any) -> None:
        self._rows, self.engine = dataset, RayEngine()
        self._ray: Any = require("ray", extra="ray")

    def names(self) -> list[str]:
        return list(self._rows.columns() or [])

    def mapped(self, step: Callable[[pa.Table], pa.Table], added: dict[str, pa.DataType]) -> Any:
        return self._rows.map_batches(step, batch_size=None, batch_format="pyarrow")

    def _blocks(self, dataset: Any) -> list[_Block]:
        references = dataset.to_arrow_refs()
        length = self._ray.remote(lambda table: len(table))
        ends = itertools.accumulate(self._ray.get(list(map(length.remote, references))), initial=0)
        bounds = zip(itertools.pairwise(ends), references, strict=True)
        return [_Block(start, end, rows) for (start, end), rows in bounds if end > start]

    def numbered(self, job: Job, columns: list[str], by: str | None) -> Any:
        def as_input(table: pa.Table, start: int) -> pa.Table:
            cells = {"key": None if by is None else table[by].cast(TEXT)}
            for ours, name in zip(job.names(), columns, strict=True):
                as_batch(table[name], f"column {name!r}")  # refuses what is not text
                cells[ours] = table[name]
            rows = pa.table({"row": start + np.arange(len(table))})
            return shaped(job.schema(INPUT), rows, **cells)

        self._own, task = self._blocks(in_order(self._rows)), self._ray.remote(as_input)
        inputs = [task.remote(block.rows, block.start) for block in self._own]
        none = self._ray.put(job.schema(INPUT).empty_table())
        return in_order(self._ray.data.from_arrow_refs(inputs or [none]))

    def joined(self, verdicts: Any, output: str, columns: list[str], added: dict[str, str]) -> Any:
        """`added` maps each new column to its field: one of a verdict, or "group"."""

        def finish(table: pa.Table, start: int, *verdicts: pa.Table) -> pa.Table:
            own = pa.concat_tables(verdicts).slice(
                start - verdicts[0]["row"][0].as_py(), len(table)
            )
            assert np.array_equal(own["row"], start + np.arange(len(table))), "rows out of order"
            of = dict(zip(own.column_names, own.columns, strict=True))
            is_kept = of["kept_row"].to_numpy() < 0
            of["group"] = pc.if_else(is_kept, of["row"], of["kept_row"])
            for at, name in enumerate(columns):
                of[f"kept_text{at}"] = pc.coalesce(of[f"kept_text{at}"], table[name].cast(TEXT))
            for name, field in added.items():
                table = table.append_column(name, of[field])
            return table if output == "groups" else table.filter(is_kept == (output == "kept"))

        theirs, task, results = self._blocks(verdicts), self._ray.remote(finish), []
        for start, end, rows in self._own:
            first = bisect.bisect_right(theirs, start, key=lambda block: block.end)
            last = bisect.bisect_left(theirs, end, key=lambda block: block.start)
            results.append(task.remote(rows, start, *(block.rows for block in theirs[first:last])))
        return in_order(self._ray.data.from_arrow_refs(results)) if results else self._rows
