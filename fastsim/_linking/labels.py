"""A user's labelled pairs. They are kept by what the rows hold, so the rows may be reordered."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._linking.arrays import Flags, Ids, positions_in
from fastsim._linking.candidates import pair_keys
from fastsim._linking.records import Records


class Labels(NamedTuple):
    """`hashes` has a row for each pair, with the hashes of its two records."""

    hashes: NDArray[np.uint64]
    matches: Flags

    @classmethod
    def none(cls) -> "Labels":
        return cls(np.zeros((0, 2), np.uint64), np.zeros(0, bool))

    @classmethod
    def read(cls, labelled: Any, records: Records) -> "Labels":
        is_table = hasattr(labelled, "shape")
        parts = np.asarray(labelled).T if is_table else labelled
        if not hasattr(parts, "__len__") or len(parts) != 3:
            raise ValueError(
                "labelled: expected (left rows, right rows, whether each pair matches)"
            )
        i, j, matches = (np.asarray(part) for part in parts)
        if not (i.ndim == 1 and i.shape == j.shape == matches.shape):
            shapes = f"{i.shape}, {j.shape} and {matches.shape}"
            raise ValueError(f"labelled: expected three sequences of one length, got {shapes}")
        for wrong in matches[~np.isin(matches, (0, 1))][:1].tolist():
            raise ValueError(f"labelled: expected a match to be 1 or 0, got {wrong!r}")
        hashes = []
        for rows, ids, side in zip((i, j), records.ids, ("left", "right"), strict=True):
            for wrong in rows[~np.isin(rows, np.arange(len(ids)))][:1].tolist():
                raise ValueError(
                    f"labelled: the {side} table has no row {wrong!r}; it has {len(ids)}, from 0"
                )
            hashes.append(records.hashes[ids[rows.astype(np.int64)]])
        return cls(np.column_stack(hashes), matches.astype(bool))

    def among(self, records: Records) -> tuple[Ids, Flags]:
        """The keys of the labelled pairs that these records hold, in order, and their labels.

        A pair that is labelled both ways, as identical rows may be, goes by the majority.
        """
        right = range(0 if records.is_one_table else records.split, len(records))
        ends = []
        for side, wanted in zip((range(records.split), right), self.hashes.T, strict=True):
            order = side.start + np.argsort(records.hashes[side.start : side.stop])
            ends.append(np.append(order, -1)[positions_in(records.hashes[order], wanted)])
        is_here = (ends[0] >= 0) & (ends[1] >= 0)
        keys, places = np.unique(pair_keys(records, *ends)[is_here], return_inverse=True)
        return keys, np.bincount(places, self.matches[is_here] - 0.5) >= 0
