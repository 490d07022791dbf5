"""Sparse word vectors from co-occurrence counts."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from fastsim._storage import Resource
from fastsim.resources._corpus import Documents, IndexedCorpus, index_corpus
from fastsim.resources._stopwords import bundled_stopwords
from fastsim.resources._terms import check_range, entry_arrays, term_arrays

# As in csrc/lexical/count.hpp.
MAX_CONTEXTS = 150_000
_MAX_ROW_SIZE = 1024

_BLOCK = 2_000_000  # words counted at a time
_CONTEXT_SMOOTHING = 0.75  # Levy, Goldberg and Dagan 2015


def train_count_vectors(
    corpus: Documents,
    *,
    window: int = 5,
    contexts: int = MAX_CONTEXTS,
    top_contexts: int = 32,
    min_count: int = 5,
    max_words: int = 200_000,
    stem: bool = False,
) -> Resource:
    """Count the neighbours of each word in a corpus of one document a line.

    Counts become positive pointwise mutual information with the most frequent words as contexts,
    and each word keeps its top_contexts strongest that are not stop words. With stem, English
    word forms share one vector.
    """
    check_range("contexts", contexts, high=MAX_CONTEXTS)
    check_range("top_contexts", top_contexts, high=_MAX_ROW_SIZE)
    for name, value in {"window": window, "min_count": min_count, "max_words": max_words}.items():
        check_range(name, value)
    indexed = index_corpus(corpus, stem=stem)
    shape = indexed.frequent_terms(min_count, max_words), indexed.frequent_terms(1, contexts)
    return count_resource(indexed, cooccurrences(indexed, window, shape), top_contexts)


def cooccurrences(corpus: IndexedCorpus, window: int, shape: tuple[int, int]) -> Any:
    """How often each term lies within `window` words of each context, for the first `shape`."""
    counts = sparse.csr_matrix(shape)
    for start in range(0, len(corpus.ids), _BLOCK):
        ids = corpus.ids[start : start + _BLOCK + window]
        document = np.searchsorted(corpus.offsets, start + np.arange(len(ids)), side="right")
        for gap in range(1, min(window + 1, len(ids))):
            together = (document[:-gap] == document[gap:])[:_BLOCK]
            first, second = ids[:-gap][:_BLOCK][together], ids[gap:][:_BLOCK][together]
            terms, contexts = np.r_[first, second], np.r_[second, first]
            kept = (terms < shape[0]) & (contexts < shape[1])
            counts += sparse.csr_matrix((np.ones(kept.sum()), (terms[kept], contexts[kept])), shape)
    return counts


def count_resource(corpus: IndexedCorpus, counts: Any, top_contexts: int) -> Resource:
    stop_terms = [corpus.term_of[word] for word in bundled_stopwords() if word in corpus.term_of]
    weights = _strongest_contexts(counts, top_contexts, skip=stop_terms)
    if not weights.nnz:
        raise ValueError("the corpus is too small: no word has a telling neighbour")
    weights.data = np.ceil(weights.data / weights.data.max() * 255)
    # A term left with no context becomes an unknown word.
    kept = np.flatnonzero(np.diff(weights.indptr))
    renumbered = dict(zip(kept.tolist(), range(len(kept)), strict=True))
    term_of = {word: renumbered[t] for word, t in corpus.term_of.items() if t in renumbered}
    arrays = term_arrays(term_of, len(kept)) | entry_arrays(weights[kept])
    meta = {"source": f"counts of {len(corpus.ids):,} words", "contexts": int(counts.shape[1])}
    return Resource("count", arrays, {**meta, "top_contexts": int(top_contexts)})


def _strongest_contexts(counts: Any, top: int, *, skip: list[int]) -> Any:
    term_totals = np.repeat(counts.sum(axis=1).A1, np.diff(counts.indptr))
    smoothed = counts.sum(axis=0).A1 ** _CONTEXT_SMOOTHING
    information = np.log(counts.data / term_totals * smoothed.sum() / smoothed[counts.indices])
    information = np.where(np.isin(counts.indices, skip), 0, np.maximum(information, 0))
    # Alone, mutual information favours neighbours that were seen once.
    strength = information * np.log1p(counts.data)
    kept = np.zeros_like(information)
    for start, end in pairwise(counts.indptr):
        best = start + np.argsort(-strength[start:end], kind="stable")[:top]
        kept[best] = information[best]
    weights = sparse.csr_matrix((kept, counts.indices, counts.indptr), counts.shape, copy=True)
    weights.eliminate_zeros()
    return weights
