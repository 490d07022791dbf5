"""Matches queries and rows one to one, which makes a search a fuzzy join."""

import numpy as np

from fastsim._search.arrays import Ids, Matches, Scores, joined_matches, ranges
from fastsim._search.ranking import Ranking
from fastsim._search.rows import DistinctRows

FIRST_MATCHES, MOST_MATCHES_HELD = 10, 1 << 22
# So many queries that want the same row, with vectors this close, are a crowd.
CROWD_FROM, CROWD_COSINE, ROWS_OFFERED = 100, 0.95, 32


def one_to_one(ranking: Ranking, queries: DistinctRows, corpus: DistinctRows) -> tuple[Ids, Scores]:
    """For each query, a row that no other query gets and their score; or -1 and NaN.

    Pairs are taken best first. A query whose best matches all went to others searches again, among
    the rows that are left.
    """
    partners = np.full(len(queries.ids), -1)
    scores = np.full(len(queries.ids), np.nan, np.float32)
    is_taken = np.zeros(len(corpus.ids), bool)

    def take_best_first(offers: Matches) -> int:
        order, taken = np.argsort(-offers[2], kind="stable"), 0
        for query, row, score in zip(*(column[order].tolist() for column in offers), strict=True):
            if partners[query] < 0 and not is_taken[row]:
                partners[query], scores[query], is_taken[row], taken = row, score, True, taken + 1
        return taken

    asked, k = np.arange(len(queries.ids)), FIRST_MATCHES
    while len(asked) and len(corpus):
        found, found_scores = ranking.best(queries.take(asked), corpus, k)
        take_best_first(
            (asked[np.nonzero(found >= 0)[0]], found[found >= 0], found_scores[found >= 0])
        )
        again = (partners[asked] < 0) & (found[:, -1] >= 0)
        asked, corpus = asked[again], corpus.without(is_taken)
        if ranking.method != "exact":
            crowds = _crowds(queries, asked, found[again, 0])
            # Each round mostly serves a good share of a crowd.
            while take_best_first(
                joined_matches(_spread(ranking, queries, c, corpus) for c in crowds)
            ):
                corpus, crowds = corpus.without(is_taken), [c[partners[c] < 0] for c in crowds]
                crowds = [crowd for crowd in crowds if len(crowd) >= CROWD_FROM]
            asked = asked[partners[asked] < 0]
        k = max(min(4 * k, MOST_MATCHES_HELD // max(len(asked), 1)), FIRST_MATCHES)
    return partners, scores


def _crowds(queries: DistinctRows, asked: Ids, wanted: Ids) -> list[Ids]:
    """A crowd's queries want the same few rows, so searching again would serve only a few."""
    vectors, ids = queries.columns[0].vectors, queries.ids[asked]
    crowds, is_free = [], np.ones(len(asked), bool)
    for row in np.flatnonzero(np.bincount(wanted) >= CROWD_FROM // FIRST_MATCHES):
        first = np.argmax(wanted == row)
        if is_free[first]:
            is_member = is_free & (vectors.cosines(ids[[first]], vectors, ids) >= CROWD_COSINE)
            is_free &= ~is_member
            crowds.append(asked[is_member])
    return [crowd for crowd in crowds if len(crowd) >= CROWD_FROM]


def _spread(ranking: Ranking, queries: DistinctRows, crowd: Ids, corpus: DistinctRows) -> Matches:
    """Offers each query of a crowd other rows, among as many as it needs of those nearest to it."""
    left, right, run = queries.columns[0], corpus.columns[0], ranking.run
    ids = right.vectors.nearest(left.vectors[queries.ids[crowd[:1]]], len(crowd), 1)[1][0]
    ids = ids[ids >= 0]
    rows = corpus.rows[ranges(corpus.starts[ids], corpus.copies[ids])][: len(crowd)]
    places = np.arange(len(crowd))[:, None] + np.arange(min(ROWS_OFFERED, len(rows)))
    i, j = np.repeat(crowd, places.shape[1]), rows[places.ravel() % max(len(rows), 1)]
    scores = run.score(left.texts, queries.ids[i], right.texts, corpus.ids[j], ranking.cutoff)
    counts = scores >= ranking.cutoff
    return i[counts], j[counts], scores[counts]
