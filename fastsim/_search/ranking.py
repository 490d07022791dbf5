"""The best matches of each query.

A match is held as one int64 *rank*, smaller for a better score and then for a smaller position.
"""

import numpy as np

from fastsim._search import candidates
from fastsim._search.arrays import Ids, Scores, blocks, ranges
from fastsim._search.candidates import DOT_COST, PAIRS_AT_ONCE, TILE_COLUMNS, TILE_ROWS, Method
from fastsim._search.neighbours import Neighbours, cost_in_dots
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun

NO_MATCH, POSITION_MASK = np.iinfo(np.int64).max, (1 << 32) - 1
RANKS_AT_ONCE = 1 << 21
# Among texts this close, as templated ones are, the vectors say little of which is best. So more
# are scored, unless they are so close that all of them have the query's own words.
CROWD_COSINE, COPY_COSINE, WIDENING, WIDENED_UNTIL = 0.7, 0.99, 4, 1000
# So many queries are tried, to see how many pairs the ceiling spares the exact method.
TRIED_QUERIES = 16
# An Index is there to answer each query quickly.
ALWAYS_EXACT_A_QUERY = 2000


class Ranking:
    """Finds matches that score `cutoff` or more. Precondition: both sides have one column."""

    def __init__(self, run: SearchRun, method: Method, cutoff: float, *, is_index: bool) -> None:
        self.run, self.method, self.cutoff, self._is_index = run, method, cutoff, is_index
        #: "index" once any call has used that method.
        self.method_used = "exact"

    def best(self, queries: DistinctRows, corpus: DistinctRows, k: int) -> tuple[Ids, Scores]:
        """The `k` best rows of the corpus and their scores, for each row of the queries."""
        ranks, width = np.full((len(queries), k), NO_MATCH), min(k, len(corpus.rows))
        if len(queries) and width:
            self._left, self._right, self._k = queries.columns[0], corpus.columns[0], k
            sizes = self._left.mean_size, self._right.mean_size
            # Documents are dear to score, and their order mostly follows their vectors.
            self._are_documents = min(sizes) >= candidates.DOCUMENT_BYTES
            self._count = min(20 + 3 * k if self._are_documents else 100 + 10 * k, len(corpus))
            is_exact = self._is_exact(float(candidates.scoring_cost(*sizes)))
            at_once = RANKS_AT_ONCE // self._count
            if not is_exact:
                self.method_used, twins = "index", corpus.find(queries)
                near = Neighbours(self._right.vectors, len(queries), self._count, self.run.workers)
            for ids in self.run.steps(
                np.arange(len(queries)), min(at_once, TILE_ROWS if is_exact else 2048)
            ):
                best = self._all(ids) if is_exact else self._nearest(ids, near, self._count, twins)
                for part in blocks(len(ids), RANKS_AT_ONCE // min(k**2, len(corpus.rows))):
                    ranks[ids[part], :width] = _ranks_of_rows(corpus, best[part], width)
        return _unpack(queries.spread(ranks, NO_MATCH))

    def _is_exact(self, cost: float) -> bool:
        """`cost` is that of scoring a pair."""
        queries, rows, count = len(self._left), len(self._right), self._count
        if self.method != "auto" or rows == count:
            return self.method == "exact" or rows == count
        always = candidates.always_exact(self.run.has_ceiling)
        always = min(always, queries * ALWAYS_EXACT_A_QUERY) if self._is_index else always
        exact = queries * rows * cost
        if (
            exact > always
            and self.run.has_ceiling
            and (queries > TRIED_QUERIES or not self._is_index)
        ):
            tried = np.unique(np.linspace(0, queries - 1, TRIED_QUERIES).astype(np.int64))
            radii = self.run.model._radii(self._floors(tried))
            allowed = len(self._right.vectors.within(self._left.vectors[tried], radii, 1)[0])
            exact = queries * ((count + allowed / len(tried)) * cost + 2 * rows * DOT_COST)
        near = queries * count * cost + cost_in_dots(queries, rows, count)[0] * DOT_COST
        return exact <= max(always, candidates.WORTH_OF_EXACT * near)

    def _floors(self, ids: Ids) -> Scores:
        """What each query's k-th best score is at least."""
        floors = np.full(len(ids), self.cutoff, np.float32)
        if not self.run.has_ceiling or len(self._right) <= 3 * self._count:
            return floors
        scan = Neighbours(self._right.vectors, 0, self._count, self.run.workers)
        return self._raised(floors, self._nearest(ids, scan, self._count))

    def _raised(self, floors: Scores, ranks: Ids) -> Scores:
        has_k = ranks.shape[1] == self._k
        return np.fmax(floors, _unpack(ranks.max(axis=1))[1]) if has_k else floors

    def _all(self, ids: Ids) -> Ids:
        """Scores only the pairs whose ceiling reaches the query's k-th best score so far."""
        run, queries, floors = self.run, self._left.vectors[ids], self._floors(ids)
        ranks = np.empty((len(ids), 0), np.int64)
        size = max(TILE_COLUMNS * TILE_ROWS // len(ids) // 4, TILE_COLUMNS, self._k)
        for start in range(0, len(self._right), size):
            tile = self._right.vectors[start : start + size]
            i, j = tile.within(queries, run.model._radii(floors), run.workers)
            j += start
            scores = run.score(self._left.texts, ids[i], self._right.texts, j, float(floors.min()))
            counts = scores >= floors[i]
            found = _as_table(
                _pack(scores[counts], j[counts]), np.bincount(i[counts], None, len(ids))
            )
            ranks = _best_of(np.hstack([ranks, found]), self._k)
            floors = self._raised(floors, ranks)
        return ranks

    def _nearest(self, ids: Ids, near: Neighbours, count: int, twins: Ids | None = None) -> Ids:
        """With `twins`, the id of each query's equal, it also looks further in a crowd."""
        least = np.full(len(ids), self.run.radius(self.cutoff), np.float32)
        cosines, found = near.nearest(self._left.vectors[ids], count, least)
        if twins is not None:
            lacks_twin = (twins[ids] >= 0) & (found != twins[ids, None]).all(axis=1)
            found[lacks_twin, -1] = twins[ids[lacks_twin]]
        is_found, scores = found >= 0, np.full(found.shape, np.nan, np.float32)
        i, j = ids[np.nonzero(is_found)[0]], found[is_found]
        scores[is_found] = self.run.score(self._left.texts, i, self._right.texts, j, self.cutoff)
        ranks = _best_of(np.where(scores >= self.cutoff, _pack(scores, found), NO_MATCH), self._k)
        may_widen = twins is not None and not self._are_documents
        if may_widen and count < min(WIDENED_UNTIL, len(self._right)):
            wider, farthest = min(count * WIDENING, len(self._right)), cosines[:, -1]
            is_crowd = (farthest >= CROWD_COSINE) & (farthest < COPY_COSINE)
            for part in blocks(np.flatnonzero(is_crowd), PAIRS_AT_ONCE // wider):
                ranks[part] = self._nearest(ids[part], near, wider, twins)
        return ranks


def _ranks_of_rows(corpus: DistinctRows, ranks: Ids, width: int) -> Ids:
    """From the ranks of distinct texts to those of the best `width` rows, in order."""
    is_match = ranks != NO_MATCH
    ids = np.where(is_match, ranks & POSITION_MASK, 0)
    copies = np.minimum(corpus.copies[ids], width) * is_match
    rows = corpus.rows[ranges(corpus.starts[ids].ravel(), copies.ravel())]
    table = _as_table(np.repeat(ranks - ids, copies.ravel()) + rows, copies.sum(axis=1), width)
    return np.sort(_best_of(table, width), axis=1)


def _pack(scores: Scores, positions: Ids) -> Ids:
    # The bits of floats from +0 up rise with their values.
    return (-np.abs(scores).view(np.int32).astype(np.int64) << 32) + positions


def _unpack(ranks: Ids) -> tuple[Ids, Scores]:
    """-1 and NaN for NO_MATCH."""
    positions, scores = ranks & POSITION_MASK, (-(ranks >> 32)).astype(np.int32).view(np.float32)
    positions[ranks == NO_MATCH], scores[ranks == NO_MATCH] = -1, np.nan
    return positions, scores


def _best_of(ranks: Ids, k: int) -> Ids:
    """The `k` best of each row, in no order."""
    return np.partition(ranks, k - 1, axis=1)[:, :k] if ranks.shape[1] > k else ranks


def _as_table(ranks: Ids, counts: Ids, least_width: int = 0) -> Ids:
    """Row i holds the next `counts[i]` ranks, and then NO_MATCH."""
    table = np.full((len(counts), max(counts.max(), least_width)), NO_MATCH)
    table[np.arange(table.shape[1]) < counts[:, None]] = ranks
    return table
