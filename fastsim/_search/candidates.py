"""Stage 2: which pairs are worth verifying. There is one exact way, and one indexed way.

A query is an id of the matcher's left side, and its candidates are ids of the right side. Within
one collection, they are the ids before it.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._search.arrays import Ids, Mask, blocks, distinct, is_among, running_sums
from fastsim._search.columns import Column
from fastsim._search.neighbours import Neighbours, cost_in_dots
from fastsim._search.run import SearchRun
from fastsim._search.vectors import Vectors
from fastsim._search.verify import ColumnPair, Matcher, OwnTexts
from fastsim._search.wordings import Wordings

Method: TypeAlias = Literal["auto", "exact", "index"]
METHODS = ("auto", "exact", "index")

TILE_ROWS, TILE_COLUMNS, PAIRS_AT_ONCE = 512, 4096, 1 << 16
# A query's candidates are this many neighbours, or this many bytes of them.
NEIGHBOURS, NEIGHBOURS_BY_SAME, NEIGHBOURS_WITHOUT_RADIUS, NEIGHBOUR_BYTES = 32, 20, 48, 2400
# The radius says nothing exact of a blended vector, so there it is this much wider.
BLEND_MARGIN, BLEND_AT_ONCE = 0.15, 8192
# Any two documents on one subject lie within the radius, and those that match lie far nearer. So
# a text of this many bytes looks only half as far.
DOCUMENT_BYTES = 2000
# Of this many rows that write the same numbers as a query, this many of the nearest are taken.
SAME_NUMBERS_SEEN, SAME_NUMBERS_TAKEN = 64, 2
# So many rows of a query's wording are taken too.
SAME_WORDING_TAKEN = 8

# A cost of 1 is that of scoring two sentences. Costs are not timed, so that the same input always
# gets the same method, and so the same result.
DOT_COST, SENTENCE_BYTES, PASSAGES_FROM = 1 / 3000, 100, 15
# The exact method misses nothing, so it is taken in a job of under a second, or if it is not much
# dearer. Models without a radius are the slower ones.
ALWAYS_EXACT, ALWAYS_EXACT_WITHOUT_RADIUS, WORTH_OF_EXACT = 120_000, 40_000, 1.4
SAMPLE = 1024


class AllPairs:
    """Every pair that the radius allows, in the column where it allows the fewest."""

    method = "exact"

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher

    @functools.cached_property
    def _costs(self) -> list[float]:
        return [_cost_of_a_pair(self.matcher, column) for column in self.matcher.columns]

    def cost(self) -> float:
        matcher = self.matcher
        pairs = len(matcher.left) * len(matcher.right) / (1 + matcher.is_within)
        return pairs and pairs * (min(self._costs) + DOT_COST * matcher.has_radius)

    def of(self, queries: Ids, among: Ids) -> Iterator[tuple[Ids, Ids]]:
        """Queries and candidates, in batches that go up `among`. Takes TILE_ROWS queries."""
        matcher, parts, waiting = self.matcher, [], 0
        left, right, _ = matcher.columns[np.argmin(self._costs) if matcher.columns[1:] else 0]
        vectors, least = left.vectors[queries], np.full(len(queries), matcher.radius, np.float32)
        for tile in blocks(among, TILE_COLUMNS):
            ends = np.searchsorted(tile, queries) if matcher.is_within else None
            query, place = right.vectors[tile].within(vectors, least, matcher.run.workers, ends)
            parts.append((queries[query], tile[place]))
            if matcher.threshold is None:
                parts.append(self._respelt(left, right, queries, tile))
                waiting += len(parts[-1][0])
            waiting += len(query)
            if waiting >= PAIRS_AT_ONCE or tile[-1] == among[-1]:
                i, j = map(np.concatenate, zip(*parts, strict=True))
                parts, waiting = [], 0
                yield i, j

    def _respelt(self, left: Column, right: Column, queries: Ids, tile: Ids) -> tuple[Ids, Ids]:
        """The pairs of one wording that lie outside the radius."""
        matcher, ends = self.matcher, np.full(len(queries), tile[-1] + 1)
        asked, held = (Wordings.of_column(matcher.run, side) for side in (left, right))
        ends = np.minimum(ends, queries) if matcher.is_within else ends
        i, j = held.sharing(asked, queries, tile[0], ends)
        is_far = left.vectors.cosines(i, right.vectors, j) < matcher.radius
        is_wanted = is_far & (tile[np.searchsorted(tile, j)] == j)
        return i[is_wanted], j[is_wanted]


class Shortlist(NamedTuple):
    """Pairs, by query and then nearest first."""

    queries: Ids
    candidates: Ids
    #: Whether each is in the farther half of a list that was cut short.
    is_near_the_cut: Mask


class NearPairs:
    """Each query's nearest vectors, and the nearest rows with its numbers or its wording."""

    method = "index"

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        by_score = NEIGHBOURS if matcher.has_radius else NEIGHBOURS_WITHOUT_RADIUS
        self.count = NEIGHBOURS_BY_SAME if matcher.threshold is None else by_score

    def cost(self, exact: AllPairs) -> float:
        matcher, queries = self.matcher, len(self.matcher.left)
        size = sum(column.right.mean_size for column in matcher.columns)
        count = min(self.count, NEIGHBOUR_BYTES // size + 1) if matcher.has_radius else self.count
        finding = cost_in_dots(queries, len(matcher.right), self.count)[0] * DOT_COST
        scoring = exact.cost() - finding * matcher.has_radius
        return finding + min(max(scoring, 0) / 2, queries * count * float(scoring_cost(size, size)))

    def start(self) -> "NearPairs":
        self.matcher = self.matcher.with_sketches()
        matcher, run = self.matcher, self.matcher.run
        left = [(c.left, c.own and c.own[0]) for c in matcher.columns]
        right = [(c.right, c.own and c.own[1]) for c in matcher.columns]
        (self._queries, is_blended), (self._vectors, _) = _blend(run, left), _blend(run, right)
        self._least = (matcher.radius - BLEND_MARGIN * is_blended).astype(np.float32)
        is_document = ~is_blended & (matcher.columns[0].left.sizes >= DOCUMENT_BYTES)
        self._least[is_document] = (1 + matcher.radius) / 2
        self._neighbours = Neighbours(self._vectors, len(self._queries), self.count, run.workers)
        return self

    def of(self, queries: Ids, effort: int = 1) -> Shortlist:
        """`effort` multiplies the length of the lists. Precondition: the queries rise."""
        matcher = self.matcher
        ends = queries if matcher.is_within else None
        wanted = self._queries[queries], self.count * effort, self._least[queries], ends
        found = self._neighbours.nearest(*wanted)[1]
        lists = np.nonzero(found >= 0)[0]
        i, j = queries[lists], found[found >= 0]
        is_taken = self._is_worth_verifying(i, j, effort)
        is_cut = found[:, -1] >= 0
        is_cut[lists[~is_taken]] = True
        i, j, lists = i[is_taken], j[is_taken], lists[is_taken]
        is_far = 2 * running_sums(np.ones_like(i), i) > np.bincount(lists)[lists]
        # The nearest is judged whatever its sketch says.
        is_likely = matcher.are_likely(i, j) | (np.diff(i, prepend=-1) != 0)
        i, j, lists, is_far = (column[is_likely] for column in (i, j, lists, is_far))

        more_i, more_j = self._with_same_numbers(queries)
        if matcher.threshold is None:
            asked, held = self._wordings
            ends = queries if matcher.is_within else np.full(len(queries), len(matcher.right))
            own, other = held.sharing(asked, queries, 0, ends, SAME_WORDING_TAKEN * effort)
            both = distinct(np.append(more_i << 32 | more_j, own << 32 | other))
            more_i, more_j = both >> 32, both & 0xFFFFFFFF
        is_new = ~is_among(more_i << 32 | more_j, np.sort(i << 32 | j))
        more = more_i[is_new], more_j[is_new], np.zeros(is_new.sum(), bool)
        nearest = i, j, is_far & is_cut[lists]
        joined = [np.concatenate(both) for both in zip(nearest, more, strict=True)]
        order = np.argsort(joined[0], kind="stable")
        return Shortlist._make(column[order] for column in joined)

    @functools.cached_property
    def _wordings(self) -> list[Wordings]:
        matcher = self.matcher
        return [Wordings.of_rows(matcher.run, r.columns) for r in (matcher.left, matcher.right)]

    def _is_worth_verifying(self, i: Ids, j: Ids, effort: int) -> Mask:
        matcher = self.matcher
        if not matcher.has_radius:
            return np.ones(len(i), bool)
        # Long texts are dear to score, and their nearest neighbour is seldom the wrong one.
        sizes = sum(column.sizes(i, j) for column in matcher.columns)
        is_afforded = (
            running_sums(np.minimum(sizes, NEIGHBOUR_BYTES), i) <= NEIGHBOUR_BYTES * effort
        )
        # Lines of one template crowd together, and differ in their numbers. The nearest of those
        # with other numbers stand for the rest.
        own, others = matcher.left.number_keys[i], matcher.right.number_keys[j]
        differ = (own != others) & (own != 0) & (others != 0)
        return is_afforded & ~(differ & (running_sums(differ, i) > effort))

    def _with_same_numbers(self, queries: Ids) -> tuple[Ids, Ids]:
        """A crowd of rows with the query's wording would hide these."""
        queries = queries[self.matcher.left.number_keys[queries] != 0]
        keys, order, places = self.matcher.right.by_numbers
        wanted = self.matcher.left.number_keys[queries]
        starts = np.searchsorted(keys, wanted)
        ends = places[queries] if self.matcher.is_within else np.searchsorted(keys, wanted, "right")
        queries, starts, ends = (array[starts < ends] for array in (queries, starts, ends))
        window = ends[:, None] - 1 - np.arange(SAME_NUMBERS_SEEN)
        found = np.where(window >= starts[:, None], order[window.clip(min=0)], -1)
        cosines = self._queries.cosines(queries[:, None], self._vectors, found)
        found[cosines < self._least[queries, None]] = -1
        nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :SAME_NUMBERS_TAKEN]
        found = np.take_along_axis(found, nearest, 1)
        return queries[np.nonzero(found >= 0)[0]], found[found >= 0]


Finder: TypeAlias = AllPairs | NearPairs


def choose_finder(matcher: Matcher, method: Method) -> Finder:
    exact, near = AllPairs(matcher), NearPairs(matcher)
    if method == "auto":
        is_quick = exact.cost() <= always_exact(matcher.has_radius)
        method = (
            "exact" if is_quick or exact.cost() <= WORTH_OF_EXACT * near.cost(exact) else "index"
        )
    return exact if method == "exact" else near.start()


def always_exact(has_radius: bool) -> float:
    return ALWAYS_EXACT if has_radius else ALWAYS_EXACT_WITHOUT_RADIUS


def scoring_cost(left_bytes: Ids | float, right_bytes: Ids | float) -> NDArray[np.float64]:
    """Reading grows with the two lengths, and aligning with their product. Documents are aligned
    by passages, which grows only with the longer."""
    a, b = left_bytes / SENTENCE_BYTES, right_bytes / SENTENCE_BYTES
    aligning = np.minimum(a * b, PASSAGES_FROM * np.maximum(a, b))
    return np.maximum(1.0, 0.4 * (a + b) + 0.2 * aligning)


def _cost_of_a_pair(matcher: Matcher, column: ColumnPair) -> float:
    """The mean over a sample of pairs, if only those within this column's radius are scored."""
    random, size = np.random.RandomState(0), SAMPLE if matcher.has_radius else SAMPLE // 16
    i, j = (random.permutation(len(side))[:size] for side in (column.left, column.right))
    least, pairs = np.full(len(i), matcher.radius, np.float32), max(len(i) * len(j), 1)
    left, right = column.right.vectors[j].within(column.left.vectors[i], least, 1)
    are_two = (i[left] != j[right]) | (not matcher.is_within)
    sizes = column.sizes(i[left[are_two]], j[right[are_two]])
    return math.fsum(scoring_cost(sizes, sizes)) / pairs


def _blend(run: SearchRun, parts: Sequence[tuple[Column, OwnTexts | None]]) -> tuple[Vectors, Mask]:
    """As `blended`, but kept for the next search of an `Index`."""
    cache, key = parts[0][0].cache, [id(item) for part in parts for item in part]
    known = cache.get(blended)
    if known is None or known[0] != key:
        # The parts are held so that their ids stay theirs.
        known = cache[blended] = key, (parts[0][1], parts[1:]), blended(run, parts)
    return known[2]


def blended(
    run: SearchRun, parts: Sequence[tuple[Column, OwnTexts | None]]
) -> tuple[Vectors, Mask]:
    """One vector for each row, and whether it is a blend of several.

    Every column weighs the same, and in each, what is not shared weighs as much as the whole text.
    """
    plain = parts[0][0].vectors
    is_blended = np.full(len(plain), len(parts) > 1)
    for _, own in parts:
        is_blended |= own is not None and own.sizes > 0
    if not is_blended.any():
        return plain, is_blended
    vectors = Vectors(plain.values.copy(), plain.scales.copy())
    for ids in blocks(np.flatnonzero(is_blended), BLEND_AT_ONCE):
        total = np.zeros((len(ids), plain.dimensions), np.float32)
        for at, (column, own) in enumerate(parts):
            floats = column.vectors[ids].floats()
            if own is not None:
                floats += run.model.embed(own.texts.take(ids), workers=run.workers, on_error="nan")
                floats = Vectors.from_floats(floats).floats()
            # Turned, so that one column's words don't meet another's.
            total += np.roll(floats, at, axis=1)
        vectors[ids] = Vectors.from_floats(total)
    return vectors, is_blended
