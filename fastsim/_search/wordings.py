"""Rows that may be two spellings of one wording. `same` merges those however far apart their
vectors lie, so they are found by their keys; see csrc/same/wording.hpp."""

import functools
from collections.abc import Sequence

import numpy as np

from fastsim._native import _core
from fastsim._search.arrays import Hashes, Ids, Mask, distinct, ranges
from fastsim._search.columns import Column
from fastsim._search.run import SearchRun
from fastsim._search.sketches import sketches_of


class Wordings:
    """`keys` has two for each id. 0 is no key."""

    def __init__(self, keys: Hashes) -> None:
        self.keys = keys

    @classmethod
    def of_column(cls, run: SearchRun, column: Column) -> "Wordings":
        known: Wordings | None = column.cache.get(cls)
        if known is None:
            known = column.cache[cls] = cls(sketches_of(run, column)[:, :2])
        return known

    @classmethod
    def of_rows(cls, run: SearchRun, columns: Sequence[Column]) -> "Wordings":
        """A text that has no key stands for itself."""
        if len(columns) == 1:
            return cls.of_column(run, columns[0])
        keys = np.zeros((len(columns[0]), 2), np.uint64)
        for column in columns:
            first, second = cls.of_column(run, column).keys.T
            first = np.where(first, first, _core.text_hashes(column.texts))
            keys = keys * np.uint64(3) + np.stack([first, np.where(second, second, first)], 1)
        keys[keys[:, 0] == keys[:, 1], 1] = 0
        return cls(keys)

    def are_shared(self, i: Ids, other: "Wordings", j: Ids) -> Mask:
        own = self.keys[i][:, :, None]
        shared: Mask = np.any((own == other.keys[j][:, None]) & (own != 0), axis=(1, 2))
        return shared

    @functools.cached_property
    def _sorted(self) -> tuple[Hashes, Ids]:
        """The keys; and at each place, that key's first place in the high half, and an id."""
        ids, keys = np.nonzero(self.keys)[0], self.keys[self.keys != 0]
        order = np.argsort(keys)
        keys = keys[order]
        return keys, np.sort(np.searchsorted(keys, keys) << 32 | ids[order])

    @functools.cached_property
    def _is_shared(self) -> Mask:
        """Whether each id has a key that another has too."""
        keys, entries = self._sorted
        is_shared, places = np.zeros(len(self.keys), bool), np.flatnonzero(keys[1:] == keys[:-1])
        is_shared[entries[np.append(places, places + 1)] & 0xFFFFFFFF] = True
        return is_shared

    def sharing(
        self, asked: "Wordings", queries: Ids, first: int, ends: Ids, most: int | None = None
    ) -> tuple[Ids, Ids]:
        """Distinct pairs of a query, and an id here from `first` to before that query's end. With
        `most`, only the last so many for each key."""
        keys, entries = self._sorted
        if not len(keys):
            return queries[:0], queries[:0]
        if asked is self and (ends <= queries).all():
            queries, ends = (array[self._is_shared[queries]] for array in (queries, ends))
        wanted = asked.keys[queries]
        places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        is_held = keys[places] == wanted
        at, places = np.nonzero(is_held)[0], places[is_held] << 32
        starts, stops = (np.searchsorted(entries, places | ids) for ids in (first, ends[at]))
        sizes = (stops - starts).clip(0, most)
        found = entries[ranges(stops - sizes, sizes)] & 0xFFFFFFFF
        pairs = distinct(np.repeat(queries[at], sizes) << 32 | found)
        return pairs >> 32, pairs & 0xFFFFFFFF
