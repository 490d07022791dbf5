"""Words and their vectors, in the forms that the core looks up."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._storage import Resource, word_array

MAX_DIMENSIONS = 1 << 16
_ALIGNMENT = 64  # kDotAlignment in csrc/simd/dot.hpp
_MAX_SCALE = 1e6  # kMaxScale in csrc/lexical/dense.cpp
_BLOCK_ROWS = 10_000


def lookup_form(word: str) -> str:
    """The spelling under which scoring looks a word up."""
    if word.isascii():
        return word.lower()
    # The core lower-cases a character at a time, and only where its UTF-8 length stays the same.
    characters = unicodedata.normalize("NFC", word).replace("’", "'")
    return "".join(
        c.lower() if len(c.lower().encode()) == len(c.encode()) else c for c in characters
    )


def dense_resource(
    words: Sequence[str],
    vectors: NDArray[np.float32],
    meta: Mapping[str, Any],
    *,
    endings: Sequence[str] = (),
) -> Resource:
    """Quantise one row for each word and then each ending, scaled so that the median norm is 1."""
    rows, dimensions = vectors.shape
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise ValueError(
            f"the number of dimensions must be from 1 to {MAX_DIMENSIONS:,}, got {dimensions}"
        )
    table = np.zeros((rows, -(-dimensions // _ALIGNMENT) * _ALIGNMENT), np.int8)
    scales, norms = np.empty(rows), np.empty(rows)
    for start in range(0, rows, _BLOCK_ROWS):
        part = slice(start, start + _BLOCK_ROWS)
        if not (finite := np.isfinite(vectors[part]).all(axis=1)).all():
            word = [*words, *endings][start + int(np.argmin(finite))]
            raise ValueError(f"the vector of {word!r} holds a value that is not finite")
        block = vectors[part].astype(np.float64)
        norms[part] = np.linalg.norm(block, axis=1)
        scales[part] = np.abs(block).max(axis=1) / 127
        table[part, :dimensions] = np.rint(block / np.maximum(scales[part, None], 1e-300))
    if not norms.any():
        raise ValueError("there is no word with a vector that is not zero")
    scales = np.minimum(scales / np.median(norms[norms > 0]), _MAX_SCALE)
    arrays: dict[str, NDArray[Any]] = {
        "words": word_array(words),
        "endings": word_array(endings),
        "vectors": table,
        "scales": scales.astype(np.float32),
    }
    return Resource("dense", arrays, {**meta, "dimensions": dimensions})
