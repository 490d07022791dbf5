"""A collection of texts, with identical ones collapsed."""

import functools
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import MISSING, OnError, Pipeline, is_lenient
from fastsim._errors import TextError
from fastsim._native._core import TextBatch

Ids: TypeAlias = NDArray[np.int64]
Scores: TypeAlias = NDArray[np.float32]


class Corpus:
    """The distinct `texts` that can be scored, in order of first appearance.

    A text's *id* is its place in `texts`. `ids[row]` is the id of a row of the user's
    collection, or -1 if that row can't be scored.
    """

    def __init__(self, texts: TextBatch, ids: Ids) -> None:
        self.texts, self.ids = texts, ids
        #: The rows that can be scored, grouped by id. Those of one id start at `starts[id]`.
        self.rows = np.argsort(ids, kind="stable")[np.count_nonzero(ids < 0) :]
        self.copies = np.bincount(ids[self.rows], minlength=len(texts))
        self.starts = np.cumsum(self.copies) - self.copies
        self.first_rows = self.rows[self.starts]
        self.last_rows = self.rows[self.starts + self.copies - 1]

    @classmethod
    def collapse(
        cls, batch: TextBatch, workers: int, on_error: OnError, side: str | None = None
    ) -> "Corpus":
        rows = np.flatnonzero(can_be_scored(batch, workers, on_error, side))
        seen: dict[str | None, int] = {}
        found = (seen.setdefault(batch[row], len(seen)) for row in rows.tolist())
        ids = np.full(len(batch), -1, np.int64)
        ids[rows] = np.fromiter(found, np.int64, len(rows))
        first_places = np.unique(ids[rows], return_index=True)[1]
        return cls(batch.take(rows[first_places]), ids)

    def __len__(self) -> int:
        return len(self.texts)

    def find(self, texts: TextBatch) -> Ids:
        """The id of each of these texts, or -1. An index may miss an equal text; this does not."""
        if not len(self):
            return np.full(len(texts), -1)
        hashes, order = self._sorted_hashes
        wanted = _hashes(texts)
        places = np.searchsorted(hashes, wanted).clip(max=len(self) - 1)
        ids = np.where(hashes[places] == wanted, order[places], -1)
        ids[[i for i in np.flatnonzero(ids >= 0).tolist() if texts[i] != self.texts[ids[i]]]] = -1
        return ids

    @functools.cached_property
    def _sorted_hashes(self) -> tuple[Ids, Ids]:
        hashes = _hashes(self.texts)
        order = np.argsort(hashes)
        return hashes[order], order

    def spread(self, values: NDArray[Any], fill: float) -> NDArray[Any]:
        """One value for each row, from one for each id."""
        spread = np.full((len(self.ids), *values.shape[1:]), fill, values.dtype)
        spread[self.rows] = values[self.ids[self.rows]]
        return spread


def _hashes(texts: TextBatch) -> Ids:
    return np.fromiter((hash(texts[i]) for i in range(len(texts))), np.int64, len(texts))


def can_be_scored(
    batch: TextBatch, workers: int, on_error: OnError, side: str | None = None
) -> NDArray[np.bool_]:
    """Refuses a bad text now, by its own position, and not an hour into the search."""
    try:
        _, states = _no_features().engine.paired(batch, batch, workers, is_lenient(on_error))
    except TextError as error:
        raise TextError(error.reason, error.position, side) from None
    return states != MISSING


@functools.cache
def _no_features() -> Pipeline:
    return Pipeline([])


def blocks(ids: Ids | int, size: int) -> Iterator[Ids]:
    """These ids, or all below this count, at most `size` at a time."""
    every = np.arange(ids) if isinstance(ids, int) else ids
    size = max(size, 1)
    return (every[start : start + size] for start in range(0, len(every), size))


def ranges(starts: Ids, sizes: Ids) -> Ids:
    """`range(start, start + size)` for each start and size, end to end."""
    places = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    places += np.arange(len(places))
    return places
