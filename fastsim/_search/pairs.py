"""The pairs of rows that match. Distinct rows are matched, then copies added."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from fastsim._engine.runtime import check_fits
from fastsim._search.arrays import TOP_SCORE, Ids, Mask, Matches, Scores, ranges
from fastsim._search.groups import Duplicates
from fastsim._search.matching import RULED_OUT, TILE_ROWS, Matcher
from fastsim._search.nearby import Nearby, ScorePairs
from fastsim._search.neighbours import all_of
from fastsim._search.planning import SearchPlan
from fastsim._search.ranks import NO_MATCH, pack, unpack
from fastsim._search.rows import DistinctRows
from fastsim._search.vectors import Nearest, first_by

QUERIES_A_STEP = 2048
# A pair takes 20 bytes in the result, and this many while the list is put in order.
BYTES_A_PAIR = 64
# Fewer pairs than this always fit.
SAMPLE_FROM = 1 << 22


def pairs_within(matcher: Matcher, plan: SearchPlan) -> Matches:
    """Rows i < j, with row i as the left text."""
    rows = matcher.left
    found = _all_within(matcher) if plan.is_exact else _near_within(matcher, plan)
    repeated = np.flatnonzero(rows.copies > 1)
    return _row_pairs(_gather(found, _equal(repeated, repeated)), rows, rows, rising=True)


def pairs_across(matcher: Matcher, plan: SearchPlan) -> Matches:
    found = _gather(_across(matcher, plan), _equal_across(matcher))
    return _row_pairs(found, matcher.left, matcher.right, rising=False)


def one_match_each(matcher: Matcher, plan: SearchPlan) -> Duplicates:
    """For each left row, the best right row that is found to match. No list of pairs is held."""
    left, right = matcher.left, matcher.right
    ranks = np.full(len(left), NO_MATCH)
    for found in ([_equal_across(matcher)], _across(matcher, plan, one_is_enough=True)):
        for i, j, scores in found:
            np.minimum.at(ranks, i, pack(scores, right.first_rows[j]))
    return Duplicates(*unpack(left.spread(ranks, NO_MATCH)))


def refuse_if_too_many(matcher: Matcher) -> None:
    """Refuses before the search, from the count of copies and from a sample of all pairs."""
    left, right = matcher.left, matcher.right
    possible = len(left.rows) * len(right.rows)
    if left is right:
        possible //= 2
        _check_count(int((left.copies * (left.copies - 1) // 2).sum()))
    if possible < SAMPLE_FROM:
        return
    size, random = math.isqrt(possible) // 4, np.random.default_rng(0)
    i, j = (side.ids[random.choice(side.rows, size)] for side in (left, right))
    hits = len(matcher.matches(i, j)[0])
    _check_count(int((hits - 4 * math.sqrt(hits)) / size * possible))


def _equal(i: Ids, j: Ids) -> Matches:
    return i, j, np.full(len(i), TOP_SCORE, np.float32)


def _equal_across(matcher: Matcher) -> Matches:
    twins = matcher.right.find(matcher.left)
    return _equal(np.flatnonzero(twins >= 0), twins[twins >= 0])


def _check_count(pairs: int) -> None:
    check_fits(
        BYTES_A_PAIR * pairs,
        f"a list of {pairs:,} or more matching pairs",
        "ask for groups instead, or raise the threshold",
    )


def _across(matcher: Matcher, plan: SearchPlan, one_is_enough: bool = False) -> Iterator[Matches]:
    if not plan.is_exact:
        yield from _near(matcher, plan, matcher.scores, one_is_enough)
        return
    every = np.arange(len(matcher.right))
    for ids in matcher.run.steps(len(matcher.left), TILE_ROWS):
        for i, j in matcher.all_candidates(ids, every):
            yield matcher.matches(i, j)


def _occurs(rows: DistinctRows, i: Ids, j: Ids) -> Mask:
    """Whether a copy of i stands before a copy of j. A model may be asymmetric, so two texts are
    scored in each order that their rows have."""
    return (rows.first_rows[i] < rows.last_rows[j]) & (i != j)


def _all_within(matcher: Matcher) -> Iterator[Matches]:
    rows = matcher.left
    for ids in matcher.run.steps(len(rows), TILE_ROWS, lambda share: share * (2 - share)):
        later = np.flatnonzero(rows.last_rows > rows.first_rows[ids[0]])
        for i, j in matcher.all_candidates(ids, later):
            occurs = _occurs(rows, i, j)
            yield matcher.matches(i[occurs], j[occurs])


def _near_within(matcher: Matcher, plan: SearchPlan) -> Iterator[Matches]:
    def score(i: Ids, j: Ids) -> Scores:
        occurs = _occurs(matcher.left, i, j)
        scores = np.full(len(i), RULED_OUT, np.float32)
        scores[occurs] = matcher.scores(i[occurs], j[occurs])
        return scores

    def score_either_way(i: Ids, j: Ids) -> Scores:
        return np.maximum(score(i, j), score(j, i))

    for i, j, _ in _near(matcher, plan, score_either_way):
        left, right = np.concatenate([i, j]), np.concatenate([j, i])
        scores = score(left, right)
        kept = scores >= matcher.threshold
        yield left[kept], right[kept], scores[kept]


def _near(
    matcher: Matcher, plan: SearchPlan, score: ScorePairs, one_is_enough: bool = False
) -> Iterator[Matches]:
    if not len(matcher.right):
        return
    nearby, is_within = Nearby(matcher), matcher.left is matcher.right
    neighbours = all_of(nearby.vectors, matcher.run.workers, is_inverted=plan.is_inverted)

    def find(ids: Ids, count: int) -> Nearest:
        """A row is no neighbour of its own."""
        queries, least = nearby.queries[ids], nearby.least[ids]
        cosines, found = neighbours.nearest(queries, count + is_within, least)
        return first_by(is_within & (found == ids[:, None]), (cosines, found), count)

    for ids in matcher.run.steps(len(matcher.left), QUERIES_A_STEP):
        yield from nearby.matches(find, ids, score, one_is_enough=one_is_enough)
        i, j = nearby.with_same_numbers(ids, earlier=is_within)
        scores = score(i, j)
        kept = scores >= matcher.threshold
        yield i[kept], j[kept], scores[kept]


def _gather(found: Iterable[Matches], known: Matches) -> Matches:
    """All the matches, once each and in order."""
    parts, total = [known], 0
    for part in found:
        parts.append(part)
        total += len(part[0])
        # Most are found from both ends.
        _check_count(total // 2)
    keys = np.concatenate([i << 32 | j for i, j, _ in parts])
    scores = np.concatenate([part[2] for part in parts])
    parts.clear()
    keys, places = np.unique(keys, return_index=True)
    return keys >> 32, keys & 0xFFFFFFFF, scores[places]


def _row_pairs(
    matches: Matches, left: DistinctRows, right: DistinctRows, *, rising: bool
) -> Matches:
    """From pairs of ids to pairs of rows, in order. `rising` keeps only those with i < j."""
    left_ids, right_ids, scores = matches
    copies = left.copies[left_ids]
    _check_count(int(copies.sum()) // 2)
    i = left.rows[ranges(left.starts[left_ids], copies)]
    right_ids, scores = np.repeat(right_ids, copies), np.repeat(scores, copies)

    starts = right.starts[right_ids]
    ends = starts + right.copies[right_ids]
    if rising:
        keys = right.ids[right.rows] << 32 | right.rows
        starts = np.searchsorted(keys, right_ids << 32 | i, side="right")
    partners = ends - starts
    _check_count(int(partners.sum()))
    keys = np.repeat(i << 32, partners) | right.rows[ranges(starts, partners)]
    order = np.argsort(keys, kind="stable")
    keys, scores = keys[order], np.repeat(scores, partners)[order]
    return keys >> 32, keys & 0xFFFFFFFF, scores
