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

    def score(
        self,
        left: TextBatch,
        i: Ids,
        right: TextBatch,
        j: Ids,
        cutoff: float = 0,
        same: bool = False,
        are_reworded: bool = False,
    ) -> Scores:
        """Scores, or the chances of `same`: 0 under the cutoff, NaN for a blank or refused text.

        `are_reworded` tells `same` that no pair is two spellings of one wording.
        """
        if not len(i):
            return np.empty(0, np.float32)
        model = self.model
        if are_reworded:
            return model._same_engine.reworded(left.take(i), right.take(j), self.workers, cutoff)
        options: dict[str, Any] = {"score_cutoff": cutoff, "workers": self.workers}
        options["on_error"] = "nan"
        if (same or self.has_ceiling) and len(i) < DENSE_FROM * (np.ptp(i) + np.ptp(j) + 2):
            pairs = left.take(i), right.take(j)
            if sum(text_sizes(side).mean() for side in pairs) <= SHORT_PAIR_BYTES:
                return (model.same if same else model.score)(*pairs, **options)
        indexed = model._same_indexed if same else model.score_indexed
        return _in_tiles(functools.partial(indexed, **options), left, i, right, j)

    def radius(self, threshold: float | None) -> float:
        """The least cosine of a pair that reaches the threshold, or with None of a pair that is the
        same; -inf if any pair may."""
        if threshold is not None:
            return float(self.model._radii([threshold])[0])
        radius = self.model._same_radius()
        return -np.inf if radius is None else radius

    @functools.cached_property
    def has_ceiling(self) -> bool:
        return self.radius(TOP_SCORE) > -np.inf

    def steps(
        self, ids: Ids, size: int, work: Callable[[float], float] = lambda share: share
    ) -> Iterator[Ids]:
        """As `blocks`. `work` turns a share of the ids into a share of the work."""
        done = 0
        for block in blocks(ids, size):
            yield block
            self.progress(work((done := done + len(block)) / len(ids)))


def _in_tiles(
    score: Callable[[TextBatch, Ids, Ids], Scores],
    left: TextBatch,
    i: Ids,
    right: TextBatch,
    j: Ids,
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
        scores[order] = score(both, first[order], second[order] + len(lefts))
    else:
        for half in np.split(order, [np.count_nonzero(places < len(larger) // 2)]):
            scores[half] = _in_tiles(score, left, i[half], right, j[half])
    return scores
