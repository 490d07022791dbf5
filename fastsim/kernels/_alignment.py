"""Greedy alignment, and how far an alignment departs from the order of the words."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from fastsim._engine.ragged import Ragged
from fastsim._engine.runtime import resolve_workers
from fastsim._native import _core
from fastsim.kernels._arrays import as_ragged, offsets_of


def greedy_alignment(similarity: Any, *, threshold: float = 0.0, workers: int | None = None) -> Any:
    """Link rows to columns one to one, most similar first, down to `threshold` inclusive.

    An alignment is an int32 array that holds each row's column, or -1. One matrix gives one
    alignment; a `Ragged` or a list of matrices gives a `Ragged` of them. A tie goes to the lowest
    row, then the lowest column. NaN is never linked.
    """
    if math.isnan(threshold):
        raise ValueError("threshold must be a number, got nan")
    matrices, is_one = as_ragged(similarity, "similarity", ndim=2)
    assert matrices.shapes is not None
    if matrices.values.dtype != np.float32:
        matrices.values = matrices.values.astype(np.float64, copy=False)
    offsets = offsets_of(matrices.shapes[:, 0])
    alignments = Ragged(np.empty(offsets[-1], np.int32), offsets)
    _core.fill_alignments(matrices, threshold, resolve_workers(workers), alignments)
    return alignments[0] if is_one else alignments


def crossings(alignments: Any, *, workers: int | None = None) -> Any:
    """The number of inversions: pairs of places i < j with `alignment[i] > alignment[j]`.

    An alignment is any sequence of integers from 0, in which -1 is passed over. One gives an int;
    a `Ragged`, a list or a 2-d array of them gives an int64 array.
    """
    return _word_order(alignments, np.int64, workers)


def kendall_tau(alignments: Any, *, workers: int | None = None) -> Any:
    """Kendall's tau-b of each alignment with its positions: 1 in order, -1 reversed.

    It takes what `crossings` takes. As in SciPy, it is NaN without two distinct values.
    """
    return _word_order(alignments, np.float64, workers)


def _word_order(alignments: Any, dtype: DTypeLike, workers: int | None) -> Any:
    batch, is_one = as_ragged(alignments, "alignments", ndim=1)
    columns = batch.values
    is_valid = (columns >= -1) & (columns < 2**31)
    if columns.dtype.kind == "f":
        is_valid &= columns == np.floor(columns)
    if not is_valid.all():
        place = int(np.argmin(is_valid))
        item = np.searchsorted(batch.offsets, place, side="right") - 1
        raise ValueError(
            f"alignment {item} holds {columns[place]}; expected whole numbers from 0, or -1"
        )
    batch.values = columns.astype(np.int32, copy=False)
    results = np.empty(len(batch), dtype)
    _core.fill_word_order(batch, resolve_workers(workers), results)
    return results.item() if is_one else results
