"""The one type for results whose size differs from pair to pair."""

import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray


class Ragged:
    """Flat `values`, cut by `offsets`: item i is `values[offsets[i]:offsets[i + 1]]`.

    Where the items are matrices, `shapes[i]` is the shape of item i.
    """

    __slots__ = ("offsets", "shapes", "values")

    def __init__(
        self,
        values: NDArray[Any],
        offsets: NDArray[np.int64],
        shapes: NDArray[np.int64] | None = None,
    ) -> None:
        self.values, self.offsets, self.shapes = values, offsets, shapes

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, index: SupportsIndex) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, index: slice) -> list[NDArray[Any]]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> NDArray[Any] | list[NDArray[Any]]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        index = operator.index(index)
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} items")
        index %= len(self)
        item = self.values[self.offsets[index] : self.offsets[index + 1]]
        return item if self.shapes is None else item.reshape(self.shapes[index])

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return (self[i] for i in range(len(self)))

    def tolist(self) -> list[Any]:
        return [item.tolist() for item in self]

    def __repr__(self) -> str:
        return f"<Ragged: {len(self)} items, {len(self.values)} values of {self.values.dtype}>"
