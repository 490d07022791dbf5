"""Every pair of rows that reaches a threshold. Distinct texts are matched, then copies added."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from fastsim._engine.runtime import check_fits
from fastsim._search.corpus import Corpus, Ids, Scores, ranges
from fastsim._search.matching import (
    QUERIES_A_STEP,
    TILE_ROWS,
    Job,
    Matches,
    exhaustive_matches,
    neighbour_matches,
)
from fastsim._search.neighbours import Neighbours

# A pair takes 20 bytes in the result, and this many while the list is put in order.
BYTES_A_PAIR = 64
# Fewer pairs than this always fit.
SAMPLE_FROM = 1 << 22


def pairs_within(
    job: Job, corpus: Corpus, neighbours: Neighbours | None, threshold: float
) -> Matches:
    """Rows i < j, with row i as the left text."""
    if neighbours is None:
        found = _all_within(job, corpus, threshold)
    else:
        found = _near_within(job, corpus, neighbours, threshold)
    repeated = np.flatnonzero(corpus.copies > 1)
    return _row_pairs(_gather(found, _equal(repeated, repeated)), corpus, corpus, rising=True)


def pairs_across(
    job: Job, left: Corpus, right: Corpus, neighbours: Neighbours | None, threshold: float
) -> Matches:
    def found() -> Iterator[Matches]:
        def score(i: Ids, j: Ids) -> Scores:
            return job.score(left.texts, i, right.texts, j)

        if neighbours is None:
            every = np.arange(len(right))
            for ids in job.steps(len(left), TILE_ROWS):
                yield from exhaustive_matches(job, left.texts, ids, right.texts, every, threshold)
        else:
            vectors = job.embed(left.texts)
            for ids in job.steps(len(left), QUERIES_A_STEP):
                yield from neighbour_matches(job, neighbours, vectors, ids, score, threshold)

    twins = right.find(left.texts)
    shared = np.flatnonzero(twins >= 0)
    return _row_pairs(_gather(found(), _equal(shared, twins[shared])), left, right, rising=False)


def refuse_if_too_many(job: Job, left: Corpus, right: Corpus, threshold: float) -> None:
    """Refuses before the search, from the count of copies and from a sample of all pairs."""
    possible = len(left.rows) * len(right.rows)
    if left is right:
        possible //= 2
        _check_count(int((left.copies * (left.copies - 1) // 2).sum()))
    if possible < SAMPLE_FROM:
        return
    size, random = math.isqrt(possible) // 4, np.random.default_rng(0)
    i, j = (side.ids[random.choice(side.rows, size)] for side in (left, right))
    hits = np.count_nonzero(job.score(left.texts, i, right.texts, j) >= threshold)
    _check_count(int((hits - 4 * math.sqrt(hits)) / size * possible))


def _equal(i: Ids, j: Ids) -> Matches:
    return i, j, np.full(len(i), 5, np.float32)


def _check_count(pairs: int) -> None:
    check_fits(
        BYTES_A_PAIR * pairs,
        f"a list of {pairs:,} or more matching pairs",
        "ask for groups instead, or raise the threshold",
    )


def _all_within(job: Job, corpus: Corpus, threshold: float) -> Iterator[Matches]:
    """A model may be asymmetric, so two texts are scored in each order that their rows have."""
    for ids in job.steps(len(corpus), TILE_ROWS):
        later = np.flatnonzero(corpus.last_rows > corpus.first_rows[ids[0]])
        yield from exhaustive_matches(job, corpus.texts, ids, corpus.texts, later, threshold)


def _near_within(
    job: Job, corpus: Corpus, neighbours: Neighbours, threshold: float
) -> Iterator[Matches]:
    def score(i: Ids, j: Ids) -> Scores:
        """-1 where no copy of text i stands before a copy of text j."""
        occurs = (corpus.first_rows[i] < corpus.last_rows[j]) & (i != j)
        scores = np.full(len(i), -1, np.float32)
        scores[occurs] = job.score(corpus.texts, i[occurs], corpus.texts, j[occurs])
        return scores

    def score_either_way(i: Ids, j: Ids) -> Scores:
        return np.maximum(score(i, j), score(j, i))

    vectors = neighbours.vectors
    for ids in job.steps(len(corpus), QUERIES_A_STEP):
        for i, j, _ in neighbour_matches(
            job, neighbours, vectors, ids, score_either_way, threshold
        ):
            left, right = np.concatenate([i, j]), np.concatenate([j, i])
            scores = score(left, right)
            kept = scores >= threshold
            yield left[kept], right[kept], scores[kept]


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


def _row_pairs(matches: Matches, left: Corpus, right: Corpus, *, rising: bool) -> Matches:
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
