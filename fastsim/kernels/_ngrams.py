"""The overlap of character and token n-grams."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_aligned_batches, is_single
from fastsim._native import _core

MAX_ORDER = 6
MEASURES = np.dtype(
    [(name, np.float32) for name in ("cosine", "jaccard", "dice", "precision", "recall")]
)


def ngram_overlap(
    left: Texts,
    right: Texts,
    *,
    unit: Literal["char", "token"] = "char",
    order: int | Sequence[int] = (1, 2, 3, 4, 5, 6),
    lowercase: bool = False,
    workers: int | None = None,
) -> Any:
    """Five measures of the n-grams that `left[i]` and `right[i]` share.

    The result holds records with a row for each pair and a column for each order, so
    `result["cosine"][i, k]` is that of pair i at `order[k]`. Two single texts drop the first
    axis, and a single order the second.

    `cosine` is of the counts; `jaccard` and `dice` are of the sets; `precision` and `recall`
    divide the clipped matches by the left and the right text's n-grams. Texts are normalised as
    for `tokenize`. A text with no n-gram of an order gives 0, and a missing text gives NaN.
    """
    if unit not in ("char", "token"):
        raise ValueError(f"unit must be 'char' or 'token', got {unit!r}")
    orders = np.asarray(order)
    is_valid = orders.dtype.kind in "iu" and orders.ndim <= 1 and orders.size > 0
    if not is_valid or orders.min() < 1 or orders.max() > MAX_ORDER:
        raise ValueError(f"order must be one or more of 1 to {MAX_ORDER}, got {order!r}")
    first, second = as_aligned_batches(left, right)
    overlaps = np.empty((len(first), orders.max()), MEASURES)
    threads = resolve_workers(workers)
    _core.fill_ngram_overlap(first, second, unit == "token", lowercase, threads, overlaps)
    chosen = overlaps.take(orders - 1, axis=1)
    return chosen[0] if is_single(left) and is_single(right) else chosen
