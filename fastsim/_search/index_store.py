"""An index's rows in arrays that have room to grow, so that adding a row copies none of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._native._core import pack_texts, text_hashes, unpack_texts
from fastsim._search.carried import CarriedColumns
from fastsim._search.columns import READ, Column
from fastsim._search.index_file import IndexState
from fastsim._search.rows import DistinctRows
from fastsim._search.vectors import Vectors


class _Growing:
    """Earlier values of `array` stay as they were, since it only grows at its end."""

    def __init__(self, array: NDArray[Any]) -> None:
        self.array = self._room = array

    def extend(self, added: NDArray[Any]) -> None:
        start, end = len(self.array), len(self.array) + len(added)
        if end > len(self._room):
            self._room = np.empty((end + end // 2, *added.shape[1:]), self.array.dtype)
            self._room[:start] = self.array
        if end > start:
            self._room[start:end] = added
            self.array = self._room[:end]


class IndexStore:
    """It owns the texts' bytes, since views would keep the user's texts alive."""

    def __init__(
        self, state: IndexState, packed: tuple[NDArray[np.uint8], NDArray[np.int64]] | None = None
    ) -> None:
        """`packed` is what `pack_texts` would give, if the state's texts lie in it."""
        column, self._carried = state.rows.columns[0], state.carried
        text, offsets = packed or pack_texts(column.texts)
        self._text, self._offsets = _Growing(text), _Growing(offsets)
        self._values, self._scales = (
            _Growing(column.vectors.values),
            _Growing(column.vectors.scales),
        )
        self._ids, self._hashes = _Growing(state.rows.ids), _Growing(text_hashes(column.texts))
        self._state = state if packed else None

    def __len__(self) -> int:
        return len(self._ids.array)

    @property
    def state(self) -> IndexState:
        if self._state is None:
            texts = unpack_texts(self._text.array, self._offsets.array)
            vectors = Vectors(self._values.array, self._scales.array)
            column = Column(texts, vectors, np.full(len(texts), READ, np.uint8))
            self._state = IndexState(DistinctRows([column], self._ids.array), self._carried)
        return self._state

    def add(self, added: DistinctRows, other_columns: Any) -> None:
        carried, column = self._carried, added.columns[0]
        if carried is None and other_columns is not None:
            carried = CarriedColumns(other_columns[:0]).followed_by(None, len(self))
        self._carried = carried and carried.followed_by(other_columns, len(added.ids))

        hashes, offsets = text_hashes(column.texts), self._offsets.array
        held = {
            self._text.array[offsets[at] : offsets[at + 1]].tobytes().decode(): at
            for at in np.flatnonzero(np.isin(self._hashes.array, hashes)).tolist()
        }
        ids = np.array(
            [held.get(column.texts[at] or "", -1) for at in range(len(column))], np.int64
        )
        new = np.flatnonzero(ids < 0)
        ids[new] = len(self._hashes.array) + np.arange(len(new))
        text, ends = pack_texts(column.texts.take(new))
        self._text.extend(text)
        self._offsets.extend(offsets[-1] + ends[1:])
        self._values.extend(column.vectors.values[new])
        self._scales.extend(column.vectors.scales[new])
        self._hashes.extend(hashes[new])
        self._ids.extend(added.spread(ids, -1))
        self._state = None
