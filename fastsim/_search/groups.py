"""Groups of duplicates.

Texts are taken in order, a block at a time, and compared only with the *kept* texts before them.
So no chain forms, and a thousand near-copies cost a few comparisons each.
"""

from collections.abc import Iterable

import numpy as np

from fastsim._search.corpus import Corpus, Ids, Scores, blocks
from fastsim._search.matching import (
    TILE_COLUMNS,
    Job,
    Matches,
    exhaustive_matches,
    neighbour_matches,
)
from fastsim._search.neighbours import Neighbours

BLOCK = 256


class Grouping:
    """`leaders[id]` is the earliest kept text that a text matches, or the text itself."""

    def __init__(self, job: Job, corpus: Corpus, threshold: float) -> None:
        self.job, self.corpus, self.texts, self.threshold = job, corpus, corpus.texts, threshold
        self.leaders = np.arange(len(corpus))
        self.kept = np.empty(len(corpus), np.int64)
        self.kept_count = 0

    def run(self) -> Ids:
        """For each row, the row that it is grouped under."""
        for block in self.job.steps(len(self.corpus), BLOCK):
            self.match_earlier_blocks(block)
            self.settle(self.match_within(self.unmatched(block)))
            self.keep(self.unmatched(block))
        rows = self.corpus.spread(self.corpus.first_rows[self.leaders], -1)
        return np.where(rows < 0, np.arange(len(rows)), rows)

    def match_earlier_blocks(self, block: Ids) -> None:
        for kept in blocks(self.kept[: self.kept_count], TILE_COLUMNS):
            for earlier, later, _ in self.all_matches(kept, self.unmatched(block)):
                np.minimum.at(self.leaders, later, earlier)

    def match_within(self, ids: Ids) -> tuple[Ids, Ids]:
        """The matching pairs among texts of one block, in order of the earlier text."""
        earlier, later = ids[np.array(np.triu_indices(len(ids), 1))]
        return self.matching(earlier, later)

    def settle(self, pairs: tuple[Ids, Ids]) -> None:
        leaders = self.leaders
        for earlier, later in zip(*(side.tolist() for side in pairs), strict=True):
            if leaders[earlier] == earlier and leaders[later] == later:
                leaders[later] = earlier

    def keep(self, ids: Ids) -> None:
        self.kept[self.kept_count : self.kept_count + len(ids)] = ids
        self.kept_count += len(ids)

    def unmatched(self, ids: Ids) -> Ids:
        return ids[self.leaders[ids] == ids]

    def matching(self, earlier: Ids, later: Ids) -> tuple[Ids, Ids]:
        matches = self.job.score(self.texts, earlier, self.texts, later) >= self.threshold
        return earlier[matches], later[matches]

    def all_matches(self, earlier: Ids, later: Ids) -> Iterable[Matches]:
        return exhaustive_matches(self.job, self.texts, earlier, self.texts, later, self.threshold)


class IndexedGrouping(Grouping):
    """Compares a text only with its near neighbours, in an index that grows as texts are kept."""

    def __init__(self, job: Job, corpus: Corpus, threshold: float) -> None:
        super().__init__(job, corpus, threshold)
        self.vectors = job.embed(corpus.texts)
        self.kept_vectors = np.empty_like(self.vectors)
        self.neighbours = Neighbours(self.kept_vectors[:0])
        self.reach = np.full(len(corpus), np.inf, np.float32)

    def match_earlier_blocks(self, block: Ids) -> None:
        def score(later: Ids, places: Ids) -> Scores:
            return self.job.score(self.texts, self.kept[places], self.texts, later)

        for later, places, _ in neighbour_matches(
            self.job, self.neighbours, self.vectors, block, score, self.threshold, reach=self.reach
        ):
            np.minimum.at(self.leaders, later, self.kept[places])

    def match_within(self, ids: Ids) -> tuple[Ids, Ids]:
        """Only the pairs that would have been neighbours, had the block been in the index."""
        vectors = self.vectors[ids].astype(np.float32)
        # Not `@`: NumPy's BLAS would start threads of its own.
        dots = np.einsum("ik,jk->ij", vectors, vectors)
        is_near = dots.diagonal()[:, None] + dots.diagonal() - 2 * dots <= self.reach[ids]
        earlier, later = np.nonzero(np.triu(is_near, 1))
        return self.matching(ids[earlier], ids[later])

    def keep(self, ids: Ids) -> None:
        self.kept_vectors[self.kept_count : self.kept_count + len(ids)] = self.vectors[ids]
        super().keep(ids)
        self.neighbours.vectors = self.kept_vectors[: self.kept_count]
        self.neighbours.update_graph(self.job.workers)
