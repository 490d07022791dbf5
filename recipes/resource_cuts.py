"""Prints what the size cuts of the bundled resources lose.

Each figure is the Pearson correlation of one feature with the gold scores, averaged over the
subsets of 2012-2014. Run `recipes.topics` first: its cached models are read.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from fastsim._engine.pipeline import Pipeline
from fastsim.resources import Resource, bundled
from fastsim.resources._corpus import split_words
from fastsim.resources._stopwords import bundled_stopwords
from fastsim.resources._topics import term_norms
from recipes import count, dense, topics
from recipes.sts_data import Subset, training_subsets

subsets = cache(lambda: training_subsets(2015))


def report(label: str, feature: Callable[[Subset], NDArray[np.float32]]) -> None:
    correlations = [np.corrcoef(subset.gold, feature(subset))[0, 1] for subset in subsets()]
    print(f"{label}: {np.mean(correlations):.3f}", flush=True)


def report_column(label: str, column: str, resource: Resource) -> None:
    pipeline = Pipeline([resource.kind], resources={resource.kind: resource})
    at = pipeline.columns.index(column)
    report(f"{column}, {label}, {resource}", lambda s: pipeline.features(s.left, s.right)[:, at])


def uncut_topics(subset: Subset, topic_count: int = 800) -> NDArray[np.float32]:
    """The topics feature in floating point, with every topic of every word."""
    indexed, stop_words = topics.indexed_corpus(), set(bundled_stopwords())
    norms = sparse.diags(term_norms(indexed, topics.TERMS))
    known = norms @ normalize(topics.model(topic_count))
    vectorizer = CountVectorizer(analyzer=lambda words: [w for w in words if w not in stop_words])
    bags = vectorizer.fit_transform(split_words(subset.left + subset.right))
    words = vectorizer.get_feature_names_out()
    # An unknown word is a topic of its own.
    table = sparse.block_diag([known, sparse.identity(len(words))], format="csr")
    terms = np.array([indexed.term_of.get(word, topics.TERMS) for word in words])
    rows = np.where(terms < topics.TERMS, terms, topics.TERMS + np.arange(len(words)))
    vectors, size = normalize(bags @ table[rows]), len(subset.left)
    return vectors[:size].multiply(vectors[size:]).sum(axis=1).A1


def main() -> None:
    report_column("bundled", "dense_sum_cosine", bundled("dense"))
    report_column("every word", "dense_sum_cosine", dense.build(None))
    report_column("bundled", "count_sum_cosine", bundled("count"))
    report_column("256 contexts", "count_sum_cosine", count.build(top_contexts=256))
    report_column("60,000 stems", "count_sum_cosine", count.build(terms=60_000))
    report_column("bundled", "topics_800", bundled("topics"))
    report_column("11,000 stems", "topics_800", topics.build(11_000))
    report("topics_800, every topic, not rounded", uncut_topics)


if __name__ == "__main__":
    main()
