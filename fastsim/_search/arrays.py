"""Arrays of ids and scores, and the steps on them that every search takes."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ids: TypeAlias = NDArray[np.int64]
Scores: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]
Hashes: TypeAlias = NDArray[np.uint64]
#: Parallel arrays of left ids, right ids and their scores.
Matches: TypeAlias = tuple[Ids, Ids, Scores]

TOP_SCORE = 5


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


def running_sums(values: NDArray[Any], groups: Ids) -> Ids:
    """The cumulative sums within each run of equal `groups`. No value is negative."""
    sums = np.cumsum(values)
    before = np.where(np.diff(groups, prepend=-1) != 0, sums - values, 0)
    return sums - np.maximum.accumulate(before)


def distinct(keys: NDArray[Any]) -> NDArray[Any]:
    """As `np.unique`, which hashes, and takes many times as long as a sort."""
    keys = np.sort(keys)
    return keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]


def numbered(firsts: Ids) -> tuple[Ids, Ids]:
    """From each item's first equal: the distinct items, and each one's place among those."""
    is_first = firsts == np.arange(len(firsts))
    return is_first.nonzero()[0], is_first.cumsum()[firsts] - 1


def is_among(keys: NDArray[Any], rising: NDArray[Any]) -> Mask:
    """As `np.isin`, for sorted values."""
    if not len(rising):
        return np.zeros(keys.shape, bool)
    found: Mask = rising.take(np.searchsorted(rising, keys), mode="clip") == keys
    return found


def joined_matches(parts: Iterable[Matches]) -> Matches:
    none = np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32)
    i, j, scores = map(np.concatenate, zip(none, *parts, strict=True))
    return i, j, scores
