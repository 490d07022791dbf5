"""Turns a user's arrays into a Ragged that the core can trust."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._engine.ragged import Ragged


def offsets_of(sizes: ArrayLike) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def as_ragged(data: Any, name: str, *, ndim: int) -> tuple[Ragged, bool]:
    """A new Ragged of arrays with `ndim` axes, and whether `data` was just one such array."""
    if isinstance(data, Ragged):
        return _checked(data, name, ndim), False
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise TypeError(f"{name}: expected arrays of numbers, got {type(data).__name__}")
    items = np.asarray(data) if hasattr(data, "__array__") else list(data)
    is_one = _depth(items) <= ndim if len(items) else getattr(items, "ndim", None) == ndim
    arrays = [_numbers(item, name, i, ndim) for i, item in enumerate([items] if is_one else items)]
    flat = [array.ravel() for array in arrays] or [np.empty(0)]
    values = flat[0] if len(flat) == 1 else np.concatenate(flat)
    shapes = np.array([array.shape for array in arrays], np.int64).reshape(-1, ndim)
    ragged = Ragged(values, offsets_of(shapes.prod(axis=1)), shapes if ndim == 2 else None)
    return _checked(ragged, name, ndim), is_one


def _depth(data: Any) -> int:
    if isinstance(data, list | tuple) or getattr(data, "dtype", None) == np.object_:
        return 1 + (_depth(data[0]) if len(data) else 0)
    return np.ndim(data)


def _numbers(item: Any, name: str, position: int, ndim: int) -> NDArray[Any]:
    try:
        array = np.asarray(item)
    except ValueError:
        raise ValueError(f"{name}: the rows of item {position} differ in length") from None
    if array.ndim != ndim or array.dtype.kind not in "biuf":
        raise TypeError(
            f"{name}: expected a {ndim}-d array of numbers at position {position}, "
            f"got {array.dtype} of shape {array.shape}"
        )
    return array


def _checked(ragged: Ragged, name: str, ndim: int) -> Ragged:
    values = np.require(ragged.values, requirements=["C", "A"])
    is_matrices = ragged.shapes is not None
    if values.ndim != 1 or values.dtype.kind not in "biuf" or is_matrices != (ndim == 2):
        raise TypeError(f"{name}: expected a Ragged of {ndim}-d arrays of numbers")
    offsets = np.array(ragged.offsets, np.int64).ravel()
    shapes = np.array(ragged.shapes, np.int64, order="C") if is_matrices else None
    sizes = np.diff(offsets)
    fits = len(offsets) and offsets.min() >= 0 and offsets.max() <= len(values)
    if fits and shapes is not None:
        fits = shapes.shape == (len(sizes), 2) and np.all((shapes >= 0) & (shapes < 2**31))
        fits = fits and np.array_equal(shapes[:, 0] * shapes[:, 1], sizes)
    if not fits or np.any(sizes < 0):
        raise ValueError(f"{name}: the offsets or shapes of the Ragged do not fit its values")
    return Ragged(values, offsets, shapes)
