"""Shares the rows out among tasks, so that duplicates meet and no task outgrows its memory.

All rows with one key start as one *bucket*. A bucket that is too heavy for a task is split by
k-means, with each row in its nearest few cells. One that is still too heavy is a crowd that
vectors can't tell apart. It is split by its numbers, then by its vectors, and then by its texts.
Its first rows go to every task, so that near-copies still find the one that is kept.
"""

import functools
import math
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from fastsim._engine.texts import as_batch
from fastsim._errors import ResultTooLargeError
from fastsim._large import records
from fastsim._large.engine import Data, Engine
from fastsim._large.records import Job, ints, mixed, places_in, shaped
from fastsim._native import _core
from fastsim._search.arrays import Hashes, Ids, Mask
from fastsim._search.candidates import blended
from fastsim._search.neighbours import fit_centres
from fastsim._search.vectors import Vectors

# A row goes into this many cells, less those that are farther than its nearest by the margin.
CELLS_A_ROW, MARGIN = 3, 0.25
# Small tasks cost less for each row, so this size is taken if the sample allows.
USUAL_TASK_BYTES = 192 << 20
# Cells differ in size, so their mean is a share of a task. Light buckets share tasks.
CELLS_A_TASK, LIGHT_BUCKETS_A_TASK = 3, 8
FEWEST_SAMPLED, MOST_SAMPLED, SAMPLED_A_CELL, FEWEST_SAMPLED_A_CELL = 1 << 13, 1 << 18, 128, 16
ROUNDS, REFITS, MOST_CROWDS = 5, 4, 32
_SPLITTING_KEYS = ("numbers", "vector_hash", "hash")
_FACTS = pa.schema(
    [(name, pa.int64()) for name in ("row", "weight", "key_hash", *_SPLITTING_KEYS)]
    + [("vector", pa.large_binary())]
)


class Buckets:
    """Fitted to a sample that is chosen by the rows' hashes, whatever their partitions."""

    def __init__(self, engine: Engine, job: Job, rows: Data, total_bytes: int) -> None:
        self._job, self.tasks = job, 1
        cells_in_bytes = total_bytes * CELLS_A_ROW * CELLS_A_TASK
        least = cells_in_bytes * FEWEST_SAMPLED_A_CELL // MOST_SAMPLED
        if least > job.task_bytes:
            raise ResultTooLargeError(
                f"so many rows need {least / 2**20:,.0f} MB for a task, and there are "
                f"{job.task_bytes / 2**20:,.0f} MB; give the job more memory"
            )
        self._limit = min(max(least, USUAL_TASK_BYTES), job.task_bytes)
        if total_bytes <= self._limit:
            return
        wanted = np.clip(
            SAMPLED_A_CELL * cells_in_bytes / self._limit, FEWEST_SAMPLED, MOST_SAMPLED
        )
        bytes_a_sample = total_bytes / float(wanted)
        choose = functools.partial(_sample, job, bytes_a_sample)
        sample = pa.concat_tables(engine.read(engine.map(rows, choose, _FACTS))).sort_by("hash")
        self._fit(sample, np.maximum(ints(sample, "weight"), bytes_a_sample))

    def _fit(self, sample: pa.Table, weights: Ids) -> None:
        """`weights` are the bytes of all the rows that each sampled one stands for."""
        keys = mixed(ints(sample, "key_hash"))
        #: The buckets that are split, at each step.
        self._heavy = [_heavier_than(self._limit, keys, weights)]
        if len(split := np.flatnonzero(np.isin(keys, self._heavy[0]))):
            vectors = records.unpacked(sample["vector"])[0]
            self._fit_centres(vectors[split], keys[split], weights[split])
        #: For each of those after the first step, its first row in the sample.
        self._heads: list[Ids] = []
        for _ in _SPLITTING_KEYS:
            rows, buckets, _ = self._buckets(sample)
            self._heavy.append(heavy := _heavier_than(self._limit, buckets, weights[rows]))
            positions = ints(sample, "row")[rows]
            heads = [positions[buckets == crowd].min() for crowd in heavy[:MOST_CROWDS]]
            self._heads.append(np.array(heads + [-1] * (len(heavy) + 1 - len(heads))))
        rows, buckets, _ = self._buckets(sample)
        #: The buckets that have a task to themselves.
        self._alone = _heavier_than(self._limit / LIGHT_BUCKETS_A_TASK, buckets, weights[rows])
        light_bytes = weights[rows[~np.isin(buckets, self._alone)]].sum()
        self.tasks = len(self._alone) + int(2 * light_bytes // self._limit) + 1

    def _fit_centres(self, vectors: Vectors, keys: Hashes, weights: Ids) -> None:
        workers, usual = self._job.workers, self._limit / CELLS_A_TASK
        key_ids = np.unique(keys, return_inverse=True)[1]
        count = math.ceil(CELLS_A_ROW * np.bincount(key_ids, weights).max() / usual)
        self._centres = fit_centres(vectors, count, workers, ROUNDS)
        for _ in range(REFITS):
            rows, cells = self._cells(vectors)
            buckets = mixed(keys[rows], cells)
            is_heavy = np.isin(buckets, _heavier_than(0.7 * self._limit, buckets, weights[rows]))
            if not len(heavy := np.unique(cells[is_heavy])):
                break
            parts = [self._centres[np.setdiff1d(np.arange(len(self._centres)), heavy)]]
            for cell in heavy:
                members = rows[is_heavy & (cells == cell)]
                count = math.ceil(np.bincount(key_ids[members], weights[members]).max() / usual)
                parts.append(fit_centres(vectors[members], count, workers, ROUNDS))
            self._centres = Vectors.joined(parts)

    def _cells(self, vectors: Vectors) -> tuple[Ids, Ids]:
        cosines, cells = self._centres.nearest(vectors, CELLS_A_ROW, self._job.workers)
        is_near = cosines >= cosines[:, :1] - MARGIN
        return np.nonzero(is_near)[0], cells[is_near]

    def _buckets(self, facts: pa.Table) -> tuple[Ids, Hashes, Mask]:
        """Pairs of a row's place and a bucket, and whether the row is among a crowd's first."""
        keys = mixed(ints(facts, "key_hash"))
        is_split = places_in(self._heavy[0], keys) >= 0
        rows, buckets = np.flatnonzero(~is_split), keys[~is_split]
        if len(split := np.flatnonzero(is_split)):
            places, cells = self._cells(records.unpacked(facts["vector"])[0][split])
            rows = np.concatenate([rows, split[places]])
            buckets = np.concatenate([buckets, mixed(keys[split[places]], cells)])
        is_head = np.zeros(len(rows), bool)
        for heavy, heads, name in zip(self._heavy[1:], self._heads, _SPLITTING_KEYS, strict=False):
            is_split = (crowds := places_in(heavy, buckets)) >= 0
            is_head |= ints(facts, "row")[rows] <= heads[crowds]
            buckets[is_split] = mixed(buckets[is_split], ints(facts, name)[rows[is_split]])
        return rows, buckets, is_head

    def tasks_of(self, table: pa.Table) -> tuple[Ids, Ids]:
        """Distinct pairs of a row's place and a task. Precondition: the table has a row."""
        if self.tasks == 1:
            return np.arange(len(table)), np.zeros(len(table), np.int64)
        rows, buckets, is_head = self._buckets(_facts(self._job, table))
        tasks = places_in(self._alone, buckets)
        shared = len(self._alone) + records.part_of(buckets, self.tasks - len(self._alone))
        to_all = (rows[is_head, None] * self.tasks + np.arange(self.tasks)).ravel()
        pairs = np.sort(np.append(rows * self.tasks + np.where(tasks < 0, shared, tasks), to_all))
        return np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], self.tasks)


def _heavier_than(limit: float, buckets: Hashes, weights: Ids) -> Hashes:
    distinct, places = np.unique(buckets, return_inverse=True)
    return distinct[np.bincount(places, weights) > limit]


def _sample(job: Job, bytes_a_sample: float, table: pa.Table) -> Iterator[pa.Table]:
    """A row's chance goes by its weight, so that a few long ones are not overlooked."""
    draws = mixed(records.row_hashes(job, table), np.array([1])) / 2.0**64
    if len(chosen := table.filter(draws * bytes_a_sample < records.weights(job, table))):
        yield _facts(job, chosen)


def _facts(job: Job, table: pa.Table) -> pa.Table:
    """All that decides a row's buckets."""
    columns = records.columns_of(job, table)
    vectors = blended(job.run(), [(column, None) for column in columns])[0]
    words = vectors.values.view(np.uint64)
    hashes = {
        "key_hash": _core.text_hashes(as_batch(table["key"])),
        "numbers": mixed(*(_core.number_keys(column.texts) for column in columns)),
        "vector_hash": (words * mixed(np.arange(words.shape[1]))).sum(axis=1),
        "hash": records.row_hashes(job, table),
    }
    signed = {name: values.view(np.int64) for name, values in hashes.items()}
    vector = records.packed(vectors, columns[0].statuses)
    return shaped(_FACTS, table, weight=records.weights(job, table), vector=vector, **signed)
