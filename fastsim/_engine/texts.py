"""Turns whatever holds a user's texts into a batch for the core."""

import sys
from collections.abc import Iterable, KeysView, Mapping, Sequence, Set
from typing import Any, TypeAlias

import numpy as np

from fastsim._native._core import TextBatch

#: A str, list, tuple, iterator, NumPy array, pandas or Polars series, or Arrow array.
Texts: TypeAlias = Any


def _imported(name: str) -> Any:
    """None unless the library is in use. Waits if another thread is still importing it."""
    return sys.modules.get(name) and __import__(name)


def is_missing(value: object) -> bool:
    """Whether `value` is one of the ways that Python's libraries say "no value"."""
    if value is None or isinstance(value, float | np.floating):
        return value is None or bool(value != value)
    pandas, pyarrow = _imported("pandas"), _imported("pyarrow")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return True
    return bool(pyarrow and isinstance(value, pyarrow.Scalar) and not value.is_valid)


def is_single(texts: Texts) -> bool:
    """Whether `texts` is one text, or one missing value, and not a collection."""
    return isinstance(texts, str) or (not isinstance(texts, list | tuple) and is_missing(texts))


def as_batch(texts: Texts, name: str = "texts", first_position: int = 0) -> TextBatch:
    """The texts by position; one text is a batch of one. The other arguments are for errors."""

    def check_missing(item: object, position: int) -> None:
        if not is_missing(item):
            raise TypeError(
                f"{name}: expected a str at position {first_position + position}, "
                f"got {type(item).__name__}"
            )

    items = as_batch_or_items(texts, name)
    return items if isinstance(items, TextBatch) else TextBatch.from_objects(items, check_missing)


def as_batch_or_items(texts: Texts, name: str) -> TextBatch | Sequence[Any]:
    """A batch if the collection is known to hold only texts, else its items, unchecked."""
    if type(texts) is list:  # a copy would visit every string twice more
        return texts
    if isinstance(texts, list | tuple | KeysView):
        return tuple(texts)
    if isinstance(texts, TextBatch):
        return texts
    if is_single(texts):
        return (texts,)
    shape = getattr(texts, "shape", None)
    if isinstance(shape, tuple) and len(shape) != 1:
        raise TypeError(f"{name}: expected one column of texts, got shape {shape}")
    if isinstance(texts, bytes | bytearray | Mapping | Set) or not _is_collection(texts):
        raise TypeError(f"{name}: expected a str or a sequence of str, got {type(texts).__name__}")
    batch = _arrow_batch(texts)
    if batch is not None:
        return batch
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(texts, method):
            return tuple(getattr(texts, method)())
    return tuple(texts)


def as_aligned_batches(
    left: Texts, right: Texts, names: tuple[str, str] = ("left", "right")
) -> tuple[TextBatch, TextBatch]:
    """Two batches of one length. A single text on one side goes with every text of the other."""
    first, second = as_batch(left, names[0]), as_batch(right, names[1])
    if is_single(left):
        return first.take(np.zeros(len(second), np.int64)), second
    if is_single(right):
        return first, second.take(np.zeros(len(first), np.int64))
    check_equally_long(len(first), len(second), names)
    return first, second


def check_equally_long(first: int, second: int, names: tuple[str, str]) -> None:
    if first != second:
        raise ValueError(
            f"{names[0]} has {first} texts and {names[1]} has {second}; they must be equally long"
        )


def split_pairs(pairs: Any, first_position: int = 0) -> tuple[Texts, Texts]:
    """The two columns of an n x 2 list, iterator, array or data frame."""
    shape = getattr(pairs, "shape", None)
    if isinstance(shape, tuple) and len(shape) == 2:
        if shape[1] != 2:
            raise ValueError(f"pairs must have 2 columns, got {shape[1]}")
        if hasattr(pairs, "iloc"):
            return pairs.iloc[:, 0], pairs.iloc[:, 1]
        if hasattr(pairs, "column"):
            return pairs.column(0), pairs.column(1)
        if hasattr(pairs, "column_names"):
            return pairs[pairs.column_names[0]], pairs[pairs.column_names[1]]
        return pairs[:, 0], pairs[:, 1]
    left, right = [], []
    for position, pair in enumerate(pairs, first_position):
        if type(pair) is not tuple and (
            isinstance(pair, str | bytes | Mapping | Set) or not hasattr(pair, "__len__")
        ):
            raise TypeError(
                f"pairs: expected two texts at position {position}, got {type(pair).__name__}"
            )
        if len(pair) != 2:
            raise ValueError(f"pairs: expected two texts at position {position}, got {len(pair)}")
        first, second = pair
        left.append(first)
        right.append(second)
    return left, right


def _is_collection(texts: object) -> bool:
    return isinstance(texts, Iterable) or _speaks_arrow(texts) or hasattr(texts, "__getitem__")


def _speaks_arrow(texts: object) -> bool:
    return hasattr(texts, "__arrow_c_array__") or hasattr(texts, "__arrow_c_stream__")


def _arrow_batch(texts: Texts) -> TextBatch | None:
    """Views of Arrow-backed strings, or None for any other data."""
    pandas = _imported("pandas")
    if pandas and isinstance(texts, pandas.Series | pandas.Index):
        texts = texts.array
    if pandas and isinstance(texts, pandas.arrays.ArrowExtensionArray):
        texts = texts.__arrow_array__()
    return TextBatch.from_arrow(texts) if _speaks_arrow(texts) else None
