"""Edit distance, on the code points of the texts exactly as given."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastsim._engine.runtime import check_fits, resolve_workers
from fastsim._engine.texts import Texts, as_aligned_batches, as_batch, is_single
from fastsim._native import _core


def levenshtein(left: Texts, right: Texts, *, workers: int | None = None) -> Any:
    """The fewest insertions, deletions and substitutions that turn `left[i]` into `right[i]`.

    Two texts give an int, and collections an int32 array; one side may be a single text.
    Texts may have any length. A missing text is a `ValueError`.
    """
    return _paired(left, right, np.int32, workers)


def levenshtein_similarity(left: Texts, right: Texts, *, workers: int | None = None) -> Any:
    """(l - d) / l, where d is the edit distance and l the longer length.

    Two texts give a float, and collections a float32 array. Two empty texts give 1, and a
    missing text gives NaN.
    """
    return _paired(left, right, np.float32, workers)


def levenshtein_matrix(
    left: Texts, right: Texts, *, similarity: bool = False, workers: int | None = None
) -> NDArray[Any]:
    """The edit distance, or the `similarity` (l - d) / l, of every left word to every right one.

    Words may have any length; those of up to 16 characters are compared 16 at a time.
    """
    rows, columns = as_batch(left, "left"), as_batch(right, "right")
    check_fits(
        4 * len(rows) * len(columns),
        f"a {len(rows):,} x {len(columns):,} matrix",
        "pass fewer words at a time",
    )
    matrix = np.empty((len(rows), len(columns)), np.float32 if similarity else np.int32)
    _core.fill_levenshtein(rows, columns, True, resolve_workers(workers), matrix)
    return matrix


def _paired(left: Texts, right: Texts, dtype: DTypeLike, workers: int | None) -> Any:
    first, second = as_aligned_batches(left, right)
    values = np.empty(len(first), dtype)
    _core.fill_levenshtein(first, second, False, resolve_workers(workers), values)
    return values.item() if is_single(left) and is_single(right) else values
