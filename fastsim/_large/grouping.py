"""The work of one task: which of its rows match an earlier one."""

import copy
import math
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from fastsim._large import records
from fastsim._large.records import (
    DISTINCT,
    GUEST,
    MATCH,
    PINNED,
    VISITOR,
    Job,
    first_of_each,
    ints,
    record,
)
from fastsim._search.arrays import Ids, Mask, Scores
from fastsim._search.candidates import Finder, NearPairs, choose_finder
from fastsim._search.columns import READ, Column
from fastsim._search.groups import group
from fastsim._search.rows import DistinctRows
from fastsim._search.verify import Matcher, OwnTexts

# A row's list of candidates is so many times as long as in memory, which makes up for those that
# lie in other buckets. A visitor's is short, as its own bucket holds most of them.
OWN_LIST, VISITORS_LIST = 2.0, 0.4
# If this share of a bucket's first rows is dropped, guests search too. That costs less than to
# compare each row with many guests that are all alike.
MOSTLY_DROPPED, MOST_TRIED = 0.5, 4096
# A guest that is matched looks for a match itself, and so may the guest that it finds.
MOST_GUESTS_IN_A_CHAIN = 8
# Of the rows with one wording, so many may be kept with the rest still compared to them.
MOST_KEPT_OF_A_WORDING = 8


def group_bucket(job: Job, framed_from: float, table: pa.Table) -> Iterator[pa.Table]:
    table = first_of_each(table, "row", "kind")
    columns = records.columns_of(job, table)
    table = table.select(["kind", "row", "key", *job.names()])
    matcher, kinds = _matcher(job, table, columns), ints(table, "kind")
    if framed_from < math.inf:
        _take_for_framed(job, matcher, framed_from)
    groups = _Groups(choose_finder(matcher, job.method))
    is_own = kinds == DISTINCT
    is_tried = is_own & (is_own.cumsum() <= min(is_own.sum() // 8, MOST_TRIED))
    groups.search(is_tried, OWN_LIST)
    if np.count_nonzero(groups.kept >= 0) > MOSTLY_DROPPED * is_tried.sum():
        groups.search((kinds != PINNED) & (groups.kept < 0))
    else:
        groups.search(is_own & ~is_tried, OWN_LIST)
        groups.search(kinds == VISITOR, VISITORS_LIST)
        groups.follow(kinds == GUEST)
    groups.undo_chains()
    dropped = np.flatnonzero(groups.kept >= 0)
    yield from _matches(job, table, dropped, groups.kept[dropped], groups.scores[dropped])


class _Groups:
    """The rows of a bucket search in turns, so a row may match one that a later turn drops."""

    def __init__(self, finder: Finder) -> None:
        self._finder, count = finder, len(finder.matcher.left)
        self.kept, self.scores = np.full(count, -1), np.zeros(count, np.float32)

    def _roots(self) -> Ids:
        roots = np.where(self.kept < 0, np.arange(len(self.kept)), self.kept)
        while (roots[roots] != roots).any():
            roots = roots[roots]
        return roots

    def search(self, asking: Mask, length: float = 1) -> None:
        if asking.any():
            finder = copy.copy(self._finder)
            if isinstance(finder, NearPairs):
                finder.count = round(finder.count * length)
            kept, scores = group(finder, asking, self._roots())
            self.kept[asking], self.scores[asking] = kept[asking], scores[asking]

    def follow(self, guests: Mask) -> None:
        """Finds out here which of the matched guests are dropped, and not in another round."""
        for _ in range(MOST_GUESTS_IN_A_CHAIN):
            is_matched = np.bincount(self.kept[self.kept >= 0], minlength=len(guests)) > 0
            self.search(guests & is_matched)
            guests = guests & ~is_matched

    def undo_chains(self) -> None:
        """A row whose match is dropped tries that one's kept row, or else searches again."""
        roots = self._roots()
        is_loose = (self.kept >= 0) & (self.kept != roots)
        leaders, rows, scores = self._finder.matcher.matches(
            roots[is_loose], np.flatnonzero(is_loose)
        )
        self.kept[is_loose] = -1
        self.kept[rows], self.scores[rows] = leaders, scores
        self.search(is_loose & (self.kept < 0), OWN_LIST)


def group_wordings(job: Job, table: pa.Table) -> Iterator[pa.Table]:
    """Rows that share a wording or their numbers, which the buckets may have parted."""
    wordings = ints(table, "wording")
    order = np.lexsort([ints(table, "row"), wordings])
    repeats = wordings[order[1:]] == wordings[order[:-1]]
    table = table.take(order[np.append(repeats, False) | np.append(False, repeats)])
    if not len(table):
        return
    wordings, ids = ints(table, "wording"), np.unique(ints(table, "row"), return_inverse=True)[1]
    table = first_of_each(table, "row")
    matcher = _matcher(job, table, records.embedded(job, table)[1])
    _take_for_framed(job, matcher, 0)
    may_drop = ints(table, "kind") == DISTINCT
    for _ in range(MOST_KEPT_OF_A_WORDING):
        firsts = ids[np.searchsorted(wordings, wordings)]
        is_open, scores = (firsts != ids), np.full(len(ids), -1, np.float32)
        asked = is_open & may_drop[ids]
        scores[asked] = matcher.scores(firsts[asked], ids[asked])
        found = scores >= 0
        yield from _matches(job, table, ids[found], firsts[found], scores[found])
        wordings, ids = wordings[is_open & ~found], ids[is_open & ~found]


def _matcher(job: Job, table: pa.Table, columns: list[Column]) -> Matcher:
    """Precondition: the rows are distinct, and in order."""
    for column, phrases in zip(columns, job.phrases, strict=False):
        column.common_phrases = np.union1d(column.common_phrases, phrases)
    rows = DistinctRows(columns, np.arange(len(table)))
    if job.has_key:
        rows = rows.keyed(records.cells_of(job, table)[-1])
    return Matcher(job.run(), rows, rows, job.threshold, job.whole_texts)


def _take_for_framed(job: Job, matcher: Matcher, least_bytes: float) -> None:
    """Where there are too few rows to tell which text many share, what two share counts."""
    for at, pair in enumerate(() if job.whole_texts else matcher.columns):
        own = OwnTexts.of(pair.left, pair.left.common_phrases, matcher.run.workers)
        is_taken = (pair.left.statuses == READ) & (pair.left.sizes >= least_bytes)
        own = own._replace(is_framed=own.is_framed | is_taken)
        matcher.columns[at] = pair._replace(own=(own, own))


def _matches(
    job: Job, table: pa.Table, dropped: Ids, kept: Ids, scores: Scores
) -> Iterator[pa.Table]:
    for at in records.pieces(job, table, np.arange(len(kept)), kept):
        leaders = table.take(kept[at])
        texts = records.renamed(job, leaders, "text", "kept_text")
        texts = {name: cells.fill_null("") for name, cells in texts.items()}
        found = {"kind": MATCH, "kept_row": leaders["row"], "score": scores[at]}
        yield record(job, table.take(dropped[at]), **found, **texts)
