"""The index method of the duplicate functions: which near neighbours of a row get scored."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from fastsim._search.arrays import Ids, Mask, Matches, Scores, blocks
from fastsim._search.columns import Column
from fastsim._search.matching import PAIRS_AT_ONCE, RULED_OUT, Matcher, OwnTexts
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._search.vectors import Cosines, Nearest, Vectors, first_by

#: Gives this many neighbours of each of these ids.
Find: TypeAlias = Callable[[Ids, int], Nearest]
ScorePairs: TypeAlias = Callable[[Ids, Ids], Scores]

WIDENING = 4
# With a radius, a row's first round scores this many neighbours, or this many bytes of them.
FIRST_NEIGHBOURS, FIRST_BYTES = 32, 2400
# Without one it scores this many. Two signs then say that a match lies beyond them: a near miss
# among the farthest, and vectors that are still close. They only count in short lists, or a corpus
# full of them would be scored exhaustively.
FIRST_WITHOUT_RADIUS, NEAR_MISS, CLOSE_COSINE, SIGNS_COUNT_UNTIL = 16, 0.5, 0.75, 64
# The ceiling says nothing exact of a blended vector, so its radius is this much wider.
BLEND_MARGIN = 0.15
BLEND_AT_ONCE = 8192
# Any two documents on one subject lie within the radius, and those that match lie far nearer. So
# a text of this many bytes looks only half as far.
DOCUMENT_BYTES = 2000
# Of this many rows that write the same numbers as a row, this many of the nearest are scored.
SAME_NUMBERS_SEEN, SAME_NUMBERS_SCORED = 64, 2


class Nearby:
    """Queries are ids of the matcher's left side, and neighbours are ids of its right side."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self.queries, is_blended = _search_vectors(matcher, 0)
        self.vectors = _search_vectors(matcher, 1)[0]
        #: For each query, the least cosine of a neighbour that is worth scoring.
        self.least = (matcher.radius - BLEND_MARGIN * is_blended).astype(np.float32)
        is_document = ~is_blended & (matcher.columns[0].left.sizes >= DOCUMENT_BYTES)
        self.least[is_document] = (1 + matcher.radius) / 2

    def matches(
        self,
        find: Find,
        queries: Ids,
        score: ScorePairs,
        *,
        one_is_enough: bool = False,
        reach: Cosines | None = None,
    ) -> Iterator[Matches]:
        """Scores each query's nearest neighbours, and more for as long as the farthest match.

        Where a query had more neighbours than were scored, `reach[query]` is set to the cosine at
        which it stopped.
        """
        first = FIRST_NEIGHBOURS if self.matcher.has_radius else FIRST_WITHOUT_RADIUS
        threshold, effort = self.matcher.threshold, 1
        while len(queries):
            unfinished = []
            for part in blocks(queries, PAIRS_AT_ONCE // (first * effort)):
                cosines, found = find(part, first * effort)
                is_afforded = self._afforded(part, found, effort)
                is_tried = is_afforded & ~self._set_aside(part, found, effort)
                scores = np.full(found.shape, RULED_OUT, np.float32)
                scores[is_tried] = score(part[np.nonzero(is_tried)[0]], found[is_tried])

                has_more = (found[:, -1] >= 0) | (is_tried != (found >= 0)).any(axis=1)
                goes_on = has_more & self._may_match_farther(cosines, scores, is_tried)
                if one_is_enough:
                    goes_on &= scores.max(axis=1) < threshold
                rows, places = np.nonzero((scores >= threshold) & ~goes_on[:, None])
                yield part[rows], found[rows, places], scores[rows, places]
                unfinished.append(part[goes_on])
                if reach is not None:
                    farthest = cosines.min(axis=1, where=is_afforded, initial=1)
                    reach[part[has_more]] = farthest[has_more]
            queries, effort = np.concatenate(unfinished), effort * WIDENING

    def _afforded(self, queries: Ids, found: Ids, effort: int) -> Mask:
        """Long texts are dear to score, and their nearest neighbour is seldom the wrong one."""
        if not self.matcher.has_radius:
            return found >= 0
        sizes = sum(column.sizes(queries[:, None], found)[1] for column in self.matcher.columns)
        is_afforded = np.cumsum(sizes, axis=1) <= FIRST_BYTES * effort
        is_afforded[:, :effort] = True
        return is_afforded & (found >= 0)

    def _set_aside(self, queries: Ids, found: Ids, effort: int) -> Mask:
        """Lines of one template crowd together, and differ in their numbers. The nearest of those
        with other numbers stand for the rest, which are scored only if these match."""
        if not self.matcher.has_radius:
            return np.zeros(found.shape, bool)
        own = self.matcher.left.number_keys[queries, None]
        others = self.matcher.right.number_keys[found]
        differ = (own != others) & (own != 0) & (others != 0) & (found >= 0)
        return differ & (np.cumsum(differ, axis=1) > effort)

    def _may_match_farther(self, cosines: Cosines, scores: Scores, is_tried: Mask) -> Mask:
        ranks = np.cumsum(is_tried, axis=1)
        best_of_farthest = scores.max(axis=1, where=2 * ranks > ranks[:, -1:], initial=RULED_OUT)
        threshold = self.matcher.threshold
        if self.matcher.has_radius or scores.shape[1] > SIGNS_COUNT_UNTIL:
            return best_of_farthest >= threshold
        return (cosines[:, -1] >= CLOSE_COSINE) | (best_of_farthest >= threshold - NEAR_MISS)

    def with_same_numbers(self, queries: Ids, *, earlier: bool = False) -> tuple[Ids, Ids]:
        """Pairs of a query and a row that writes the same numbers, which a crowd of rows with the
        query's wording would hide. With `earlier`, such rows have lower ids than the query."""
        queries = queries[self.matcher.left.number_keys[queries] != 0]
        keys, order, places = _by_numbers(self.matcher.right)
        wanted = self.matcher.left.number_keys[queries]
        starts = np.searchsorted(keys, wanted)
        ends = places[queries] if earlier else np.searchsorted(keys, wanted, side="right")
        queries, starts, ends = (array[starts < ends] for array in (queries, starts, ends))
        window = ends[:, None] - 1 - np.arange(SAME_NUMBERS_SEEN)
        found = np.where(window >= starts[:, None], order[window.clip(min=0)], -1)
        cosines = self.queries.cosines(queries[:, None], self.vectors, found)
        cosines, found = first_by(-cosines, (cosines, found), SAME_NUMBERS_SCORED)
        is_near = (found >= 0) & (cosines >= self.least[queries, None])
        return queries[np.nonzero(is_near)[0]], found[is_near]


def _by_numbers(rows: DistinctRows) -> tuple[Ids, Ids, Ids]:
    """The sorted number keys, the id at each place, and the place of each id."""
    if _by_numbers not in rows.cache:
        order = np.argsort(rows.number_keys, kind="stable")
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        rows.cache[_by_numbers] = rows.number_keys[order], order, places
    return rows.cache[_by_numbers]


def _search_vectors(matcher: Matcher, side: int) -> tuple[Vectors, Mask]:
    """One vector for each id of a side, and whether it is a blend of several."""
    rows = (matcher.left, matcher.right)[side]
    parts = [((c.left, c.right)[side], c.own and c.own[side]) for c in matcher.columns]
    key = [id(own) for _, own in parts]
    known_key, _, known = rows.cache.get(_search_vectors, (None, None, None))
    if known_key != key:
        known = _blended(matcher.run, parts)
        rows.cache[_search_vectors] = key, parts, known
    return known


def _blended(run: SearchRun, parts: list[tuple[Column, OwnTexts | None]]) -> tuple[Vectors, Mask]:
    """What differs weighs as much as the whole text, and every column the same."""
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
