"""Stage 3: whether two rows match.

In every column the texts must be the `same`, or, given a threshold, score that much. Where both
hold much that many rows share, such as a prompt, so must what is left without it. The score of two
rows is the lowest of the model's scores for their whole texts.
"""

import copy
from typing import NamedTuple

import numpy as np

from fastsim._native import _core
from fastsim._native._core import TextBatch
from fastsim._scoring.same import SAME_FROM
from fastsim._search import sketches
from fastsim._search.arrays import TOP_SCORE, Hashes, Ids, Mask, Matches, Scores
from fastsim._search.columns import BLANK, READ, Column, are_equal
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._search.wordings import Wordings

#: Stands for the score of a pair that does not match.
RULED_OUT = -1


class OwnTexts(NamedTuple):
    """A column without its shared text. See csrc/search/shared_text.hpp."""

    phrases: Hashes
    texts: TextBatch
    sizes: Ids
    frames: Hashes
    is_framed: Mask

    @classmethod
    def of(cls, column: Column, phrases: Hashes, workers: int) -> "OwnTexts":
        """An `Index` is searched again and again, and mostly has the same phrases cut out."""
        own: OwnTexts | None = column.cache.get(cls)
        if own is None or not np.array_equal(own.phrases, phrases):
            texts, frames, is_framed = _core.own_texts(column.texts, phrases, workers)
            is_read = column.statuses == READ
            own = cls(
                phrases, texts, _core.text_sizes(texts), frames * is_read, is_framed & is_read
            )
            column.cache[cls] = own
        return own


class ColumnPair(NamedTuple):
    """`own` holds both sides without their shared text, if there is any."""

    left: Column
    right: Column
    own: tuple[OwnTexts, OwnTexts] | None

    def have_one_frame(self, i: Ids, j: Ids) -> Mask:
        """Whether the same text was cut out of both."""
        if self.own is None:
            return np.zeros(len(i), bool)
        frames = self.own[0].frames[i]
        return (frames == self.own[1].frames[j]) & (frames != 0)

    def sizes(self, i: Ids, j: Ids) -> Ids:
        """The bytes that are read of the right text, unless the two match."""
        if self.own is None:
            return self.right.sizes[j]
        return np.where(self.have_one_frame(i, j), self.own[1].sizes[j], self.right.sizes[j])


class Matcher:
    """Judges ids `i` of `left` against ids `j` of `right`, which may be the same collection."""

    def __init__(
        self,
        run: SearchRun,
        left: DistinctRows,
        right: DistinctRows,
        threshold: float | None,
        whole_texts: bool = False,
    ) -> None:
        self.run, self.left, self.right, self.threshold = run, left, right, threshold
        self.is_within = left is right
        #: The least cosine of two texts that match, unless by `same` they have one wording.
        self.radius = run.radius(threshold)
        self.has_radius = self.radius > -np.inf
        self._uses_sketches = False
        self.columns = [
            self._paired(*columns, whole_texts)
            for columns in zip(left.columns, right.columns, strict=True)
        ]

    def _paired(self, left: Column, right: Column, whole_texts: bool) -> ColumnPair:
        if whole_texts or not len(phrases := np.union1d(left.common_phrases, right.common_phrases)):
            return ColumnPair(left, right, None)
        own = [OwnTexts.of(column, phrases, self.run.workers) for column in (left, right)]
        return ColumnPair(left, right, (own[0], own[1]))

    def with_sketches(self) -> "Matcher":
        """One that is faster, and may miss a rare match of `same`."""
        twin = copy.copy(self)
        twin._uses_sketches = self.threshold is None and sketches.foretell(self.run)
        return twin

    def are_likely(self, i: Ids, j: Ids) -> Mask:
        """False for a pair that the sketches make most unlikely to match."""
        likely = np.ones(len(i), bool)
        for left, right, _ in self.columns if self._uses_sketches else ():
            likely &= sketches.compare(self.run, left, i, right, j)[0]
        return likely

    def count_framed(self) -> int:
        """How many rows of `left` are also judged without their shared text."""
        is_cut = [column.own[0].frames != 0 for column in self.columns if column.own]
        return int(self.left.copies[np.any(is_cut, axis=0)].sum()) if is_cut else 0

    def matches(self, i: Ids, j: Ids) -> Matches:
        scores = self.scores(i, j)
        return i[scores >= 0], j[scores >= 0], scores[scores >= 0]

    def scores(self, i: Ids, j: Ids) -> Scores:
        """RULED_OUT for a pair that does not match."""
        scores, still = np.full(len(i), TOP_SCORE, np.float32), np.arange(len(i))
        # The cheap checks of all columns come before the dear ones.
        for check in (self._by_vectors, self._by_what_differs, self._by_whole_texts):
            for column in self.columns if len(still) else ():
                scores[still] = np.minimum(scores[still], check(column, i[still], j[still]))
                still = still[scores[still] >= 0]
        return scores

    def _by_vectors(self, column: ColumnPair, i: Ids, j: Ids) -> Scores:
        passes = column.left.vectors.cosines(i, column.right.vectors, j) >= self.radius
        if self.threshold is None and len(far := np.flatnonzero(~passes)):
            left, right = (Wordings.of_column(self.run, side) for side in column[:2])
            passes[far] = left.are_shared(i[far], right, j[far])
        return _verdicts(passes)

    def _by_what_differs(self, column: ColumnPair, i: Ids, j: Ids) -> Scores:
        passes = np.ones(len(i), bool)
        if column.own is not None:
            (left, right), one = column.own, column.have_one_frame(i, j)
            passes[one] = self._judge(left.texts, i[one], right.texts, j[one]) >= 0
            other = ~one & left.is_framed[i] & right.is_framed[j]
            a, b = column.left.texts.take(i[other]), column.right.texts.take(j[other])
            a, b = (_core.differing_texts(*sides, self.run.workers) for sides in ((a, b), (b, a)))
            passes[other] = self._judge(a, np.arange(len(a)), b, np.arange(len(b))) >= 0
        return _verdicts(passes)

    def _by_whole_texts(self, column: ColumnPair, i: Ids, j: Ids) -> Scores:
        left, right, _ = column
        read = np.flatnonzero((left.statuses[i] == READ) & (right.statuses[j] == READ))
        scores = np.full(len(i), np.nan, np.float32)
        scores[(left.statuses[i] == BLANK) & (right.statuses[j] == BLANK)] = TOP_SCORE
        is_reworded = np.zeros(len(read), bool)
        if self._uses_sketches:
            is_reworded = sketches.compare(self.run, left, i[read], right, j[read])[1]
        for some, are_reworded in ((read[is_reworded], True), (read[~is_reworded], False)):
            scores[some] = self._judge(left.texts, i[some], right.texts, j[some], are_reworded)
        if self.threshold is None:
            read = read[scores[read] >= 0]
            scores[read] = self.run.score(left.texts, i[read], right.texts, j[read])
            scores[read] = np.nan_to_num(scores[read])  # too long for this model, though the same
        return _equal_where_unread(scores, left.texts, i, right.texts, j)

    def _judge(
        self, left: TextBatch, i: Ids, right: TextBatch, j: Ids, are_reworded: bool = False
    ) -> Scores:
        """The score, or by `same` the chance; RULED_OUT if that is too low."""
        least = SAME_FROM if self.threshold is None else self.threshold
        values = self.run.score(left, i, right, j, least, self.threshold is None, are_reworded)
        values[values < least] = RULED_OUT
        return _equal_where_unread(values, left, i, right, j)


def _verdicts(passes: Mask) -> Scores:
    return np.where(passes, np.float32(TOP_SCORE), np.float32(RULED_OUT))


def _equal_where_unread(
    scores: Scores, left: TextBatch, i: Ids, right: TextBatch, j: Ids
) -> Scores:
    """A text that has no score matches only its equal."""
    if len(unread := np.flatnonzero(np.isnan(scores))):
        scores[unread] = _verdicts(are_equal(left.take(i[unread]), right.take(j[unread])))
    return scores
