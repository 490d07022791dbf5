"""Topic models of several sizes, packed for one-pass inference."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from fastsim._storage import Resource
from fastsim.resources._corpus import Documents, IndexedCorpus, index_corpus
from fastsim.resources._lda import topics_given_terms
from fastsim.resources._stopwords import bundled_stopwords
from fastsim.resources._terms import check_range, term_arrays

TOPIC_COUNTS = (
    *(5, 10, 15, 20, 25, 30, 40, 50, 60, 75, 90, 100, 125),
    *(150, 175, 200, 250, 300, 350, 400, 450, 525, 600, 675, 750, 800),
)

# As in csrc/lexical/topics.hpp.
_SLOTS = 3
_WEIGHT_BITS = 6
_MAX_TOPICS = 1024
_MAX_MODELS = 256

_BLOCK_ROWS = 4096


def train_topics(
    corpus: Documents,
    *,
    topic_counts: Sequence[int] = TOPIC_COUNTS,
    iterations: int = 2000,
    min_count: int = 5,
    max_words: int = 100_000,
    stem: bool = False,
    seed: int = 0,
) -> Resource:
    """Train LDA models on a corpus of one document a line, by Gibbs sampling.

    There is one model, and one feature, for each of topic_counts. Stop words are left out.
    With stem, English word forms share their topics.
    """
    check_range("the number of topic_counts", len(topic_counts), high=_MAX_MODELS)
    for count in topic_counts:
        check_range("each of topic_counts", count, 2, _MAX_TOPICS)
    if len(set(topic_counts)) < len(topic_counts):
        raise ValueError(f"topic_counts must differ, got {list(topic_counts)}")
    sizes = {"iterations": iterations, "min_count": min_count, "max_words": max_words}
    for name, value in sizes.items():
        check_range(name, value)
    check_range("seed", seed, 0)
    indexed = index_corpus(corpus, stem=stem, skip=bundled_stopwords())
    terms = indexed.frequent_terms(min_count, max_words)
    models = {
        count: topics_given_terms(indexed, terms, count, iterations, seed)
        for count in tqdm(topic_counts, unit="model", disable=None, leave=False)
    }
    return topics_resource(indexed, models, {"iterations": int(iterations), "seed": int(seed)})


def topics_resource(
    corpus: IndexedCorpus, models: Mapping[int, Any], meta: Mapping[str, Any]
) -> Resource:
    """`models` holds a sparse matrix of p(topic | term) for each number of topics."""
    terms = next(iter(models.values())).shape[0]
    norms = term_norms(corpus, terms)
    slots = np.hstack([_likeliest_topics(model, norms) for model in models.values()])
    arrays = term_arrays(corpus.term_of, terms)
    arrays |= {"topic_counts": np.array(list(models), np.uint16), "slots": slots}
    return Resource("topics", arrays, {"source": f"LDA on {len(corpus.ids):,} words", **meta})


def term_norms(corpus: IndexedCorpus, terms: int) -> NDArray[np.float64]:
    """How much each term counts in a text's topic vector: 1 for the rarest."""
    rarity = np.log1p(len(corpus.ids) / corpus.counts[:terms])
    return rarity / rarity.max()


def _likeliest_topics(model: Any, norms: NDArray[np.float64]) -> NDArray[np.uint16]:
    """Each term's top topics, with their probabilities scaled to the term's norm."""
    slots = np.zeros((model.shape[0], _SLOTS), np.uint16)
    for start in range(0, len(slots), _BLOCK_ROWS):
        part = slice(start, start + _BLOCK_ROWS)
        block = model[part].toarray()
        topics = np.argsort(-block, axis=1, kind="stable")[:, :_SLOTS]
        weights = np.take_along_axis(block, topics, axis=1)
        weights = weights * (norms[part] / np.linalg.norm(weights, axis=1))[:, None]
        levels = np.rint(weights * ((1 << _WEIGHT_BITS) - 1)).astype(int)
        slots[part, : topics.shape[1]] = topics << _WEIGHT_BITS | levels
    return slots
