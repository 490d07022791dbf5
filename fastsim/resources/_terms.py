"""The arrays that csrc/lexical/terms.hpp and the sparse tables read."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._extras import require
from fastsim._storage import word_array


def stemmer() -> Callable[[str], str]:
    return cache(require("nltk.stem.snowball", extra="resources").EnglishStemmer().stem)


def term_arrays(term_of: Mapping[str, int], terms: int) -> dict[str, NDArray[Any]]:
    """The words of the first `terms` terms, the most frequent first so that they lie together."""
    kept = sorted((term, word) for word, term in term_of.items() if term < terms)
    return {
        "words": word_array(word for _, word in kept),
        "terms": np.array([term for term, _ in kept], np.uint32),
    }


def entry_arrays(matrix: Any) -> dict[str, NDArray[Any]]:
    """A sparse matrix of whole numbers in 1..255, as sorted rows of (column << 8 | value)."""
    rows = matrix.tocsr().sorted_indices()
    return {
        "offsets": rows.indptr.astype(np.uint32),
        "entries": rows.indices.astype(np.uint32) << 8 | rows.data.astype(np.uint32),
    }


def check_range(name: str, value: int, low: int = 1, high: int | None = None) -> None:
    if not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be a whole number, got {value!r}")
    if value < low or (high is not None and value > high):
        wanted = f"at least {low}" if high is None else f"from {low} to {high:,}"
        raise ValueError(f"{name} must be {wanted}, got {value}")
