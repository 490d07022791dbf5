"""What the driver learns of the rows. They are drawn by their hashes, whatever their partitions."""

import functools
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsim._engine.texts import as_batch
from fastsim._large import records
from fastsim._large.engine import Data, Engine
from fastsim._large.records import Job, mixed
from fastsim._search.arrays import Hashes, Mask
from fastsim._search.columns import Column

# The weight of the rows in which shared text is looked for.
PHRASE_SAMPLE_BYTES = 32 << 20


def common_phrases(engine: Engine, job: Job, rows: Data, total_bytes: int) -> list[Hashes]:
    """A prompt that most rows hold would make their vectors alike, and one bucket may hold too few
    of its rows to see it."""
    share = min(PHRASE_SAMPLE_BYTES, job.task_bytes) / total_bytes
    schema = job.schema("text vector")
    sample = draw(engine, rows, functools.partial(_texts, job, share), schema)
    if not len(sample):
        return []
    return [
        Column(as_batch(sample[text]), *records.unpacked(sample[vector])).common_phrases
        for text, vector in zip(job.names(), job.names("vector"), strict=True)
    ]


def draw(
    engine: Engine, rows: Data, choose: Callable[[pa.Table], Iterator[pa.Table]], schema: pa.Schema
) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *engine.read(engine.map(rows, choose, schema))])


def are_drawn(job: Job, table: pa.Table, chances: float | NDArray[np.float64]) -> Mask:
    return mixed(records.row_hashes(job, table), np.array([1])) / 2.0**64 < chances


def _texts(job: Job, share: float, table: pa.Table) -> Iterator[pa.Table]:
    yield table.select(job.schema("text vector").names).filter(are_drawn(job, table, share))
