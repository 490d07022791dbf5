"""Takes texts past a finder in pieces, so that memory grows neither with them nor with the hits."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.texts import Texts, as_batch
from fastsim._errors import TextError
from fastsim._native._core import TextBatch

Ids: TypeAlias = NDArray[np.int64]
#: Positions of items, positions of texts, and a value for each such pair.
Found: TypeAlias = tuple[Ids, Ids, NDArray[Any]]
#: Gives None if the texts have more candidate pairs than the number.
Find: TypeAlias = Callable[[TextBatch, int], Found | None]
Result = TypeVar("Result")

PAIRS_AT_ONCE = 1 << 18
_CHARACTERS_AT_ONCE, _TEXTS_AT_ONCE = 1 << 23, 1 << 16


def find_all(find: Find, texts: Texts, name: str) -> Found:
    """Ordered by item, then by text. `name` is what errors call the texts."""
    pieces, done = list[Found](), 0
    for batch in _batches(texts, name):

        def find_in(
            rows: Ids, most: int, batch: TextBatch = batch, done: int = done
        ) -> Found | None:
            try:
                found = find(batch.take(rows), most)
            except TextError as error:
                position = done + int(rows[error.position])
                raise TextError(error.reason, position, error.side) from None
            return found and (found[0], done + rows[found[1]], found[2])

        pieces += in_pieces(len(batch), find_in)
        done += len(batch)
    i, j, values = map(np.concatenate, zip(*pieces, strict=True))
    order = np.argsort(i, kind="stable")
    return i[order], j[order], values[order]


def in_pieces(count: int, attempt: Callable[[Ids, int], Result | None]) -> Iterator[Result]:
    """The results of `attempt(rows, most_pairs)` for all rows in turn; one at least.

    Where it gives None, it is tried on fewer rows.
    """
    start, step = 0, count
    while True:
        rows = np.arange(start, min(start + step, count))
        result = attempt(rows, PAIRS_AT_ONCE if len(rows) > 1 else sys.maxsize)
        if result is None:
            step = max(len(rows) // 4, 1)
            continue
        yield result
        start, step = start + len(rows), step + step // 4 + 1
        if start == count:
            return


def first_of_each(ranks: NDArray[Any], *keys: Ids) -> Ids:
    """The position of the lowest rank for each combination of keys, in the order of the keys."""
    order = np.lexsort((ranks, *keys[::-1]))
    return order[np.any([np.diff(key[order], prepend=-1) != 0 for key in keys], axis=0)]


class Repeats:
    """The rows that share each id. A row with the id -1 has none."""

    def __init__(self, ids: Ids) -> None:
        self._rows = np.argsort(ids, kind="stable")[np.count_nonzero(ids < 0) :]
        self.counts = np.bincount(ids[self._rows])
        self._starts = np.cumsum(self.counts) - self.counts
        self.first_rows = self._rows[self._starts]

    def spread(self, ids: Ids) -> tuple[Ids, Ids]:
        """Each row of each of `ids` in turn, and the position in `ids` that it comes from."""
        counts = self.counts[ids]
        origins = np.repeat(np.arange(len(ids)), counts)
        within = np.arange(len(origins)) - (np.cumsum(counts) - counts)[origins]
        return self._rows[self._starts[ids][origins] + within], origins


def _batches(texts: Texts, name: str) -> Iterator[TextBatch]:
    """One at least. What is in memory already is one batch."""
    if isinstance(texts, Sized) or not isinstance(texts, Iterable):
        yield as_batch(texts, name)
        return
    items: list[object] = []
    start = characters = 0
    for item in texts:
        items.append(item)
        characters += len(item) if isinstance(item, str) else 0
        if characters >= _CHARACTERS_AT_ONCE or len(items) == _TEXTS_AT_ONCE:
            yield as_batch(items, name, start)
            items, start, characters = [], start + len(items), 0
    yield as_batch(items, name, start)
