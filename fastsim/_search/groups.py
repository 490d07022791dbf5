"""Stage 4: groups of duplicates.

Rows are taken in order, a block at a time, and a row is dropped only for a *kept* row before it.
So no chain forms, and a thousand near-copies cost a few comparisons each.
"""

import itertools
from typing import NamedTuple

import numpy as np

from fastsim._search.arrays import TOP_SCORE, Ids, Mask, Matches, Scores, blocks, distinct, is_among
from fastsim._search.candidates import TILE_ROWS, AllPairs, Finder, NearPairs

# A cell is scanned faster for many queries at once.
QUERIES_AT_ONCE = 1 << 15


class Duplicates(NamedTuple):
    """For each row, the row that it is dropped for and their score; -1 and NaN if it is kept."""

    rows: Ids
    scores: Scores


def group(finder: Finder, may_drop: Mask | None = None, leaders: Ids | None = None) -> Duplicates:
    """Both have a value for each id. `leaders` are the groups so far, which get no scores."""
    rows, groups = finder.matcher.left, _Groups(finder)
    if leaders is not None:
        groups.leaders[:] = leaders
    queries = np.arange(len(rows)) if may_drop is None else np.flatnonzero(may_drop)
    if isinstance(finder, AllPairs):
        groups.join_all(finder, queries)
    else:
        groups.join_near(finder, queries)
    kept = rows.spread(rows.first_rows[groups.leaders], -1)
    kept[kept == np.arange(len(kept))] = -1
    return Duplicates(kept, np.where(kept < 0, np.float32("nan"), rows.spread(groups.scores, 0)))


class _Groups:
    """`leaders[id]` is the kept id that an id matches, or the id itself."""

    def __init__(self, finder: Finder) -> None:
        self.matcher = finder.matcher
        self.leaders = np.arange(len(self.matcher.left))
        self.scores = np.full(len(self.leaders), TOP_SCORE, np.float32)

    def is_kept(self, ids: Ids) -> Mask:
        return self.leaders[ids] == ids

    def join_all(self, finder: AllPairs, queries: Ids) -> None:
        for block in self.matcher.run.steps(queries, TILE_ROWS, lambda share: share**2):
            for among in (np.arange(block[0]), np.arange(block[0], block[-1])):
                for pairs in finder.of(block[self.is_kept(block)], among[self.is_kept(among)]):
                    self.join(*pairs)

    def join_near(self, finder: NearPairs, queries: Ids) -> None:
        for many in self.matcher.run.steps(queries, QUERIES_AT_ONCE):
            later, earlier, _ = finder.of(many)
            for block in blocks(many, 4 * TILE_ROWS):
                pairs = slice(*np.searchsorted(later, [block[0], block[-1] + 1]))
                self.join(later[pairs], earlier[pairs])

    def join(self, later: Ids, earlier: Ids) -> None:
        """Verifies these candidates, and drops each later id for the earliest kept match."""
        # A crowd of near-copies joins its first row before its other pairs are verified.
        later, earlier = self._open(later, earlier)
        is_first = (np.diff(later, prepend=-1) != 0) & ~is_among(earlier, later)
        tried = later[is_first] << 32 | earlier[is_first]
        self._drop(*self.matcher.matches(earlier[is_first], later[is_first]))
        later, earlier = self._open(later, earlier)
        is_new = ~is_among(later << 32 | earlier, tried)
        self._settle(self.matcher.matches(earlier[is_new], later[is_new]))

    def _open(self, later: Ids, earlier: Ids) -> tuple[Ids, Ids]:
        """The distinct pairs of kept ids, in order. A dropped candidate stands for its leader."""
        keys = distinct((later << 32 | self.leaders[earlier])[self.is_kept(later)])
        return keys >> 32, keys & 0xFFFFFFFF

    def _drop(self, earlier: Ids, later: Ids, scores: Scores) -> None:
        self.leaders[later], self.scores[later] = earlier, scores

    def _settle(self, matches: Matches) -> None:
        """For matches in order, whose earlier id may itself be dropped by one of them."""
        in_order = zip(*(column.tolist() for column in matches), strict=True)
        for later, its_matches in itertools.groupby(in_order, lambda match: match[1]):
            leaders = set()
            for earlier, _, score in its_matches:
                if self.leaders[earlier] == earlier:
                    self.leaders[later], self.scores[later] = earlier, score
                    break
                leaders.add(self.leaders[earlier])
            else:
                # Among near-copies, a row's nearest may all be dropped. It tries their leaders.
                found = self.matcher.matches(np.sort([*leaders]), np.full(len(leaders), later))
                self._drop(found[0][:1], found[1][:1], found[2][:1])
