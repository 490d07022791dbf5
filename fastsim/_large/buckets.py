"""Shares the rows out among tasks, so that duplicates meet and no task outgrows its memory.

All rows with one key start as one *bucket*. A bucket that is too heavy for a task is split by
k-means. A row searches its nearest cell, and is a *guest*, there to be found, in the next few. Just
across a border it is a *visitor*, which searches too. A bucket that is still too heavy is a crowd
that vectors can't tell apart. It is split by its numbers, then by its vectors, and then by its
texts. Its first rows are guests of every task, so that near-copies still find the one that is kept.
"""

import functools
import math
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from fastsim._engine.texts import as_batch
from fastsim._errors import ResultTooLargeError
from fastsim._large import records, samples
from fastsim._large.engine import Data, Engine
from fastsim._large.records import DISTINCT, GUEST, VISITOR, Job, ints, mixed, places_in, shaped
from fastsim._native import _core
from fastsim._search.arrays import Hashes, Ids, Mask, is_among
from fastsim._search.candidates import blended
from fastsim._search.columns import Column
from fastsim._search.neighbours import fit_centres
from fastsim._search.vectors import Vectors
from fastsim._search.verify import OwnTexts
from fastsim._search.wordings import Wordings

# A row goes into this many cells, less those that are farther than its nearest by the margin.
CELLS_A_ROW, MARGIN, USUAL_CELLS_A_ROW = 5, 0.15, 4
# It visits those within this margin, up to this many with its own.
VISITED_A_ROW, VISIT_MARGIN = 3, 0.04
# A row this near to its cell's centre is one of a crowd, such as a template's. Guests would be dear
# there, since each is compared and none is dropped. So it searches at most two cells, and is in no
# others.
CROWD_COSINE, CROWD_MARGIN = 0.88, 0.005
# Small tasks cost less for each row, so this size is taken if the sample allows.
USUAL_TASK_BYTES = 256 << 20
# Cells differ in size, so their mean is a share of a task. Light buckets share tasks.
CELLS_A_TASK, LIGHT_BUCKETS_A_TASK = 2, 8
FEWEST_SAMPLED, MOST_SAMPLED, SAMPLED_A_CELL, FEWEST_SAMPLED_A_CELL = 1 << 13, 1 << 18, 128, 16
ROUNDS, REFITS, MOST_CROWDS = 5, 4, 32
_SPLITTING_KEYS = ("numbers", "vector_hash", "hash")
_WORDINGS = ("wording", "other_wording", "keyed_numbers")
_FACTS = pa.schema(
    [(name, pa.int64()) for name in ("row", "weight", "key_hash", *_SPLITTING_KEYS, *_WORDINGS)]
    + [("vector", pa.large_binary())]
)


class Buckets:
    """Until it is fitted to a sample, there is one task."""

    def __init__(self, job: Job, total_bytes: int) -> None:
        self._workers, self._total_bytes = job.workers, total_bytes
        self.tasks, self.wording_tasks = 1, 0
        cells_in_bytes = total_bytes * USUAL_CELLS_A_ROW * CELLS_A_TASK
        least = cells_in_bytes * FEWEST_SAMPLED_A_CELL // MOST_SAMPLED
        if least > job.task_bytes:
            raise ResultTooLargeError(
                f"so many rows need {least / 2**20:,.0f} MB for a task, and there are "
                f"{job.task_bytes / 2**20:,.0f} MB; give the job more memory"
            )
        self._limit = min(max(least, USUAL_TASK_BYTES), job.task_bytes)
        self._sampled = min(
            max(SAMPLED_A_CELL * cells_in_bytes / self._limit, FEWEST_SAMPLED), MOST_SAMPLED
        )
        self.are_needed = total_bytes > self._limit

    def fit(self, engine: Engine, job: Job, rows: Data) -> None:
        bytes_a_sample = self._total_bytes / self._sampled
        choose = functools.partial(_sample, job, bytes_a_sample)
        sample = samples.draw(engine, rows, choose, _FACTS).sort_by("hash")
        self._fit(sample, weights := np.maximum(ints(sample, "weight"), bytes_a_sample))
        if job.threshold is None and len(self._heavy[0]):
            wordings = np.concatenate([ints(sample, name) for name in _WORDINGS]).view(np.uint64)
            limit, weights = self._limit / LIGHT_BUCKETS_A_TASK, np.tile(weights, len(_WORDINGS))
            self._crowded_wordings = _heavier_than(limit, wordings, weights)
            self.wording_tasks = int(2 * weights[wordings != 0].sum() // self._limit) + 1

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
            rows, buckets, _, _ = self._buckets(sample)
            self._heavy.append(heavy := _heavier_than(self._limit, buckets, weights[rows]))
            positions = ints(sample, "row")[rows]
            heads = [positions[buckets == crowd].min() for crowd in heavy[:MOST_CROWDS]]
            self._heads.append(np.array(heads + [-1] * (len(heavy) + 1 - len(heads))))
        rows, buckets, _, _ = self._buckets(sample)
        #: The buckets that have a task to themselves.
        self._alone = _heavier_than(self._limit / LIGHT_BUCKETS_A_TASK, buckets, weights[rows])
        light_bytes = weights[rows[~np.isin(buckets, self._alone)]].sum()
        self.tasks = len(self._alone) + int(2 * light_bytes // self._limit) + 1

    def _fit_centres(self, vectors: Vectors, keys: Hashes, weights: Ids) -> None:
        workers, usual = self._workers, self._limit / CELLS_A_TASK
        key_ids = np.unique(keys, return_inverse=True)[1]
        count = math.ceil(USUAL_CELLS_A_ROW * np.bincount(key_ids, weights).max() / usual)
        self._centres = fit_centres(vectors, count, workers, ROUNDS)
        for _ in range(REFITS):
            rows, cells, _ = self._cells(vectors)
            buckets = mixed(keys[rows], cells)
            is_heavy = np.isin(buckets, _heavier_than(0.8 * self._limit, buckets, weights[rows]))
            if not len(heavy := np.unique(cells[is_heavy])):
                break
            parts = [self._centres[np.setdiff1d(np.arange(len(self._centres)), heavy)]]
            for cell in heavy:
                members = rows[is_heavy & (cells == cell)]
                count = math.ceil(np.bincount(key_ids[members], weights[members]).max() / usual)
                parts.append(fit_centres(vectors[members], count, workers, ROUNDS))
            self._centres = Vectors.joined(parts)

    def _cells(self, vectors: Vectors) -> tuple[Ids, Ids, Ids]:
        """Pairs of a vector's place and a cell, and the kind of record that it is there."""
        cosines, cells = self._centres.nearest(vectors, CELLS_A_ROW, self._workers)
        gaps, ranks = cosines[:, :1] - cosines, np.arange(CELLS_A_ROW)
        is_crowd = cosines[:, :1] >= CROWD_COSINE
        is_near = np.where(is_crowd, (gaps <= CROWD_MARGIN) & (ranks < 2), gaps <= MARGIN)
        visits = (gaps <= VISIT_MARGIN) & (ranks < VISITED_A_ROW)
        kinds = np.select([is_crowd | (ranks == 0), visits], [DISTINCT, VISITOR], GUEST)
        return np.nonzero(is_near)[0], cells[is_near], kinds[is_near]

    def _buckets(self, facts: pa.Table) -> tuple[Ids, Hashes, Ids, Mask]:
        """Pairs of a row's place and a bucket, its kind there, and if it is of a crowd's first."""
        keys = mixed(ints(facts, "key_hash"))
        is_split = places_in(self._heavy[0], keys) >= 0
        rows, buckets = np.flatnonzero(~is_split), keys[~is_split]
        kinds = np.full(len(rows), DISTINCT)
        if len(split := np.flatnonzero(is_split)):
            places, cells, more_kinds = self._cells(records.unpacked(facts["vector"])[0][split])
            rows, kinds = np.append(rows, split[places]), np.append(kinds, more_kinds)
            buckets = np.append(buckets, mixed(keys[split[places]], cells))
        is_head = np.zeros(len(rows), bool)
        for heavy, heads, name in zip(self._heavy[1:], self._heads, _SPLITTING_KEYS, strict=False):
            is_split = (crowds := places_in(heavy, buckets)) >= 0
            is_head |= ints(facts, "row")[rows] <= heads[crowds]
            buckets[is_split] = mixed(buckets[is_split], ints(facts, name)[rows[is_split]])
        return rows, buckets, kinds, is_head

    def tasks_of(self, job: Job, table: pa.Table) -> tuple[Ids, Ids, Ids]:
        """Distinct pairs of a row's place and a task, and its kind there unless it is pinned.

        Precondition: the table has a row.
        """
        if self.tasks == 1:
            return np.arange(len(table)), np.zeros(len(table), np.int64), ints(table, "kind")
        rows, buckets, kinds, is_head = self._buckets(_facts(job, table))
        tasks = places_in(self._alone, buckets)
        shared = len(self._alone) + records.part_of(buckets, self.tasks - len(self._alone))
        own = rows * self.tasks + np.where(tasks < 0, shared, tasks)
        to_all = (rows[is_head, None] * self.tasks + np.arange(self.tasks)).ravel()
        pairs = np.sort(np.append(own << 2 | kinds, to_all << 2 | GUEST))
        pairs = pairs[np.diff(pairs >> 2, prepend=-1) != 0]
        return *np.divmod(pairs >> 2, self.tasks), pairs & 3

    def wordings_of(self, job: Job, table: pa.Table) -> tuple[Ids, Hashes]:
        """Pairs of a row's place and a wording, where buckets may part two rows that share it.

        A row's numbers count as one. The rows of a crowded wording are left to the buckets.
        """
        wordings = _wordings(job, table, records.columns_of(job, table))
        is_split = is_among(mixed(_key_hashes(table)), self._heavy[0])
        is_wanted = is_split[:, None] & ~is_among(wordings, self._crowded_wordings)
        is_wanted &= wordings != 0
        return np.nonzero(is_wanted)[0], wordings[is_wanted]


def _heavier_than(limit: float, buckets: Hashes, weights: Ids) -> Hashes:
    distinct, places = np.unique(buckets, return_inverse=True)
    return distinct[np.bincount(places, weights) > limit]


def _sample(job: Job, bytes_a_sample: float, table: pa.Table) -> Iterator[pa.Table]:
    """A row's chance goes by its weight, so that a few long ones are not overlooked."""
    chances = records.weights(job, table) / bytes_a_sample
    if len(chosen := table.filter(samples.are_drawn(job, table, chances))):
        yield _facts(job, chosen)


def _key_hashes(table: pa.Table) -> Hashes:
    return _core.text_hashes(as_batch(table["key"]))


def _wordings(job: Job, table: pa.Table, columns: list[Column]) -> Hashes:
    """For each row, its two wordings and its numbers, mixed with its key. 0 is none."""
    if job.threshold is not None:
        return np.zeros((len(table), len(_WORDINGS)), np.uint64)
    numbers = np.sum([_core.number_keys(column.texts) for column in columns], axis=0)
    keys = np.column_stack([Wordings.of_rows(job.run(), columns).keys, numbers])
    return mixed(keys, _key_hashes(table)[:, None]) * (keys != 0)


def _facts(job: Job, table: pa.Table) -> pa.Table:
    """All that decides a row's buckets."""
    columns = records.columns_of(job, table)
    shared = job.phrases or [np.zeros(0, np.uint64)] * job.columns
    parts = [
        (column, OwnTexts.of(column, phrases, job.workers) if len(phrases) else None)
        for column, phrases in zip(columns, shared, strict=True)
    ]
    vectors = blended(job.run(), parts)[0]
    words = vectors.values.view(np.uint64)
    hashes = {
        "key_hash": _key_hashes(table),
        "numbers": mixed(*(_core.number_keys(column.texts) for column in columns)),
        "vector_hash": (words * mixed(np.arange(words.shape[1]))).sum(axis=1),
        "hash": records.row_hashes(job, table),
    } | dict(zip(_WORDINGS, _wordings(job, table, columns).T, strict=True))
    signed = {name: values.view(np.int64) for name, values in hashes.items()}
    vector = records.packed(vectors, columns[0].statuses)
    return shaped(_FACTS, table, weight=records.weights(job, table), vector=vector, **signed)
