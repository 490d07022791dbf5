"""Stage 1: the rows of a collection with their vectors, and identical ones collapsed."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError
from fastsim._errors import TextError
from fastsim._native import _core
from fastsim._native._core import TextBatch
from fastsim._search.arrays import Hashes, Ids, Mask, numbered
from fastsim._search.columns import BLANK, READ, Column, are_equal
from fastsim._search.run import SearchRun


class DistinctRows:
    """The distinct rows that hold some text, in order of first appearance. It never changes.

    A distinct row's *id* is its place in each of `columns`. `ids[row]` is the id of a row of the
    user's collection, or -1 if that row has no text.
    """

    def __init__(self, columns: Sequence[Column], ids: Ids) -> None:
        self.columns, self.ids = columns, ids
        #: The rows that have an id, grouped by id. Those of one id start at `starts[id]`.
        self.rows = np.argsort(ids, kind="stable")[np.count_nonzero(ids < 0) :]
        self.copies = np.bincount(ids[self.rows], minlength=len(self))
        self.starts = np.cumsum(self.copies) - self.copies
        self.first_rows = self.rows[self.starts]
        self.last_rows = self.rows[self.starts + self.copies - 1]

    @classmethod
    def read(
        cls, run: SearchRun, texts: Sequence[TextBatch], on_error: OnError, side: str | None = None
    ) -> "DistinctRows":
        """Refuses a bad text now, by its own position, and not an hour into the search."""
        distinct, ids = numbered(first_equal_rows(texts))
        try:
            columns = [Column.read(run, column.take(distinct), on_error) for column in texts]
        except TextError as error:
            raise TextError(error.reason, int(distinct[error.position]), side) from None
        if (is_text := has_text(columns)).all():
            return cls(columns, ids)
        return cls._renumbered(columns, np.where(is_text[ids], ids, -1))

    @classmethod
    def collapse(cls, columns: Sequence[Column]) -> "DistinctRows":
        firsts = first_equal_rows([column.texts for column in columns])
        return cls._renumbered(columns, np.where(has_text(columns), firsts, -1))

    @classmethod
    def _renumbered(cls, columns: Sequence[Column], places: Ids) -> "DistinctRows":
        """`places[row]` is where a row stands in `columns`, or -1."""
        rows = np.flatnonzero(places >= 0)
        used, first_rows, ranks = np.unique(places[rows], return_index=True, return_inverse=True)
        order = np.argsort(first_rows, kind="stable")
        ids = np.full(len(places), -1)
        ids[rows] = np.argsort(order, kind="stable")[ranks]
        return cls([column.take(used[order]) for column in columns], ids)

    def __len__(self) -> int:
        return len(self.columns[0])

    def take(self, rows: Ids) -> "DistinctRows":
        return self._renumbered(self.columns, self.ids[rows])

    def without(self, rows: Ids | Mask) -> "DistinctRows":
        """These rows lose their texts, and no row its number."""
        ids = self.ids.copy()
        ids[rows] = -1
        return self._renumbered(self.columns, ids)

    def keyed(self, keys: TextBatch) -> "DistinctRows":
        """With a last column in which rows must be equal to match. There is a key for each row."""
        rows = np.flatnonzero(self.ids >= 0)
        pairs = self.ids[rows] << 32 | _core.first_equal(keys)[rows]
        _, firsts, ranks = np.unique(pairs, return_index=True, return_inverse=True)
        columns = [column.take(self.ids[rows[firsts]]) for column in self.columns]
        columns.append(Column.of_keys(keys.take(rows[firsts]), columns[0].vectors.dimensions))
        places = np.full(len(self.ids), -1)
        places[rows] = ranks
        return self._renumbered(columns, places)

    def scorable(self) -> "DistinctRows":
        """Without the rows that hold a refused text."""
        is_refused = self.columns[0].statuses != READ
        return self.without(self.spread(is_refused, False)) if is_refused.any() else self

    def find(self, other: "DistinctRows") -> Ids:
        """The id here of each of the other's ids, or -1. Vectors may miss an equal row."""
        hashes, order = self._by_hashes
        places = np.searchsorted(hashes, other._hashes)
        if not len(hashes) or not (hashes.take(places, mode="clip") == other._hashes).any():
            return np.full(len(other), -1)
        ids = order.take(places, mode="clip")
        pairs = zip(self.columns, other.columns, strict=True)
        are_same = [are_equal(own.texts.take(ids), wanted.texts) for own, wanted in pairs]
        return np.where(np.all(are_same, axis=0), ids, -1)

    @functools.cached_property
    def _hashes(self) -> Hashes:
        hashes = np.zeros(len(self), np.uint64)
        for column in self.columns:
            hashes = hashes * np.uint64(3) + _core.text_hashes(column.texts)
        return hashes

    @functools.cached_property
    def _by_hashes(self) -> tuple[Hashes, Ids]:
        order = np.argsort(self._hashes)
        return self._hashes[order], order

    @functools.cached_property
    def number_keys(self) -> Hashes:
        """Equal for rows that write the same numbers, and 0 for a row with none."""
        keys = [_core.number_keys(c.texts) * (c.statuses == READ) for c in self.columns]
        return np.sum(keys, axis=0)

    @functools.cached_property
    def by_numbers(self) -> tuple[Hashes, Ids, Ids]:
        """The sorted `number_keys`, the id at each place, and the place of each id."""
        order = np.argsort(self.number_keys, kind="stable")
        return self.number_keys[order], order, np.argsort(order)

    def spread(self, values: NDArray[Any], fill: float) -> NDArray[Any]:
        """One value for each row, from one for each id."""
        spread = np.full((len(self.ids), *values.shape[1:]), fill, values.dtype)
        spread[self.rows] = values[self.ids[self.rows]]
        return spread


def bytes_in_a_search(text_sizes: Ids | int) -> Ids:
    """What each text takes, with its vector, their copies and the search's own arrays."""
    return 700 + 4 * np.asarray(text_sizes)


def first_equal_rows(texts: Sequence[TextBatch]) -> Ids:
    firsts = _core.first_equal(texts[0])
    for column in texts[1:]:
        keys = firsts * len(firsts) + _core.first_equal(column)
        _, places, ranks = np.unique(keys, return_index=True, return_inverse=True)
        firsts = places[ranks]
    return firsts


def has_text(columns: Sequence[Column]) -> Mask:
    return np.any([column.statuses != BLANK for column in columns], axis=0)
