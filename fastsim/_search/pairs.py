"""Stage 4, for a list of pairs: distinct rows are matched, and then their copies added."""

import math
from collections.abc import Iterator

import numpy as np

from fastsim._engine.runtime import check_fits
from fastsim._search.arrays import TOP_SCORE, Ids, Mask, Matches, blocks, joined_matches, ranges
from fastsim._search.candidates import TILE_ROWS, AllPairs, Finder
from fastsim._search.groups import QUERIES_AT_ONCE, Duplicates
from fastsim._search.rows import DistinctRows
from fastsim._search.verify import Matcher

WIDENING = 4
# A pair takes 20 bytes in the result, and this many while the list is put in order.
BYTES_A_PAIR = 64
# Fewer pairs than this always fit.
SAMPLE_FROM = 1 << 22


def list_pairs(finder: Finder) -> Matches:
    """Within one collection, rows i < j, with row i as the left text."""
    matcher, parts, total = finder.matcher, [], 0
    _refuse_if_too_many(matcher)
    for part in _matches(finder):
        parts.append(part)
        _check_count(total := total + len(part[0]))
    i, j, scores = joined_matches(parts)
    parts.clear()
    once = np.unique(i << 32 | j, return_index=True)[1]
    return _row_pairs((i[once], j[once], scores[once]), matcher.left, matcher.right)


def one_match_each(finder: Finder) -> Duplicates:
    """For each left row, the best right row that is found to match. No list of pairs is held."""
    left, right = finder.matcher.left, finder.matcher.right
    partners, best = np.full(len(left), -1), np.full(len(left), np.nan, np.float32)
    for found in _matches(finder, one_is_enough=True):
        order = np.lexsort((found[1], -found[2], found[0]))
        i, j, scores = (
            column[order[np.diff(found[0][order], prepend=-1) != 0]] for column in found
        )
        is_better = ~(scores <= best[i])
        partners[i[is_better]], best[i[is_better]] = (
            right.first_rows[j[is_better]],
            scores[is_better],
        )
    return Duplicates(left.spread(partners, -1), left.spread(best, np.nan))


def _matches(finder: Finder, one_is_enough: bool = False) -> Iterator[Matches]:
    """Pairs of ids, some of them twice."""
    matcher, steps = finder.matcher, finder.matcher.run.steps
    left, right, every = matcher.left, matcher.right, np.arange(len(matcher.left))
    twins = np.where(left.copies > 1, every, -1) if matcher.is_within else right.find(left)
    yield every[twins >= 0], twins[twins >= 0], np.full((twins >= 0).sum(), TOP_SCORE, np.float32)
    if isinstance(finder, AllPairs):
        for ids in steps(every, TILE_ROWS, lambda share: share ** (1 + matcher.is_within)):
            for i, j in finder.of(ids, np.arange(ids[-1] if matcher.is_within else len(right))):
                yield _verified(matcher, i, j)[0]
        return
    for ids in steps(every, QUERIES_AT_ONCE):
        effort = 1
        # A list is made longer for as long as its farthest match.
        while len(ids):
            unfinished = []
            for part in blocks(ids, QUERIES_AT_ONCE // effort):
                i, j, is_near_the_cut = finder.of(part, effort)
                found, is_match = _verified(matcher, i, j)
                yield found
                unfinished.append(np.unique(i[is_match & is_near_the_cut & (not one_is_enough)]))
            ids, effort = np.concatenate(unfinished), effort * WIDENING


def _verified(matcher: Matcher, i: Ids, j: Ids) -> tuple[Matches, Mask]:
    """The matches of queries `i` and their candidates `j`, and which candidates gave one."""
    if matcher.is_within:
        i, j = j, i
    scores = matcher.scores(i, j)
    found = [(i[scores >= 0], j[scores >= 0], scores[scores >= 0])]
    if matcher.is_within:
        # A model may be asymmetric, so two texts are scored in each order that their rows have.
        turned = matcher.left.first_rows[j] < matcher.left.last_rows[i]
        found.append(matcher.matches(j[turned], i[turned]))
    return joined_matches(found), scores >= 0


def _refuse_if_too_many(matcher: Matcher) -> None:
    """Refuses before the search, from the count of copies and from a sample of all pairs."""
    left, right = matcher.left, matcher.right
    possible = len(left.rows) * len(right.rows) // (1 + matcher.is_within)
    if matcher.is_within:
        _check_count(int((left.copies * (left.copies - 1) // 2).sum()))
    if possible >= SAMPLE_FROM:
        size, random = math.isqrt(possible) // 4, np.random.default_rng(0)
        i, j = (side.ids[random.choice(side.rows, size)] for side in (left, right))
        hits = len(matcher.matches(i, j)[0])
        _check_count(int((hits - 4 * math.sqrt(hits)) / size * possible))


def _check_count(pairs: int) -> None:
    what = f"a list of {pairs:,} or more matching pairs"
    check_fits(BYTES_A_PAIR * pairs, what, "ask for groups instead")


def _row_pairs(matches: Matches, left: DistinctRows, right: DistinctRows) -> Matches:
    """From pairs of ids to pairs of rows, in order."""
    left_ids, right_ids, scores = matches
    copies = left.copies[left_ids]
    _check_count(int(copies.sum()) // 2)
    i = left.rows[ranges(left.starts[left_ids], copies)]
    right_ids, scores = np.repeat(right_ids, copies), np.repeat(scores, copies)

    starts = right.starts[right_ids]
    ends = starts + right.copies[right_ids]
    if left is right:
        keys = right.ids[right.rows] << 32 | right.rows
        starts = np.searchsorted(keys, right_ids << 32 | i, side="right")
    partners = ends - starts
    _check_count(int(partners.sum()))
    keys = np.repeat(i << 32, partners) | right.rows[ranges(starts, partners)]
    order = np.argsort(keys, kind="stable")
    keys, scores = keys[order], np.repeat(scores, partners)[order]
    return keys >> 32, keys & 0xFFFFFFFF, scores
