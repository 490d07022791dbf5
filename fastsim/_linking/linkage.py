"""From the chances of pairs of records to links between the user's rows."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastsim._engine.runtime import check_fits
from fastsim._linking.arrays import Floats, Ids, places_within, positions_in
from fastsim._linking.candidates import pair_keys
from fastsim._linking.comparison import Comparison
from fastsim._linking.evidence import field_agreements
from fastsim._linking.groups import group_records

#: Left rows, right rows, and the chance of each pair.
Links: TypeAlias = tuple[Ids, Ids, Floats]

_BYTES_A_LINK = 64
_AGREES = 0.7


class Linkage:
    """What `Linker.compare` found. Rows are positions, from 0."""

    def __init__(self, _compared: Comparison, _chances: Floats, _one_to_one: bool) -> None:
        self._compared, self._chances, self._one_to_one = _compared, _chances, _one_to_one
        self._records, (self._i, self._j, *_) = _compared.records, _compared.pairs

    def links(self, min_chance: float = 0.5) -> Links:
        """In the order of the rows. For one table, every pair in each group, with i < j."""
        if self._records.is_one_table:
            return self._pairs_in_groups(min_chance)
        at = np.flatnonzero(self._chances >= checked_chance(min_chance))
        if self._one_to_one:
            i, j, at = self._pair_off(at)
        else:
            i, from_pair = _rows_of(self._records.ids[0], self._i[at])
            j, from_row = _rows_of(self._records.ids[1], self._j[at][from_pair])
            i, at = i[from_row], at[from_pair][from_row]
        order = np.lexsort((j, i))
        return i[order], j[order], self._chances[at[order]]

    def groups(self, min_chance: float = 0.5) -> tuple[Ids, Floats]:
        """For one table: the first row of each row's group, and the chance of the row's best link
        in it, which is NaN for a row that is alone."""
        if not self._records.is_one_table:
            raise ValueError("groups are for one table; for two, use links")
        least, ids = checked_chance(min_chance), self._records.ids[0]
        are_apart = np.zeros(len(self._i), bool)
        are_apart[self._compared.labelled] = ~self._compared.matches
        pairs = self._i, self._j, self._chances
        groups, best = group_records(len(self._records), *pairs, are_apart, least)
        are_copies = (self._i == self._j) & (self._chances >= least)
        np.maximum.at(best, self._i[are_copies], self._chances[are_copies])
        keys = np.where(best[ids] > 0, groups[ids], -1 - np.arange(len(ids)))
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return firsts[places], np.where(best[ids] > 0, best[ids], np.float32(np.nan))

    def doubtful(self, count: int = 100) -> Links:
        """The unlabelled pairs whose chances are nearest to a half, the nearest first."""
        if count < 0:
            raise ValueError(f"count must be 0 or more, got {count}")
        at = np.setdiff1d(np.flatnonzero(self._i != self._j), self._compared.labelled)
        at = at[np.argsort(np.abs(self._chances[at] - np.float64(0.5)), kind="stable")[:count]]
        rows = []
        for ids, wanted in zip(self._records.ids, (self._i[at], self._j[at]), strict=True):
            held, firsts = np.unique(ids, return_index=True)
            rows.append(firsts[np.searchsorted(held, wanted)])
        return rows[0], rows[1], self._chances[at]

    def agreed(self, i: ArrayLike, j: ArrayLike) -> list[list[str]]:
        """For each pair of rows, the names of the fields that agree, by their left columns."""
        left, right = self._records.ids
        ends = left[np.asarray(i, np.int64)], right[np.asarray(j, np.int64)]
        names = np.array([field.name for field in self._records.fields])
        return [names[row].tolist() for row in field_agreements(self._records, *ends) >= _AGREES]

    def _pair_off(self, at: Ids) -> tuple[Ids, Ids, Ids]:
        """The best pairs go first. Identical rows are taken in their order."""
        free: list[list[int]] = [[] for _ in range(len(self._records))]
        for ids in self._records.ids:
            for row, record in reversed(list(enumerate(ids.tolist()))):
                free[record].append(row)
        links = []
        for pair in at[np.argsort(-self._chances[at], kind="stable")].tolist():
            left, right = free[self._i[pair]], free[self._j[pair]]
            while left and right:
                links.append((left.pop(), right.pop(), pair))
        i, j, at = np.array(links, np.int64).reshape(-1, 3).T
        return i, j, at

    def _pairs_in_groups(self, min_chance: float) -> Links:
        groups, best = self.groups(min_chance)
        j, i = _rows_of(groups, groups)
        i, j = i[i < j], j[i < j]
        ids = self._records.ids[0]
        at = positions_in(self._compared.keys, pair_keys(self._records, ids[i], ids[j]))
        # A pair that only its group links is as sure as the weaker of its rows' places in that.
        own = np.append(self._chances, np.float32(0))[at]
        return i, j, np.where(own >= min_chance, own, np.minimum(best[i], best[j]))


def checked_chance(min_chance: float) -> float:
    if not 0 < min_chance <= 1:
        raise ValueError(f"min_chance must be above 0 and at most 1, got {min_chance!r}")
    return min_chance


def _rows_of(ids: Ids, wanted: Ids) -> tuple[Ids, Ids]:
    """Every row whose id is wanted, and the place in `wanted` that asked for it."""
    order = np.argsort(ids, kind="stable")
    first, end = (np.searchsorted(ids[order], wanted, side) for side in ("left", "right"))
    sizes = end - first
    advice = "so many rows are alike that you should drop the copies, or compare more columns"
    check_fits(int(sizes.sum()) * _BYTES_A_LINK, f"{sizes.sum():,} links", advice)
    asked = np.repeat(np.arange(len(wanted)), sizes)
    return order[first[asked] + places_within(sizes)], asked
