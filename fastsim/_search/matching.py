"""The two ways to find the pairs that reach a threshold: try all, or try near neighbours."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._native._core import TextBatch
from fastsim._scoring.model import Model
from fastsim._search.corpus import Ids, Scores, blocks
from fastsim._search.graph import Vectors
from fastsim._search.neighbours import Neighbours, are_within, embed

#: Parallel arrays of left ids, right ids and their scores.
Matches: TypeAlias = tuple[Ids, Ids, Scores]
ScorePairs: TypeAlias = Callable[[Ids, Ids], Scores]

TILE_ROWS, TILE_COLUMNS = 512, 4096
PAIRS_AT_ONCE = 1 << 16
QUERIES_A_STEP = 4096

FIRST_NEIGHBOURS = 16
WIDENING = 4
# Two signs that a match lies beyond the farthest neighbours: a near miss among them, and vectors
# that are still close, as in templated text. They only count in short lists, or a corpus full of
# them would be scored exhaustively.
NEAR_MISS = 0.5
CLOSE_COSINE = 0.75
SIGNS_COUNT_UNTIL = 64
# Scoring a pair costs about as much as scanning this many vectors.
SCANS_A_SCORE = 1000


@dataclasses.dataclass(frozen=True)
class Job:
    """What all steps of one search share. `progress(done, total)` is told of each step."""

    model: Model
    workers: int
    progress: Callable[[int, int], None] = lambda done, total: None

    def embed(self, texts: TextBatch) -> Vectors:
        return embed(self.model, texts, self.workers)

    def score(self, left: TextBatch, i: Ids, right: TextBatch, j: Ids) -> Scores:
        return self.model.score(left.take(i), right.take(j), workers=self.workers)

    def cross(self, left: TextBatch, i: Ids, right: TextBatch, j: Ids) -> Scores:
        return self.model.cdist(left.take(i), right.take(j), workers=self.workers)

    def steps(self, count: int, size: int) -> Iterator[Ids]:
        """As `blocks`, reporting progress."""
        for ids in blocks(count, size):
            self.progress(int(ids[0]), count)
            yield ids
        self.progress(count, count)


def exhaustive_matches(
    job: Job, left: TextBatch, i: Ids, right: TextBatch, j: Ids, threshold: float
) -> Iterator[Matches]:
    for part in blocks(j, TILE_COLUMNS):
        scores = job.cross(left, i, right, part)
        rows, columns = np.nonzero(scores >= threshold)
        yield i[rows], part[columns], scores[rows, columns]


def neighbour_matches(
    job: Job,
    neighbours: Neighbours,
    vectors: Vectors,
    queries: Ids,
    score: ScorePairs,
    threshold: float,
    *,
    one_is_enough: bool = False,
    reach: NDArray[np.float32] | None = None,
) -> Iterator[Matches]:
    """Scores each query's nearest neighbours, and more of them for as long as the farthest match.

    `vectors[query]` is a query's vector. `reach[query]` is set to the squared distance of the
    farthest neighbour that was scored, unless there were no others.
    """
    count = FIRST_NEIGHBOURS
    while len(queries) and len(neighbours):
        is_everything = count >= len(neighbours)
        count = min(count, len(neighbours))
        # A graph misses most inside a crowd, so long lists come from a scan where that is cheap.
        if count > FIRST_NEIGHBOURS and count * SCANS_A_SCORE >= len(neighbours):
            neighbours = Neighbours(neighbours.vectors)
        unfinished = []
        for part in blocks(queries, PAIRS_AT_ONCE // count):
            distances, found = neighbours.nearest(vectors[part], count, job.workers)
            scores = score_neighbours(score, part, found)
            goes_on = _may_have_more(distances, scores, threshold) & (not is_everything)
            if one_is_enough:
                goes_on &= scores.max(axis=1) < threshold
            rows, columns = np.nonzero((scores >= threshold) & ~goes_on[:, None])
            yield part[rows], found[rows, columns], scores[rows, columns]
            unfinished.append(part[goes_on])
            if reach is not None:
                reach[part] = np.inf if is_everything else distances[:, -1]
        if is_everything:
            return
        queries, count = np.concatenate(unfinished), count * WIDENING


def _may_have_more(distances: Scores, scores: Scores, threshold: float) -> NDArray[np.bool_]:
    count = scores.shape[1]
    best_of_farthest = scores[:, count // 2 :].max(axis=1)
    if count > SIGNS_COUNT_UNTIL:
        return best_of_farthest >= threshold
    is_close = are_within(distances[:, -1], CLOSE_COSINE)
    return is_close | (best_of_farthest >= threshold - NEAR_MISS)


def score_neighbours(score: ScorePairs, queries: Ids, found: Ids) -> Scores:
    return score(np.repeat(queries, found.shape[1]), found.ravel()).reshape(found.shape)
