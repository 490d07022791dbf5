"""Dense word vectors: the int8 table, and CBOW training."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._extras import require
from fastsim._storage import Resource, word_array
from fastsim.resources._corpus import Corpus, Documents, index_corpus
from fastsim.resources._terms import check_range

MAX_DIMENSIONS = 1 << 16
_ALIGNMENT = 64  # kDotAlignment in csrc/simd/dot.hpp
_MAX_SCALE = 1e6  # kMaxScale in csrc/lexical/dense.cpp
_BLOCK_ROWS = 10_000
_GENSIM_SENTENCE_LIMIT = 10_000  # gensim ignores the rest of a longer one


def dense_resource(
    words: Sequence[str],
    vectors: NDArray[np.float32],
    meta: Mapping[str, Any],
    *,
    endings: Sequence[str] = (),
) -> Resource:
    """Quantise one row for each word and then each ending, scaled so that the median norm is 1."""
    rows, dimensions = vectors.shape
    check_range("the number of dimensions", dimensions, high=MAX_DIMENSIONS)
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


def train_cbow(
    corpus: Documents,
    *,
    dimensions: int = 300,
    window: int = 5,
    min_count: int = 5,
    epochs: int = 5,
    seed: int = 0,
    workers: int = 1,
) -> Resource:
    """Train CBOW vectors on a corpus of one document a line, with gensim.

    Words seen fewer than min_count times get no vector. With one worker, a seed gives one result.
    """
    settings = {"window": window, "min_count": min_count, "epochs": epochs}
    check_range("dimensions", dimensions, high=MAX_DIMENSIONS)
    for name, value in {**settings, "workers": workers}.items():
        check_range(name, value)
    check_range("seed", seed, 0)
    settings = {name: int(value) for name, value in {**settings, "seed": seed}.items()}
    word2vec = require("gensim.models", extra="resources").Word2Vec
    indexed = index_corpus(corpus, stem=False)
    indexed.frequent_terms(min_count, len(indexed.counts))
    model = word2vec(_Sentences(indexed), sg=0, vector_size=dimensions, workers=workers, **settings)
    meta = {"source": f"CBOW on {len(indexed.ids):,} words", **settings}
    return dense_resource(model.wv.index_to_key, model.wv.vectors, meta)


class _Sentences:
    """gensim reads its corpus once for each epoch."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._words = np.array(sorted(corpus.term_of, key=corpus.term_of.__getitem__), object)

    def __iter__(self) -> Iterator[list[str]]:
        for document in self._corpus.documents():
            for start in range(0, len(document), _GENSIM_SENTENCE_LIMIT):
                yield self._words[document[start : start + _GENSIM_SENTENCE_LIMIT]].tolist()
