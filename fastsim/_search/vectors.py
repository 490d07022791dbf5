"""Text vectors in the core's int8 form, and exact searches among them."""

import dataclasses
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._native import _core
from fastsim._search.arrays import Ids, Scores

Cosines: TypeAlias = Scores
#: For each query, the cosines and the ids of its neighbours, nearest first; -inf and -1 pad.
Nearest: TypeAlias = tuple[Cosines, Ids]

# Within the bounds of csrc/simd/short_cosines.hpp, with room for rounding.
_LENGTH, _LARGEST_VALUE = 168, 63


@dataclasses.dataclass(frozen=True)
class Vectors:
    """A row of `values` times its scale has length 1."""

    values: NDArray[np.int8]
    scales: NDArray[np.float32]

    @classmethod
    def from_floats(cls, floats: NDArray[Any]) -> "Vectors":
        lengths = np.linalg.norm(floats, axis=1, keepdims=True).clip(min=1e-9)
        rounded = np.rint(floats * (_LENGTH / lengths)).clip(-_LARGEST_VALUE, _LARGEST_VALUE)
        scales = 1 / np.linalg.norm(rounded, axis=1).clip(min=1)
        return cls(rounded.astype(np.int8), scales.astype(np.float32))

    @classmethod
    def joined(cls, parts: Sequence["Vectors"]) -> "Vectors":
        values, scales = [part.values for part in parts], [part.scales for part in parts]
        return cls(np.concatenate(values), np.concatenate(scales))

    def __len__(self) -> int:
        return len(self.scales)

    def __getitem__(self, ids: Ids | slice) -> "Vectors":
        # `take` copies whole rows, which is faster than indexing.
        values = self.values[ids] if isinstance(ids, slice) else self.values.take(ids, axis=0)
        return Vectors(values, self.scales[ids])

    def __setitem__(self, ids: Ids | slice, vectors: "Vectors") -> None:
        self.values[ids], self.scales[ids] = vectors.values, vectors.scales

    @property
    def dimensions(self) -> int:
        return int(self.values.shape[1])

    def floats(self) -> NDArray[np.float32]:
        return self.values * self.scales[:, None]

    def cosines(self, i: Ids, others: "Vectors", j: Ids) -> Cosines:
        """Of `self[i]` and `others[j]`, in the shape of `j`; -inf where `j` is -1."""
        left, right = np.broadcast_to(i, j.shape).ravel(), j.ravel()
        flat = _core.pair_cosines(
            self.values, self.scales, left, others.values, others.scales, right
        )
        return flat.reshape(j.shape)

    def nearest(
        self,
        queries: "Vectors",
        count: int,
        workers: int,
        least: Cosines | None = None,
        ends: Ids | None = None,
    ) -> Nearest:
        """Each query meets the vectors before its end, and those whose cosine reaches its least."""
        least = np.full(len(queries), -np.inf, np.float32) if least is None else least
        ends = np.full(len(queries), len(self)) if ends is None else ends
        asked = queries.values, queries.scales, least, ends, np.zeros((len(queries), 1), np.int64)
        one_cell = self.values, self.scales, None, np.array([0]), np.array([len(self)])
        return _core.nearest_rows(*asked, *one_cell, count, workers)

    def within(
        self, queries: "Vectors", least: Cosines, workers: int, ends: Ids | None = None
    ) -> tuple[Ids, Ids]:
        """All the pairs of a query and one of these that `nearest` may give, in order."""
        ends = np.full(len(queries), len(self)) if ends is None else ends
        vectors = queries.values, queries.scales, self.values, self.scales
        pairs = _core.near_pairs(*vectors, least, ends, workers)
        return pairs["query"].astype(np.int64), pairs["row"].astype(np.int64)
