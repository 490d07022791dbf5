"""The best matches of each query.

A match is held as one int64 *rank*, smaller for a better score and then for a smaller index.
"""

import numpy as np

from fastsim._search.corpus import Corpus, Ids, Scores, blocks, ranges
from fastsim._search.matching import (
    PAIRS_AT_ONCE,
    QUERIES_A_STEP,
    TILE_COLUMNS,
    TILE_ROWS,
    WIDENING,
    Job,
    neighbour_matches,
    score_neighbours,
)
from fastsim._search.neighbours import Neighbours, are_within

NO_MATCH = np.iinfo(np.int64).max
INDEX_MASK = (1 << 32) - 1
RANKS_AT_ONCE = 1 << 21
# Among texts this close, as templated ones are, the vectors say little of which is best.
CROWD_COSINE = 0.7
WIDENED_UNTIL = 1000


def candidate_count(k: int) -> int:
    return 100 + 10 * k


def best_matches(
    job: Job, queries: Corpus, corpus: Corpus, neighbours: Neighbours | None, k: int
) -> tuple[Ids, Scores]:
    """Rows of the corpus and their scores, for each row of the queries."""
    indices = np.full((len(queries), k), -1, np.int64)
    scores = np.full((len(queries), k), np.nan, np.float32)
    width = min(k, len(corpus.rows))
    count = min(candidate_count(k), len(corpus))
    at_once = min(
        TILE_ROWS, (RANKS_AT_ONCE if neighbours is None else PAIRS_AT_ONCE) // (count + 1)
    )
    for ids in job.steps(len(queries) if width else 0, at_once):
        if neighbours is None:
            ranks = _rank_all(job, queries, ids, corpus, k)
        else:
            ranks = _rank_nearest(job, queries, ids, corpus, neighbours, count, k)
        for part in blocks(len(ids), RANKS_AT_ONCE // min(k * k, len(corpus.rows))):
            best = _rank_rows(ranks[part], corpus, width)
            indices[ids[part], :width], scores[ids[part], :width] = _unpack(best)
    return queries.spread(indices, -1), queries.spread(scores, np.nan)


def one_match_each(
    job: Job, queries: Corpus, corpus: Corpus, neighbours: Neighbours | None, threshold: float
) -> Ids:
    """For each row of the queries, the best row found that reaches the threshold, or -1."""
    if neighbours is None:
        rows, scores = best_matches(job, queries, corpus, None, 1)
        return np.where(scores >= threshold, rows, -1)[:, 0]

    def score(i: Ids, j: Ids) -> Scores:
        return job.score(queries.texts, i, corpus.texts, j)

    vectors, matches = job.embed(queries.texts), corpus.find(queries.texts)
    ranks = np.full(len(queries), NO_MATCH)
    for ids in job.steps(len(queries), QUERIES_A_STEP):
        open_ids = ids[matches[ids] < 0]
        for i, j, scores in neighbour_matches(
            job, neighbours, vectors, open_ids, score, threshold, one_is_enough=True
        ):
            np.minimum.at(ranks, i, _pack(scores, j))
    matches = np.where(ranks == NO_MATCH, matches, ranks & INDEX_MASK)
    return queries.spread(np.where(matches < 0, -1, corpus.first_rows[matches]), -1)


def _rank_all(job: Job, queries: Corpus, ids: Ids, corpus: Corpus, k: int) -> Ids:
    ranks = np.empty((len(ids), 0), np.int64)
    for part in blocks(len(corpus), max(TILE_COLUMNS, k)):
        scores = job.cross(queries.texts, ids, corpus.texts, part)
        ranks = _best(np.hstack([ranks, _pack(scores, part)]), k)
    return ranks


def _rank_nearest(
    job: Job, queries: Corpus, ids: Ids, corpus: Corpus, neighbours: Neighbours, count: int, k: int
) -> Ids:
    texts = queries.texts.take(ids)
    distances, found = neighbours.nearest(job.embed(texts), count, job.workers)
    twins = corpus.find(texts)
    lacks_twin = (twins >= 0) & (found != twins[:, None]).all(axis=1)
    found[lacks_twin, -1] = twins[lacks_twin]
    scores = score_neighbours(lambda i, j: job.score(queries.texts, i, corpus.texts, j), ids, found)
    ranks = _best(_pack(scores, found), k)
    if count < min(WIDENED_UNTIL, len(corpus)):
        wider = min(count * WIDENING, len(corpus))
        crowded = np.flatnonzero(are_within(distances[:, -1], CROWD_COSINE))
        for part in blocks(crowded, PAIRS_AT_ONCE // wider):
            ranks[part] = _rank_nearest(job, queries, ids[part], corpus, neighbours, wider, k)
    return ranks


def _rank_rows(ranks: Ids, corpus: Corpus, width: int) -> Ids:
    """From the ranks of distinct texts to those of the best `width` rows, in order."""
    ids = ranks & INDEX_MASK
    copies = np.minimum(corpus.copies[ids], width)
    totals = copies.sum(axis=1)
    rows = corpus.rows[ranges(corpus.starts[ids].ravel(), copies.ravel())]
    table = np.full((len(ranks), totals.max()), NO_MATCH)
    is_filled = np.arange(table.shape[1]) < totals[:, None]
    table[is_filled] = np.repeat(ranks - ids, copies.ravel()) + rows
    return np.sort(_best(table, width), axis=1)


def _best(ranks: Ids, k: int) -> Ids:
    return np.partition(ranks, k - 1, axis=1)[:, :k] if ranks.shape[1] > k else ranks


def _pack(scores: Scores, indices: Ids) -> Ids:
    # The bits of floats from +0 up rise with their values.
    return (-np.abs(scores).view(np.int32).astype(np.int64) << 32) + indices


def _unpack(ranks: Ids) -> tuple[Ids, Scores]:
    return ranks & INDEX_MASK, (-(ranks >> 32)).astype(np.int32).view(np.float32)
