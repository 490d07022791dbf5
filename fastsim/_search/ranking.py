"""The best matches of each query.

A match is held as one int64 *rank*, smaller for a better score and then for a smaller position.
"""

import numpy as np

from fastsim._search import candidates
from fastsim._search.arrays import Ids, Mask, Scores, blocks, is_among, ranges
from fastsim._search.candidates import DOT_COST, PAIRS_AT_ONCE, TILE_COLUMNS, TILE_ROWS, Method
from fastsim._search.neighbours import Neighbours, cost_in_dots
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._search.vectors import Cosines

NO_MATCH, POSITION_MASK = np.iinfo(np.int64).max, (1 << 32) - 1
RANKS_AT_ONCE = 1 << 21
# Among texts this close, as templated ones are, the vectors say little of which is best. So more
# are scored, unless they are so close that all of them have the query's own words.
CROWD_COSINE, COPY_COSINE, WIDENING, WIDENED_UNTIL = 0.7, 0.99, 4, 1000
# For so many queries of a block, the pairs that the exact method would add are counted.
COUNTED_QUERIES = 64
# An Index is there to answer each query quickly, and a few with no time for counting.
ALWAYS_EXACT_A_QUERY, FEW_QUERIES = 2000, 16


def list_lengths(k: int, has_ceiling: bool, are_documents: bool) -> tuple[int, int]:
    """How many of a query's nearest are always scored, and how many if the ceiling allows."""
    if are_documents:  # dear to score, and their order mostly follows their vectors
        return 20 + 3 * k, 20 + 3 * k
    return (30 + 3 * k, 150 + 15 * k) if has_ceiling else (100 + 10 * k, 100 + 10 * k)


class Ranking:
    """Finds matches that score `cutoff` or more. Precondition: both sides have one column."""

    def __init__(self, run: SearchRun, method: Method, cutoff: float, *, is_index: bool) -> None:
        self.run, self.method, self.cutoff, self.is_index = run, method, cutoff, is_index
        #: "index" once any call has used that method.
        self.method_used = "exact"

    def best(self, queries: DistinctRows, corpus: DistinctRows, k: int) -> tuple[Ids, Scores]:
        """The `k` best rows of the corpus and their scores, for each row of the queries."""
        ranks, width = np.full((len(queries), k), NO_MATCH), min(k, len(corpus.rows))
        if len(queries) and width:
            job = _Job(self, queries, corpus, min(k, len(corpus)))
            for ids in self.run.steps(np.arange(len(queries)), job.queries_at_once):
                best, is_exact = job.best(ids)
                self.method_used = self.method_used if is_exact else "index"
                for part in blocks(len(ids), RANKS_AT_ONCE // min(k**2, len(corpus.rows))):
                    ranks[ids[part], :width] = _ranks_of_rows(corpus, best[part], width)
        return _unpack(queries.spread(ranks, NO_MATCH))


class _Job:
    """Scores each query's nearest vectors, which is the index method. The exact one goes on to all
    other pairs whose ceiling reaches the query's k-th best score so far."""

    def __init__(self, asked: Ranking, queries: DistinctRows, corpus: DistinctRows, k: int) -> None:
        self._run, self._method, self._cutoff, self._k = asked.run, asked.method, asked.cutoff, k
        self._left, self._right, rows = queries.columns[0], corpus.columns[0], len(corpus)
        sizes, has_ceiling = (self._left.mean_size, self._right.mean_size), self._run.has_ceiling
        self._are_documents = min(sizes) >= candidates.DOCUMENT_BYTES
        first, depth = list_lengths(k, has_ceiling, self._are_documents)
        self._first, self._depth = min(first, rows), min(depth, rows)

        # Costs are for one query.
        self._pair_cost = float(candidates.scoring_cost(*sizes))
        dots = cost_in_dots(len(queries), rows, self._depth)[0]
        self._finding_cost = dots * DOT_COST / len(queries)
        self._cheap = candidates.always_exact(has_ceiling) / len(queries)
        if asked.is_index:
            self._cheap = min(self._cheap, ALWAYS_EXACT_A_QUERY)
        if self._method == "auto":
            least = self._first * self._pair_cost + self._finding_cost
            if self._is_worth_it(rows * self._pair_cost, least):
                self._method = "exact"
            elif not has_ceiling or (asked.is_index and len(queries) <= FEW_QUERIES):
                self._method = "index"

        self._near: Neighbours | None = None
        if rows > self._first and (has_ceiling or self._method != "exact"):
            vectors, self._twins = self._right.vectors, corpus.find(queries)
            self._near = Neighbours(vectors, len(queries), self._depth, self._run.workers)
        # A cell is scanned faster for many queries at once.
        at_once = 4 * TILE_ROWS if self._near and self._near.has_cells else TILE_ROWS
        self.queries_at_once = min(at_once, RANKS_AT_ONCE // self._depth)

    def best(self, ids: Ids) -> tuple[Ids, bool]:
        """The ranks of each query's best texts, in no order, and whether none can be missed."""
        if self._near is None:
            return self._with_the_rest(ids, self._no_ranks(ids), ids[:0]), True
        ranks, scored, farthest = self._nearest(ids, self._depth)
        if self._method != "index":
            # A list from a scan is enough if it ends outside the radius.
            is_open = self._is_inside(farthest, ranks) | self._near.has_cells
            rest = ids[is_open], ranks[is_open], _as_keys(scored[is_open])
            pairs = int(np.count_nonzero(scored >= 0))
            done = pairs * self._pair_cost + len(ids) * self._finding_cost
            crowds = len(self._crowds(ranks, farthest, self._depth))
            index = done + crowds * WIDENING * self._depth * self._pair_cost
            if self._method == "exact" or self._is_worth_it(
                (done + self._cost_of_the_rest(*rest)) / len(ids), index / len(ids)
            ):
                ranks[is_open] = self._with_the_rest(*rest)
                return ranks, True
        self._widen(ids, ranks, farthest, self._depth)
        return ranks, False

    def _nearest(self, ids: Ids, depth: int) -> tuple[Ids, Ids, Cosines]:
        """The ranks; the texts that were scored, among -1s; and the cosine that ends each list."""
        assert self._near is not None
        least = np.full(len(ids), self._run.radius(self._cutoff), np.float32)
        cosines, found = self._near.nearest(self._left.vectors[ids], depth, least)
        farthest, twins, first = cosines[:, -1], self._twins[ids], self._first
        if twins.max() >= 0:
            # Many texts may have the vector of a query's equal, which is always scored.
            is_twin = found == twins[:, None]
            late = np.flatnonzero((twins >= 0) & ~is_twin[:, :first].any(axis=1))
            found[late] = np.where(is_twin[late], found[late, first - 1, None], found[late])
            found[late, first - 1] = twins[late]
        ranks = self._no_ranks(ids)
        for part in (slice(first), slice(first, None)):
            some, floors = found[:, part], self._floors(ranks)
            if part.start:
                some[cosines[:, part] < self._radii(floors)[:, None]] = -1
            ranks = self._with_pairs(ids, ranks, floors, np.nonzero(some >= 0)[0], some[some >= 0])
        return ranks, found, farthest

    def _is_inside(self, cosines: Cosines, ranks: Ids) -> Mask:
        """Whether a text at each of these cosines may be among its query's best."""
        return (cosines >= self._radii(self._floors(ranks))) & (cosines > -np.inf)

    def _crowds(self, ranks: Ids, farthest: Cosines, depth: int) -> Ids:
        """The places of the queries whose best matches a crowd may hide."""
        may_widen = not self._are_documents and depth < min(WIDENED_UNTIL, len(self._right))
        is_crowd = (farthest >= CROWD_COSINE) & (farthest < COPY_COSINE) & may_widen
        return np.flatnonzero(is_crowd & self._is_inside(farthest, ranks))

    def _widen(self, ids: Ids, ranks: Ids, farthest: Cosines, depth: int) -> None:
        wider = min(depth * WIDENING, len(self._right))
        for part in blocks(self._crowds(ranks, farthest, depth), PAIRS_AT_ONCE // wider):
            better, _, ends = self._nearest(ids[part], wider)
            self._widen(ids[part], better, ends, wider)
            ranks[part] = better

    def _cost_of_the_rest(self, ids: Ids, ranks: Ids, seen: Ids) -> float:
        if not len(ids):
            return 0
        some, allowed = np.arange(0, len(ids), len(ids) // COUNTED_QUERIES + 1), 0
        queries, radii = self._left.vectors[ids[some]], self._radii(self._floors(ranks[some]))
        for start in range(0, len(self._right), size := 8 * TILE_COLUMNS):
            tile = self._right.vectors[start : start + size]
            i, j = tile.within(queries, radii, self._run.workers)
            allowed += int(np.count_nonzero(~is_among(some[i] << 32 | j + start, seen)))
        return len(ids) * (allowed / len(some) * self._pair_cost + len(self._right) * DOT_COST)

    def _is_worth_it(self, exact: float, index: float) -> bool:
        """Given what each method costs a query."""
        return exact <= max(self._cheap, candidates.WORTH_OF_EXACT * index)

    def _with_the_rest(self, ids: Ids, ranks: Ids, seen: Ids) -> Ids:
        """`seen` has the keys of the pairs that were scored."""
        if not len(ids):
            return ranks
        queries = self._left.vectors[ids]
        size = max(TILE_COLUMNS * TILE_ROWS // len(ids) // 2, self._k)
        for start in range(0, len(self._right), size):
            tile, floors = self._right.vectors[start : start + size], self._floors(ranks)
            i, j = tile.within(queries, self._radii(floors), self._run.workers)
            j += start
            is_new = ~is_among(i << 32 | j, seen)
            ranks = self._with_pairs(ids, ranks, floors, i[is_new], j[is_new])
        return ranks

    def _with_pairs(self, ids: Ids, ranks: Ids, floors: Scores, i: Ids, j: Ids) -> Ids:
        """Scores `ids[i]` against `j`. Precondition: `i` does not fall."""
        if not len(i):
            return ranks
        scores = self._run.score(
            self._left.texts, ids[i], self._right.texts, j, float(floors.min())
        )
        counts = scores >= floors[i]
        found = _as_table(_pack(scores[counts], j[counts]), np.bincount(i[counts], None, len(ids)))
        return _best_of(np.concatenate([ranks, found], axis=1), self._k)

    def _no_ranks(self, ids: Ids) -> Ids:
        return np.full((len(ids), self._k), NO_MATCH)

    def _floors(self, ranks: Ids) -> Scores:
        """What each query's k-th best score is at least."""
        return np.fmax(np.float32(self._cutoff), _unpack(ranks.max(axis=1))[1])

    def _radii(self, floors: Scores) -> Cosines:
        return self._run.model._radii(floors)


def _as_keys(found: Ids) -> Ids:
    """Sorted; each has a query's place in the high half, and an id that it found."""
    return np.sort((np.arange(len(found))[:, None] << 32 | found)[found >= 0])


def _ranks_of_rows(corpus: DistinctRows, ranks: Ids, width: int) -> Ids:
    """From the ranks of distinct texts to those of the best `width` rows, in order."""
    is_match = ranks != NO_MATCH
    ids = np.where(is_match, ranks & POSITION_MASK, 0)
    if len(corpus.rows) == len(corpus):
        return np.sort(np.where(is_match, ranks - ids + corpus.rows[ids], NO_MATCH), axis=1)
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
