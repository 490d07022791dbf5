"""Groups of duplicates.

Rows are taken in order, a block at a time, and compared only with the *kept* rows before them.
So no chain forms, and a thousand near-copies cost a few comparisons each.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastsim._search.arrays import TOP_SCORE, Ids, Matches, Scores, joined_matches
from fastsim._search.matching import TILE_ROWS, Matcher
from fastsim._search.nearby import Nearby
from fastsim._search.neighbours import InvertedFile, Scan
from fastsim._search.vectors import Nearest

# A row whose farthest neighbour is this close is one of a crowd that vectors can't tell apart.
CROWD_COSINE = 0.95


class Duplicates(NamedTuple):
    """For each row, the row that it is dropped for and their score; -1 and NaN if it is kept."""

    rows: Ids
    scores: Scores


class Grouping:
    """`leaders[id]` is the kept id that an id matches, or the id itself."""

    #: The share of the work that is done, from the share of the rows.
    work: Callable[[float], float] = staticmethod(lambda share: share**2)

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.rows = matcher, matcher.left
        self.block_size = TILE_ROWS
        self.leaders = np.arange(len(self.rows))
        self.scores = np.full(len(self.rows), TOP_SCORE, np.float32)

    def run(self) -> Duplicates:
        for block in self.matcher.run.steps(len(self.rows), self.block_size, self.work):
            self.match_block(block)
        rows = self.rows.spread(self.rows.first_rows[self.leaders], -1)
        rows[rows == np.arange(len(rows))] = -1
        scores = self.rows.spread(self.scores, np.nan)
        scores[rows < 0] = np.nan
        return Duplicates(rows, scores)

    def match_block(self, block: Ids) -> None:
        raise NotImplementedError

    def unmatched(self, ids: Ids) -> Ids:
        return ids[self.leaders[ids] == ids]

    def join_earliest(self, earlier: Ids, later: Ids, scores: Scores) -> None:
        """Precondition: the earlier ids are kept."""
        np.minimum.at(self.leaders, later, earlier)
        is_chosen = self.leaders[later] == earlier
        self.scores[later[is_chosen]] = scores[is_chosen]

    def settle(self, matches: Matches) -> None:
        """For matches whose earlier id may itself be dropped by one of them."""
        order = np.lexsort(matches[:2])
        in_order = zip(*(column[order].tolist() for column in matches), strict=True)
        for later, pairs in itertools.groupby(in_order, lambda match: match[1]):
            self.settle_one(later, [(earlier, score) for earlier, _, score in pairs])

    def settle_one(self, later: int, matched: list[tuple[int, float]]) -> None:
        for earlier, score in matched:
            if self.leaders[earlier] == earlier:
                self.leaders[later], self.scores[later] = earlier, score
                return


class ExactGrouping(Grouping):
    def __init__(self, matcher: Matcher) -> None:
        super().__init__(matcher)
        self.kept = np.empty(0, np.int64)

    def match_block(self, block: Ids) -> None:
        for earlier, later in self.matcher.all_candidates(self.kept, block):
            is_open = self.leaders[later] == later
            self.join_earliest(*self.matcher.matches(earlier[is_open], later[is_open]))
        ids = self.unmatched(block)
        for earlier, later in self.matcher.all_candidates(ids, ids):
            self.match_within(earlier[earlier < later], later[earlier < later])
        self.kept = np.concatenate([self.kept, self.unmatched(block)])

    def match_within(self, earlier: Ids, later: Ids) -> None:
        """A crowd of near-copies joins its first row before its other pairs are scored."""
        is_first = np.zeros(len(later), bool)
        is_first[np.unique(later, return_index=True)[1]] = True
        is_first &= ~np.isin(earlier, later)
        self.join_earliest(*self.matcher.matches(earlier[is_first], later[is_first]))
        is_open = ~is_first & (self.leaders[earlier] == earlier) & (self.leaders[later] == later)
        self.settle(self.matcher.matches(earlier[is_open], later[is_open]))


class IndexedGrouping(Grouping):
    """Compares a row only with its near neighbours, in an index that grows as rows are kept."""

    def __init__(self, matcher: Matcher, *, is_inverted: bool) -> None:
        super().__init__(matcher)
        self.nearby = Nearby(matcher)
        self.kept = (InvertedFile if is_inverted else Scan)(
            self.nearby.vectors, matcher.run.workers
        )
        self.reach = self.nearby.least.copy()
        self.is_in_crowd = np.zeros(len(self.rows), bool)
        if is_inverted:
            self.block_size *= 4  # FAISS shares its work among the queries of a call
            self.work = lambda share: share * (3 + share) / 4

    def match_block(self, block: Ids) -> None:
        self.match_kept(block)
        ids = self.unmatched(block)
        later, earlier = self.nearby.with_same_numbers(ids, earlier=True)
        same_numbers = self.matcher.matches(self.leaders[earlier], later)
        self.settle(joined_matches([self.matches_within(ids), same_numbers]))
        # More of a crowd would only slow the index down. Their numbers still find these rows.
        ids = self.unmatched(block)
        self.kept.add(ids[~self.is_in_crowd[ids] | (self.rows.number_keys[ids] == 0)])

    def match_kept(self, block: Ids) -> None:
        nearby = self.nearby

        def find(ids: Ids, count: int) -> Nearest:
            cosines, found = self.kept.nearest(nearby.vectors[ids], count, nearby.least[ids])
            self.is_in_crowd[ids] = self.matcher.has_radius & (cosines[:, -1] >= CROWD_COSINE)
            return cosines, found

        found = nearby.matches(find, block, self.score, one_is_enough=True, reach=self.reach)
        for later, earlier, scores in found:
            self.join_earliest(earlier, later, scores)

    def matches_within(self, ids: Ids) -> Matches:
        """Only pairs that would have been scored, had the block been in the index."""
        vectors, workers = self.nearby.vectors[ids], self.matcher.run.workers

        def find(part: Ids, count: int) -> Nearest:
            places = np.searchsorted(ids, part)
            cosines, found = vectors.nearest(
                vectors[places], count, self.reach[part], workers, places
            )
            return cosines, np.append(ids, -1)[found]

        found = self.nearby.matches(find, ids, self.score, one_is_enough=True)
        later, earlier, scores = joined_matches(found)
        return earlier, later, scores

    def score(self, later: Ids, earlier: Ids) -> Scores:
        return self.matcher.scores(earlier, later)

    def settle_one(self, later: int, matched: list[tuple[int, float]]) -> None:
        """Among near-copies, a row's nearest may all be dropped. Then it tries their leaders."""
        super().settle_one(later, matched)
        if self.leaders[later] == later:
            leaders = np.unique(self.leaders[[earlier for earlier, _ in matched]])
            self.join_earliest(*self.matcher.matches(leaders, np.full(len(leaders), later)))
