"""A short way to the best matches of one query in a large `Index`.

It scores the pairs that `ranking.py` would. That works on tables of queries, which for a single
one takes as long as the scoring.
"""

import numpy as np

from fastsim._native import _core
from fastsim._native._core import TextBatch
from fastsim._search.arrays import Ids, Scores, ranges
from fastsim._search.candidates import DOCUMENT_BYTES
from fastsim._search.columns import READ, Column
from fastsim._search.ranking import CROWD_COSINE, list_lengths
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun

# Fewer vectors stay in cache, and "auto" may score all that the ceiling allows.
FEWEST_ROWS = 10_000


def best_for_one(
    run: SearchRun, query: TextBatch, corpus: DistinctRows, k: int, cutoff: float
) -> tuple[Ids, Scores] | None:
    """As `Ranking.best` by the index method; None for a case that only that can handle."""
    column, model = corpus.columns[0], run.model
    first, depth = list_lengths(k, has_ceiling=True, are_documents=False)
    is_large = len(column) >= max(FEWEST_ROWS, 8 * depth)
    if not is_large or column.mean_size >= DOCUMENT_BYTES or not run.has_ceiling:
        return None
    values, scales, statuses = model._text_vectors(query, 1, "nan")
    if statuses[0] != READ:
        return None
    vectors = column.vectors.values, column.vectors.scales, *_coarse_vectors(column)
    cosines, ids = _core.coarse_nearest(values[0], scales[0], *vectors, run.radius(cutoff), depth)
    if len(ids) == depth and cosines[-1] >= CROWD_COSINE:
        return None

    def score(some: Ids, least: float) -> Scores:
        pairs = query.take(np.zeros(len(some), np.int64)), column.texts.take(some)
        scores: Scores = model._engine.paired(*pairs, run.workers, True, least)
        return scores

    scores = score(ids[:first], cutoff)
    if len(ids) > first:
        floor = max(float(np.sort(scores)[-k]), cutoff)
        count = np.count_nonzero(cosines >= run.radius(floor))
        scores = np.concatenate([scores, score(ids[first:count], floor)])
    # Ids rise with their first rows, so the best k rows are among the copies of the best k ids.
    best = np.lexsort((ids[: len(scores)], -scores))[:k]
    best = best[scores[best] >= cutoff]
    return _as_rows(corpus, ids[best], scores[best], k)


def _as_rows(corpus: DistinctRows, ids: Ids, scores: Scores, k: int) -> tuple[Ids, Scores]:
    rows = corpus.first_rows[ids]
    if len(corpus.rows) > len(corpus):
        copies = np.minimum(corpus.copies[ids], k)
        rows, scores = corpus.rows[ranges(corpus.starts[ids], copies)], scores.repeat(copies)
        order = np.lexsort((rows, -scores))[:k]
        rows, scores = rows[order], scores[order]
    found = np.full((1, k), -1, np.int64), np.full((1, k), np.nan, np.float32)
    found[0][0, : len(rows)], found[1][0, : len(rows)] = rows, scores
    return found


def _coarse_vectors(column: Column) -> tuple[np.ndarray, np.ndarray]:
    if _coarse_vectors not in column.cache:
        vectors = column.vectors
        column.cache[_coarse_vectors] = _core.make_coarse(vectors.values, vectors.scales)
    known: tuple[np.ndarray, np.ndarray] = column.cache[_coarse_vectors]
    return known
