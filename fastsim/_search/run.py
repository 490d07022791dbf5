"""What all steps of one search share."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fastsim._native._core import TextBatch, join_batches, text_sizes
from fastsim._scoring.model import Model
from fastsim._search.arrays import TOP_SCORE, Ids, Scores, blocks

# An analysed text takes about 35 times its bytes.
TILE_BYTES = 1 << 21
# The models with a ceiling read a short text again faster than they fetch its analysis from memory,
# unless it is in this many pairs.
SHORT_PAIR_BYTES, DENSE_FROM = 500, 16


@dataclasses.dataclass(frozen=True)
class SearchRun:
    """`progress(share)` is told, after each step, what share of the work is done."""

    model: Model
    workers: int
    progress: Callable[[float], None] = lambda share: None

    def score(self, left: TextBatch, i: Ids, right: TextBatch, j: Ids, cutoff: float = 0) -> Scores:
        """0 under the cutoff, and NaN for a blank or refused text."""
        if not len(i):
            return np.empty(0, np.float32)
        options: dict[str, Any] = {"score_cutoff": cutoff, "workers": self.workers}
        options["on_error"] = "nan"
        if self.has_ceiling and len(i) < DENSE_FROM * (np.ptp(i) + np.ptp(j) + 2):
            pairs = left.take(i), right.take(j)
            if sum(text_sizes(side).mean() for side in pairs) <= SHORT_PAIR_BYTES:
                return self.model.score(*pairs, **options)
        return self._score_in_tiles(left, i, right, j, options)

    def _score_in_tiles(
        self, left: TextBatch, i: Ids, right: TextBatch, j: Ids, options: dict[str, Any]
    ) -> Scores:
        """Analyses each text once a tile. The larger side is halved until a tile fits in memory."""
        (lefts, first), (rights, second) = (np.unique(ids, return_inverse=True) for ids in (i, j))
        sides = (left.take(lefts), first), (right.take(rights), second)
        sizes = [int(text_sizes(texts).sum()) * (len(texts) > 1) for texts, _ in sides]
        # In the order of the larger side, so that only the smaller one need stay in cache.
        larger, places = sides[sizes[1] > sizes[0]]
        scores, order = np.empty(len(i), np.float32), np.argsort(places, kind="stable")
        if sum(sizes) <= TILE_BYTES:
            both = join_batches([texts for texts, _ in sides])
            pairs = first[order], second[order] + len(lefts)
            scores[order] = self.model.score_indexed(both, *pairs, **options)
        else:
            for half in np.split(order, [np.count_nonzero(places < len(larger) // 2)]):
                scores[half] = self._score_in_tiles(left, i[half], right, j[half], options)
        return scores

    def radius(self, threshold: float) -> float:
        """The least cosine of a pair that reaches the threshold; -inf if any pair may."""
        return float(self.model._radii([threshold])[0])

    @functools.cached_property
    def has_ceiling(self) -> bool:
        return self.radius(TOP_SCORE) > -np.inf

    def steps(
        self, count: int, size: int, work: Callable[[float], float] = lambda share: share
    ) -> Iterator[Ids]:
        """As `blocks`. `work` turns a share of the ids into a share of the work."""
        for ids in blocks(count, size):
            yield ids
            self.progress(work((int(ids[-1]) + 1) / count))
