"""How an index's rows lie in a container, and the checks on the way back."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._errors import ModelFileError
from fastsim._native._core import TextBatch, pack_texts, unpack_texts
from fastsim._search.carried import CarriedColumns
from fastsim._search.columns import READ, Column
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._search.vectors import Vectors

Arrays: TypeAlias = Mapping[str, NDArray[Any]]

# Version 1 has vectors of another scale and a graph over them. Both are passed over.
READABLE_VERSIONS, VERSION = (1, 2), 2
# So many texts are embedded again on load, to see that the stored vectors still hold.
PROBES = 32


class IndexState(NamedTuple):
    """All that an index holds at one moment. It never changes."""

    rows: DistinctRows
    carried: CarriedColumns | None = None

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        column = self.rows.columns[0]
        text, offsets = pack_texts(column.texts)
        arrays: dict[str, NDArray[Any]] = {"text": text, "offsets": offsets, "ids": self.rows.ids}
        arrays |= {"vectors": column.vectors.values, "scales": column.vectors.scales}
        return arrays | ({} if self.carried is None else {"carried": self.carried.to_array()})

    @classmethod
    def from_arrays(cls, run: SearchRun, arrays: Arrays) -> "IndexState":
        def get(name: str, dtype: type, ndim: int = 1) -> NDArray[Any]:
            array = arrays.get(name)
            if array is None or array.dtype != dtype or array.ndim != ndim:
                raise ModelFileError(f"damaged: its {name!r} array is missing or of the wrong type")
            return array

        texts = _checked_texts(get("text", np.uint8), get("offsets", np.int64))
        ids = _checked_ids(get("ids", np.int64), len(texts))
        values, stored = get("vectors", np.int8, ndim=2), None
        if len(values) != len(texts):
            raise ModelFileError("damaged: its vectors do not fit its texts")
        if "scales" in arrays:
            stored = Vectors(values, _checked_scales(get("scales", np.float32), len(texts)))
        rows = DistinctRows([_current_column(run, texts, stored)], ids)
        if "carried" not in arrays:
            return cls(rows)
        return cls(rows, CarriedColumns.from_array(get("carried", np.uint8), len(ids)))


def section(arrays: Arrays, prefix: str) -> dict[str, NDArray[Any]]:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def _checked_texts(text: NDArray[np.uint8], offsets: NDArray[np.int64]) -> TextBatch:
    is_rising = len(offsets) > 0 and np.all(offsets[1:] > offsets[:-1])
    if not is_rising or offsets[0] != 0 or offsets[-1] != len(text):
        raise ModelFileError("damaged: its offsets do not fit its texts")
    try:
        str(text.data, "utf-8")
    except UnicodeDecodeError:
        raise ModelFileError("damaged: it holds a text that is not UTF-8") from None
    if np.any(text[offsets[:-1]] & 0xC0 == 0x80):
        raise ModelFileError("damaged: a text starts inside a character")
    return unpack_texts(text, offsets)


def _checked_ids(ids: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """Every id below `count` must occur, each for the first time after the one before it."""
    highest = np.maximum.accumulate(np.concatenate([[-1], ids]))
    if np.any(ids < -1) or highest[-1] != count - 1 or np.any(np.diff(highest) > 1):
        raise ModelFileError("damaged: its rows do not fit its texts")
    return ids


def _checked_scales(scales: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    if len(scales) != count or not np.all((scales > 0) & (scales <= 1)):
        raise ModelFileError("damaged: its scales do not fit its vectors")
    return scales


def _current_column(run: SearchRun, texts: TextBatch, stored: Vectors | None) -> Column:
    """Some models borrow their vectors from a bundled one, which a release may change."""
    if stored is not None:
        probes = np.arange(min(PROBES, len(texts)))
        current = Column.read(run, texts.take(probes), "nan").vectors
        if np.array_equal(current.values, stored.values[probes]):
            return Column(texts, stored, np.full(len(texts), READ, np.uint8))
    column = Column.read(run, texts, "nan")
    if np.any(column.statuses != READ):
        raise ModelFileError("damaged: it holds a text that can't be scored")
    return column
