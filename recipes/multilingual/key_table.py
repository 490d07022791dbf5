"""Builds the tables that csrc/languages/key_table.hpp reads."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._engine.texts import as_batch
from fastsim._native import _core

LINE = 16


def key_table(
    words: Sequence[str], variants: ArrayLike, load: float = 9
) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The table, and for each of its numbers the place of that word in `words`.

    `load` is the mean number of keys in a line. A full line loses its last words, so put the
    words that matter most first: at 9, one word in 200 is lost.
    """
    variant_of = np.broadcast_to(variants, len(words)).astype(np.uint8)
    hashes = _core.glossary_keys(as_batch(list(words)), variant_of)
    count = int(len(words) / load) + 1
    lines = ((hashes >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)).astype(np.intp)
    keys = hashes.astype(np.uint32) | np.uint32(1)
    distinct = np.sort(np.unique(lines << 32 | keys, return_index=True)[1])
    order = distinct[np.argsort(lines[distinct], kind="stable")]
    places = np.arange(len(order)) - np.searchsorted(lines[order], lines[order]) + 1
    order, places = order[places < LINE], places[places < LINE]
    table = np.zeros((count, LINE), np.uint32)
    table[:, 0] = np.searchsorted(lines[order], np.arange(count))
    table[lines[order], places] = keys[order]
    return table, order
