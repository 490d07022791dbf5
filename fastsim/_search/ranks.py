"""A match as one int64 *rank*, smaller for a better score and then for a smaller index."""

import numpy as np

from fastsim._search.arrays import Ids, Scores

NO_MATCH = np.iinfo(np.int64).max
INDEX_MASK = (1 << 32) - 1


def pack(scores: Scores, indices: Ids) -> Ids:
    # The bits of floats from +0 up rise with their values.
    return (-np.abs(scores).view(np.int32).astype(np.int64) << 32) + indices


def unpack(ranks: Ids) -> tuple[Ids, Scores]:
    """-1 and NaN for NO_MATCH."""
    indices, scores = ranks & INDEX_MASK, (-(ranks >> 32)).astype(np.int32).view(np.float32)
    indices[ranks == NO_MATCH], scores[ranks == NO_MATCH] = -1, np.nan
    return indices, scores


def best_of(ranks: Ids, k: int) -> Ids:
    """The `k` best of each row, in no order."""
    return np.partition(ranks, k - 1, axis=1)[:, :k] if ranks.shape[1] > k else ranks


def as_table(ranks: Ids, counts: Ids, least_width: int = 0) -> Ids:
    """Row i holds the next `counts[i]` ranks, and then NO_MATCH."""
    table = np.full((len(counts), max(counts.max(), least_width)), NO_MATCH)
    table[np.arange(table.shape[1]) < counts[:, None]] = ranks
    return table
