"""The best matches of each query."""

import numpy as np

from fastsim._search.arrays import Ids, Scores, blocks, ranges
from fastsim._search.matching import PAIRS_AT_ONCE, TILE_COLUMNS, TILE_ROWS
from fastsim._search.nearby import DOCUMENT_BYTES, WIDENING
from fastsim._search.neighbours import Neighbours, Scan, all_of
from fastsim._search.planning import SearchPlan
from fastsim._search.ranks import INDEX_MASK, NO_MATCH, as_table, best_of, pack, unpack
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun

RANKS_AT_ONCE = 1 << 21
# Among texts this close, as templated ones are, the vectors say little of which is best.
CROWD_COSINE = 0.7
WIDENED_UNTIL = 1000


def candidate_count(k: int, queries: DistinctRows, corpus: DistinctRows) -> int:
    return 20 + 3 * k if _are_documents(queries, corpus) else 100 + 10 * k


def _are_documents(*sides: DistinctRows) -> bool:
    """Two documents are dear to score, and their order mostly follows their vectors. They always
    seem to be in a crowd, since long texts on one subject have close vectors."""
    return all(len(rows) and rows.columns[0].sizes.mean() >= DOCUMENT_BYTES for rows in sides)


class Ranking:
    """The `k` best that score `cutoff` or more. Precondition: both sides have one column."""

    def __init__(
        self, run: SearchRun, queries: DistinctRows, corpus: DistinctRows, k: int, cutoff: float
    ) -> None:
        self.run, self.queries, self.corpus, self.k, self.cutoff = run, queries, corpus, k, cutoff
        self.left, self.right = queries.columns[0], corpus.columns[0]
        self.count = min(candidate_count(k, queries, corpus), len(corpus))
        self.widened_until = 0 if _are_documents(queries, corpus) else WIDENED_UNTIL

    def best_matches(self, plan: SearchPlan) -> tuple[Ids, Scores]:
        """Rows of the corpus and their scores, for each row of the queries."""
        ranks = np.full((len(self.queries), self.k), NO_MATCH)
        width = min(self.k, len(self.corpus.rows))
        at_once = min(TILE_ROWS, RANKS_AT_ONCE // (self.count + 1))
        if not plan.is_exact:
            neighbours = all_of(self.right.vectors, self.run.workers, is_inverted=plan.is_inverted)
            twins = self.corpus.find(self.queries)
        for ids in self.run.steps(len(self.queries) if width else 0, at_once):
            if plan.is_exact:
                best = self._rank_all(ids)
            else:
                best = self._rank_nearest(ids, neighbours, self.count, twins)
            for part in blocks(len(ids), RANKS_AT_ONCE // min(self.k**2, len(self.corpus.rows))):
                ranks[ids[part], :width] = self._rank_rows(best[part], width)
        return unpack(self.queries.spread(ranks, NO_MATCH))

    def _rank_all(self, ids: Ids) -> Ids:
        """Scores only the pairs whose ceiling reaches the query's k-th best score so far."""
        run, queries = self.run, self.left.vectors[ids]
        floors = np.full(len(ids), self.cutoff, np.float32)
        if run.has_ceiling and len(self.corpus) > max(TILE_COLUMNS, self.count):
            scan = Scan(self.right.vectors, run.workers, is_full=True)
            floors = self._raised(floors, self._rank_nearest(ids, scan, self.count))
        ranks = np.empty((len(ids), 0), np.int64)
        size = max(TILE_COLUMNS * TILE_ROWS // len(ids) // WIDENING, TILE_COLUMNS, self.k)
        for start in range(0, len(self.corpus), size):
            tile = self.right.vectors[start : start + size]
            i, j = tile.within(queries, run.model._radii(floors), run.workers)
            j += start
            scores = run.score(self.left.texts, ids[i], self.right.texts, j, float(floors.min()))
            counts = scores >= floors[i]
            found = as_table(
                pack(scores[counts], j[counts]), np.bincount(i[counts], minlength=len(ids))
            )
            ranks = best_of(np.hstack([ranks, found]), self.k)
            floors = self._raised(floors, ranks)
        return ranks

    def _raised(self, floors: Scores, ranks: Ids) -> Scores:
        """Each query's k-th best score, where it has that many."""
        if ranks.shape[1] < self.k:
            return floors
        return np.fmax(floors, unpack(ranks.max(axis=1))[1])

    def _rank_nearest(
        self, ids: Ids, neighbours: Neighbours, count: int, twins: Ids | None = None
    ) -> Ids:
        """With `twins`, the id of each query's equal, it also looks further in a crowd."""
        least = np.full(len(ids), self.run.radius(self.cutoff), np.float32)
        cosines, found = neighbours.nearest(self.left.vectors[ids], count, least)
        if twins is not None:
            lacks_twin = (twins[ids] >= 0) & (found != twins[ids, None]).all(axis=1)
            found[lacks_twin, -1] = twins[ids[lacks_twin]]
        is_found, scores = found >= 0, np.full(found.shape, np.nan, np.float32)
        i, j = ids[np.nonzero(is_found)[0]], found[is_found]
        scores[is_found] = self.run.score(self.left.texts, i, self.right.texts, j, self.cutoff)
        ranks = best_of(np.where(scores >= self.cutoff, pack(scores, found), NO_MATCH), self.k)
        if twins is not None and count < min(self.widened_until, len(self.corpus)):
            wider = min(count * WIDENING, len(self.corpus))
            crowded = np.flatnonzero(cosines[:, -1] >= CROWD_COSINE)
            for part in blocks(crowded, PAIRS_AT_ONCE // wider):
                ranks[part] = self._rank_nearest(ids[part], neighbours, wider, twins)
        return ranks

    def _rank_rows(self, ranks: Ids, width: int) -> Ids:
        """From the ranks of distinct texts to those of the best `width` rows, in order."""
        corpus, is_match = self.corpus, ranks != NO_MATCH
        ids = np.where(is_match, ranks & INDEX_MASK, 0)
        copies = np.minimum(corpus.copies[ids], width) * is_match
        rows = corpus.rows[ranges(corpus.starts[ids].ravel(), copies.ravel())]
        table = as_table(np.repeat(ranks - ids, copies.ravel()) + rows, copies.sum(axis=1), width)
        return np.sort(best_of(table, width), axis=1)
