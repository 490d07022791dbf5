"""The similarity of every word of one text to every word of another."""

import functools
import os
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.ragged import Ragged
from fastsim._engine.runtime import check_fits, resolve_workers
from fastsim._engine.texts import Texts, as_aligned_batches, is_single
from fastsim._engine.word_tables import dense_resource, lookup_form
from fastsim._native import _core
from fastsim._storage import PathLike, Resource
from fastsim.kernels._arrays import offsets_of


def word_similarity_matrix(
    left: Texts,
    right: Texts,
    *,
    measure: Literal["vectors", "levenshtein"] = "vectors",
    vectors: Resource | PathLike | Mapping[str, ArrayLike] | None = None,
    workers: int | None = None,
) -> Any:
    """For each pair, a float32 matrix with a row for each left token and a column for each right.

    Collections give a `Ragged` of matrices, and two texts give one. Tokens are those of
    `tokenize`, lower-cased; a missing or blank text has none. The models' limits on length apply.

    `measure` is the cosine of 8-bit word vectors, or `levenshtein_similarity`. The vectors are
    the bundled ones, unless `vectors` gives a "dense" resource, its path, or a mapping from word
    to vector. A word without a vector is close only to itself.
    """
    if measure not in ("vectors", "levenshtein"):
        raise ValueError(f"measure must be 'vectors' or 'levenshtein', got {measure!r}")
    if measure == "levenshtein" and vectors is not None:
        raise ValueError("vectors have no use with measure='levenshtein'")
    kernel = _kernel(measure == "vectors", _as_resource(vectors))
    first, second = as_aligned_batches(left, right)
    threads = resolve_workers(workers)

    shapes = kernel.shapes(first, second, threads)
    offsets = offsets_of(shapes[:, 0] * shapes[:, 1])
    size = int(offsets[-1])
    check_fits(4 * size, f"{size:,} word similarities", "pass fewer pairs at a time")
    matrices = Ragged(np.empty(size, np.float32), offsets, shapes)
    kernel.fill(first, second, threads, matrices)
    return matrices[0] if is_single(left) and is_single(right) else matrices


@functools.lru_cache(maxsize=3)
def _kernel(by_vectors: bool, vectors: Resource | None) -> _core.WordMatrices:
    """Cached, since setting up a vocabulary takes far longer than a small batch."""
    resources = {"dense": vectors} if vectors else {}
    return _core.WordMatrices(Pipeline([], resources=resources).plan, by_vectors)


def _as_resource(vectors: Any) -> Resource | None:
    if vectors is None or isinstance(vectors, Resource):
        return vectors
    if isinstance(vectors, str | os.PathLike):
        return Resource.load(vectors)
    if not isinstance(vectors, Mapping):
        raise TypeError(
            f"vectors must be a resource, a path or a mapping, got {type(vectors).__name__}"
        )
    return _from_mapping(vectors)


def _from_mapping(vectors: Mapping[str, ArrayLike]) -> Resource:
    """Of two words that differ only in case, the first is kept."""
    rows = [np.asarray(vector, np.float32) for vector in vectors.values()]
    if not rows:
        raise ValueError("vectors is empty")
    for word, row in zip(vectors, rows, strict=True):
        if not isinstance(word, str) or row.ndim != 1 or row.shape != rows[0].shape:
            raise ValueError(
                f"vectors must map words to vectors of one length; {word!r} has shape {row.shape}"
            )
    return dense_resource([lookup_form(word) for word in vectors], np.stack(rows), {})
