"""Dense word vectors: the int8 table, and CBOW training."""

from collections.abc import Iterator

import numpy as np

from fastsim._engine.word_tables import MAX_DIMENSIONS, dense_resource
from fastsim._extras import require
from fastsim._storage import Resource
from fastsim.resources._corpus import Documents, IndexedCorpus, index_corpus
from fastsim.resources._terms import check_range

_GENSIM_SENTENCE_LIMIT = 10_000  # gensim ignores the rest of a longer one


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

    def __init__(self, corpus: IndexedCorpus) -> None:
        self._corpus = corpus
        self._words = np.array(sorted(corpus.term_of, key=corpus.term_of.__getitem__), object)

    def __iter__(self) -> Iterator[list[str]]:
        for document in self._corpus.documents():
            for start in range(0, len(document), _GENSIM_SENTENCE_LIMIT):
                yield self._words[document[start : start + _GENSIM_SENTENCE_LIMIT]].tolist()
