"""The two ways in which a row may hold an item: `--contained` and `--leaks`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import fastsim
from fastsim._engine.pipeline import refusals
from fastsim._engine.texts import as_batch
from fastsim._leaks.contained import PartFinder
from fastsim._leaks.leaks import LeakFinder
from fastsim._leaks.streaming import Ids, first_of_each
from fastsim._native._core import join_batches
from fastsim.cli._test_items import Items, one_text

Columns = tuple[pa.Array, ...]


class Held(NamedTuple):
    """Items' ids, and the places of the rows that hold them; ordered by place, then by item."""

    items: Ids
    places: Ids
    scores: NDArray[np.float32]
    kinds: NDArray[np.uint8]

    def take(self, positions: Ids) -> Held:
        return Held(*(column[positions] for column in self))  # type: ignore[arg-type]


class Contained:
    """A row holds an item if it says each of its texts. The score is the least coverage."""

    def __init__(
        self, items: Items, model: fastsim.Model, threshold: float, workers: int | None
    ) -> None:
        columns = [items.distinct(column) for column in items.columns]
        self._count = len(columns[0])
        has_text = [[bool(text.strip()) for text in column.to_pylist()] for column in columns]
        self._texts_needed = np.sum(has_text, axis=0)
        parts = join_batches([as_batch(column) for column in columns])
        self._finder = PartFinder(parts, threshold, model, workers, "raise")

    def find(self, columns: Columns, most: int) -> Held | None:
        found = [self._finder.find(as_batch(texts), most) for texts in columns]
        if any(pairs is None for pairs in found):
            return None
        parts, places, values = map(np.concatenate, zip(*filter(None, found), strict=True))
        best = first_of_each(-values, places, parts)
        items, places, values = parts[best] % max(self._count, 1), places[best], values[best]
        worst = first_of_each(values, places, items)
        _, texts_said = np.unique(places * self._count + items, return_counts=True)
        held = worst[texts_said == self._texts_needed[items[worst]]]
        return Held(items[held], places[held], values[held], np.zeros(len(held), np.uint8))

    def refused(self, columns: Columns, first: fastsim.TextError) -> list[fastsim.TextError]:
        """Each row's error, and not only the first."""
        batches, engine = map(as_batch, columns), self._finder.engine
        return [error for texts in batches for error in refusals(engine, texts, texts).values()]


class Leaked:
    """The columns of a row, and those of an item, count as one text. The score is a chance."""

    def __init__(self, items: Items, workers: int | None) -> None:
        self._finder = LeakFinder(as_batch(items.distinct(items.texts)), workers)

    def find(self, columns: Columns, most: int) -> Held | None:
        found = self._finder.find(as_batch(one_text(columns)), most)
        return found and Held(found[0], found[1], found[2]["chance"], found[2]["kind"])

    def refused(self, columns: Columns, first: fastsim.TextError) -> list[fastsim.TextError]:
        return [first]
