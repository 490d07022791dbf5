"""Matches queries and rows one to one, which makes a search a fuzzy join."""

from collections.abc import Callable

import numpy as np

from fastsim._search.arrays import Ids, Scores
from fastsim._search.rows import DistinctRows

FIRST_MATCHES = 10
MOST_MATCHES_HELD = 1 << 22


def one_to_one(
    queries: DistinctRows,
    corpus: DistinctRows,
    top_k: Callable[[DistinctRows, DistinctRows, int], tuple[Ids, Scores]],
) -> tuple[Ids, Scores]:
    """For each query, a row that no other query gets and their score; or -1 and NaN.

    Pairs are taken best first. A query whose best matches all went to others searches again, among
    the rows that are left.
    """
    partners = np.full(len(queries.ids), -1)
    scores = np.full(len(queries.ids), np.nan, np.float32)
    asked, k = np.arange(len(queries.ids)), FIRST_MATCHES
    while len(queries) and len(corpus):
        found, found_scores = top_k(queries, corpus, k)
        places, ranks = np.nonzero(found >= 0)
        order = np.argsort(-found_scores[places, ranks], kind="stable")
        places, ranks = places[order], ranks[order]
        candidates = asked[places], found[places, ranks], found_scores[places, ranks]
        is_taken = np.zeros(len(corpus.ids), bool)
        for query, row, score in zip(*(column.tolist() for column in candidates), strict=True):
            if partners[query] < 0 and not is_taken[row]:
                partners[query], scores[query], is_taken[row] = row, score, True
        again = np.flatnonzero((partners[asked] < 0) & (found[:, -1] >= 0))
        if not len(again):
            break
        asked, queries, corpus = asked[again], queries.take(again), corpus.without(is_taken)
        k = max(min(4 * k, MOST_MATCHES_HELD // len(again)), FIRST_MATCHES)
    return partners, scores
