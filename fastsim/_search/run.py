"""What all steps of one search share."""

import dataclasses
from collections.abc import Callable, Iterator

import numpy as np

from fastsim._native._core import TextBatch, join_batches
from fastsim._scoring.model import Model
from fastsim._search.arrays import TOP_SCORE, Ids, Scores, blocks


@dataclasses.dataclass(frozen=True)
class SearchRun:
    """`progress(share)` is told, after each step, what share of the work is done."""

    model: Model
    workers: int
    progress: Callable[[float], None] = lambda share: None

    def score(self, left: TextBatch, i: Ids, right: TextBatch, j: Ids, cutoff: float = 0) -> Scores:
        """0 under the cutoff, and NaN for a blank or refused text. Each text is analysed once."""
        if not len(i):
            return np.empty(0, np.float32)
        (lefts, first), (rights, second) = (np.unique(ids, return_inverse=True) for ids in (i, j))
        return self.model.score_indexed(
            join_batches([left.take(lefts), right.take(rights)]),
            first,
            second + len(lefts),
            score_cutoff=cutoff,
            workers=self.workers,
            on_error="nan",
        )

    def radius(self, threshold: float) -> float:
        """The least cosine of a pair that reaches the threshold; -inf if any pair may."""
        return float(self.model._radii([threshold])[0])

    @property
    def has_ceiling(self) -> bool:
        return self.radius(TOP_SCORE) > -np.inf

    def steps(
        self, count: int, size: int, work: Callable[[float], float] = lambda share: share
    ) -> Iterator[Ids]:
        """As `blocks`. `work` turns a share of the ids into a share of the work."""
        for ids in blocks(count, size):
            yield ids
            self.progress(work((int(ids[-1]) + 1) / count))
