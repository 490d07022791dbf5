"""Blocking: the few pairs of records that are worth comparing."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from fastsim._linking.arrays import Floats, Ids
from fastsim._linking.records import Records
from fastsim._native import _core

NEIGHBOURS = 10
# How many entries of the inverted index one record may visit.
BUDGET = 10_000
_CROWD_FROM = 3


class Candidates(NamedTuple):
    """Pairs of records with i < j, in order.

    `crowds` is the cosine that the two records' less close neighbours have with them.
    """

    i: Ids
    j: Ids
    cosines: Floats
    crowds: Floats


def pair_keys(records: Records, i: Ids, j: Ids) -> Ids:
    return np.minimum(i, j) * len(records) + np.maximum(i, j)


def find_candidates(records: Records, wanted: Ids, workers: int) -> Candidates:
    """Each record with its nearest on the other side, and the pairs whose keys are `wanted`."""
    grams = records.gram_vectors()
    found = _neighbours(records, sparse.hstack([records.word_vectors(), grams], "csr"), workers)
    asked, rank = np.nonzero((found >= 0) & (found != np.arange(len(found))[:, None]))
    keys = np.concatenate([pair_keys(records, asked, found[asked, rank]), wanted])
    keys, places = np.unique(keys, return_inverse=True)
    i, j = np.divmod(keys, len(records))
    cosines = _core.dot_rows(grams, i, j, workers)
    nearest = np.zeros(found.shape, np.float32)
    nearest[asked, rank] = cosines[places[: len(asked)]]
    crowds = np.sort(nearest)[:, ::-1][:, _CROWD_FROM:NEIGHBOURS].mean(axis=1)
    return Candidates(i, j, cosines, (crowds[i] + crowds[j]) / 2)


def _neighbours(records: Records, vectors: sparse.csr_matrix, workers: int) -> Ids:
    if records.is_one_table:
        return _core.block_rows(vectors, vectors, NEIGHBOURS + 1, BUDGET, workers).astype(np.int64)
    left, right = vectors[: records.split], vectors[records.split :]
    del vectors
    ahead = _core.block_rows(left, right, NEIGHBOURS, BUDGET, workers)
    back = _core.block_rows(right, left, NEIGHBOURS, BUDGET, workers)
    return np.concatenate([np.where(ahead < 0, -1, ahead + records.split), back]).astype(np.int64)
