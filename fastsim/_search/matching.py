"""What it means for two rows to match.

Every column must reach the threshold. Where both texts hold much that many rows share, such as a
prompt or a footer, what is left without it must reach the threshold too. The score of two rows is
the lowest of the model's scores for their whole texts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastsim._native import _core
from fastsim._native._core import TextBatch
from fastsim._search.arrays import TOP_SCORE, Hashes, Ids, Mask, Matches, Scores, blocks
from fastsim._search.columns import BLANK, READ, Column, are_equal
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun

#: Stands for the score of a pair that is known not to match.
RULED_OUT = -1
TILE_ROWS, TILE_COLUMNS = 512, 4096
PAIRS_AT_ONCE = 1 << 16


class OwnTexts(NamedTuple):
    """A column without its shared text. See csrc/search/shared_text.hpp."""

    texts: TextBatch
    sizes: Ids
    frames: Hashes
    is_framed: Mask

    @classmethod
    def of(cls, rows: DistinctRows, at: int, phrases: Hashes, workers: int) -> "OwnTexts":
        """An `Index` is searched again and again, and mostly has the same phrases cut out."""
        known_phrases, own = rows.cache.get((cls, at), (None, None))
        if own is None or not np.array_equal(known_phrases, phrases):
            column = rows.columns[at]
            texts, frames, is_framed = _core.own_texts(column.texts, phrases, workers)
            is_read = column.statuses == READ
            own = cls(texts, _core.text_sizes(texts), frames * is_read, is_framed & is_read)
            rows.cache[cls, at] = phrases, own
        return own


class ColumnPair(NamedTuple):
    """`own` holds both sides without their shared text, if there is any."""

    left: Column
    right: Column
    own: tuple[OwnTexts, OwnTexts] | None

    def have_same_frame(self, i: Ids, j: Ids) -> Mask:
        """Whether the same text was cut out of both."""
        if self.own is None:
            return np.zeros(j.shape, bool)
        frames = self.own[0].frames[i]
        return (frames == self.own[1].frames[j]) & (frames != 0)

    def sizes(self, i: Ids, j: Ids) -> tuple[Ids, Ids]:
        """The bytes that are read of each side, unless the two match."""
        left, right = self.left.sizes[i], self.right.sizes[j]
        if self.own is None:
            return left, right
        same = self.have_same_frame(i, j)
        return np.where(same, self.own[0].sizes[i], left), np.where(
            same, self.own[1].sizes[j], right
        )


class Matcher:
    """Scores ids `i` of `left` against ids `j` of `right`, which may be the same collection."""

    def __init__(
        self,
        run: SearchRun,
        left: DistinctRows,
        right: DistinctRows,
        threshold: float,
        whole_texts: bool = False,
    ) -> None:
        self.run, self.left, self.right, self.threshold = run, left, right, threshold
        self.radius = run.radius(threshold)
        self.has_radius = self.radius > -np.inf
        #: The first is the one that `all_candidates` looks at.
        self.columns = [self._column_pair(at, whole_texts) for at in range(len(left.columns))]

    def _column_pair(self, at: int, whole_texts: bool) -> ColumnPair:
        left, right = self.left.columns[at], self.right.columns[at]
        if whole_texts or not len(phrases := np.union1d(left.common_phrases, right.common_phrases)):
            return ColumnPair(left, right, None)
        own = [OwnTexts.of(rows, at, phrases, self.run.workers) for rows in (self.left, self.right)]
        return ColumnPair(left, right, (own[0], own[1]))

    def count_framed(self) -> int:
        """How many rows of `left` are also judged without their shared text."""
        is_cut = [column.own[0].frames != 0 for column in self.columns if column.own]
        return int(self.left.copies[np.any(is_cut, axis=0)].sum()) if is_cut else 0

    def matches(self, i: Ids, j: Ids) -> Matches:
        scores = self.scores(i, j)
        is_match = scores >= self.threshold
        return i[is_match], j[is_match], scores[is_match]

    def scores(self, i: Ids, j: Ids) -> Scores:
        """A pair that doesn't match gets some value under the threshold."""
        scores = np.full(len(i), TOP_SCORE, np.float32)
        # The cheap checks of all columns come before the dear ones.
        for check in (self._by_vectors, self._by_what_differs, self._by_whole_texts):
            for column in self.columns:
                still = np.flatnonzero(scores >= self.threshold)
                scores[still] = np.minimum(scores[still], check(column, i[still], j[still]))
        return scores

    def _by_vectors(self, column: ColumnPair, i: Ids, j: Ids) -> Scores:
        scores = np.full(len(i), TOP_SCORE, np.float32)
        if self.has_radius:
            scores[column.left.vectors.cosines(i, column.right.vectors, j) < self.radius] = (
                RULED_OUT
            )
        return scores

    def _by_what_differs(self, column: ColumnPair, i: Ids, j: Ids) -> Scores:
        """Only rules out, so that a score that is reported is that of the whole texts."""
        scores = np.full(len(i), TOP_SCORE, np.float32)
        if column.own is not None:
            (left, right), same = column.own, column.have_same_frame(i, j)
            scores[same] = self._score_texts(left.texts, i[same], right.texts, j[same])
            other = ~same & left.is_framed[i] & right.is_framed[j]
            a, b = column.left.texts.take(i[other]), column.right.texts.take(j[other])
            a, b = (_core.differing_texts(*sides, self.run.workers) for sides in ((a, b), (b, a)))
            scores[other] = self._score_texts(a, np.arange(len(a)), b, np.arange(len(b)))
            scores[scores >= self.threshold] = TOP_SCORE
        return scores

    def _by_whole_texts(self, column: ColumnPair, i: Ids, j: Ids) -> Scores:
        left, right = column.left, column.right
        scores = self._score_texts(left.texts, i, right.texts, j)
        scores[(left.statuses[i] == BLANK) & (right.statuses[j] == BLANK)] = TOP_SCORE
        return scores

    def _score_texts(self, left: TextBatch, i: Ids, right: TextBatch, j: Ids) -> Scores:
        """A blank or refused text matches only its equal."""
        # With no radius a cutoff saves nothing, and near misses guide the index method.
        scores = self.run.score(left, i, right, j, self.threshold if self.has_radius else 0)
        if len(unread := np.flatnonzero(np.isnan(scores))):
            is_equal = are_equal(left.take(i[unread]), right.take(j[unread]))
            scores[unread] = np.where(is_equal, TOP_SCORE, RULED_OUT)
        return scores

    def all_candidates(self, i: Ids, j: Ids) -> Iterator[tuple[Ids, Ids]]:
        """Every pair of these that the ceiling allows to match, in batches that go up the longer
        list. Precondition: the shorter has at most TILE_ROWS ids."""
        sides = [(i, self.columns[0].left.vectors), (j, self.columns[0].right.vectors)]
        way = 1 if len(i) <= len(j) else -1
        (few, their_vectors), (many, vectors) = sides[::way]
        queries, least = their_vectors[few], np.full(len(few), self.radius, np.float32)
        parts, waiting = [], 0
        for tile in blocks(many, TILE_COLUMNS):
            query, place = vectors[tile].within(queries, least, self.run.workers)
            parts.append((few[query], tile[place])[::way])
            waiting += len(query)
            if waiting >= PAIRS_AT_ONCE or tile[-1] == many[-1]:
                left, right = map(np.concatenate, zip(*parts, strict=True))
                parts, waiting = [], 0
                yield left, right
