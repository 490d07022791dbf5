import functools
import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln

from fastsim._engine.pipeline import Pipeline
from fastsim.resources import Resource, _count, train_cbow, train_count_vectors, train_topics
from fastsim.resources._corpus import index_corpus, split_words
from fastsim.resources._lda import GibbsSampler
from tests.needs import library

THEMES = [
    ["sail", "harbour", "anchor", "mast", "tide", "deck"],
    ["oven", "flour", "yeast", "crust", "dough", "loaf"],
    ["violin", "chord", "tempo", "melody", "cello", "choir"],
]
RANDOM = random.Random(0)
CORPUS = [" ".join(RANDOM.choices(THEMES[i % 3], k=12)).title() + "." for i in range(600)]


def train_dense(corpus, **options):
    library("gensim", "resources")
    return train_cbow(corpus, dimensions=32, epochs=30, **options)


TRAINERS = {
    "dense": train_dense,
    "count": train_count_vectors,
    "topics": lambda corpus, **options: train_topics(
        corpus, topic_counts=[3, 2], iterations=50, **options
    ),
}


def first_column(resource, left, right):
    return Pipeline([resource.kind], resources={resource.kind: resource}).features(left, right)[
        :, 0
    ]


@pytest.mark.parametrize("kind", TRAINERS)
def test_learns_the_themes_and_is_repeatable(tmp_path, kind):
    (tmp_path / "corpus.txt").write_text("\n".join(CORPUS))
    resource = TRAINERS[kind](iter(CORPUS))
    same, different = first_column(resource, ["sail mast"] * 2, ["anchor tide", "oven yeast"])
    assert same > different + 0.4
    for name, array in TRAINERS[kind](tmp_path / "corpus.txt").arrays.items():
        np.testing.assert_array_equal(array, resource.arrays[name])


@pytest.mark.parametrize("kind", ["count", "topics"])
def test_forms_of_a_stem_share_a_vector(kind):
    resource = TRAINERS[kind]([*CORPUS, "anchored"], stem=True)
    assert first_column(resource, ["anchored"], ["anchor"]) == pytest.approx(1)


def test_cooccurrences_stay_inside_the_window_and_the_document(monkeypatch):
    monkeypatch.setattr(_count, "_BLOCK", 7)
    corpus = index_corpus([*CORPUS[:9], "sail", "oven mast"], stem=False)
    expected = Counter(
        (term, context)
        for document in corpus.documents()
        for i, term in enumerate(document)
        for j, context in enumerate(document)
        if 0 < abs(i - j) <= 3 and term < 10 and context < 15
    )
    assert dict(_count.cooccurrences(corpus, 3, (10, 15)).todok()) == expected


def test_the_sampler_draws_from_the_posterior_of_lda():
    corpus = index_corpus(["sail sail mast", "mast oven"], stem=False)
    sampler = GibbsSampler(corpus, terms=3, topics=2, seed=0)
    sampler.alpha, sampler.beta = np.array([0.3, 0.9]), 0.2
    exact = Counter()
    for topics in product(range(2), repeat=5):
        by_term, by_document = np.zeros((3, 2)), np.zeros((2, 2))
        np.add.at(by_term, (corpus.ids, topics), 1)
        np.add.at(by_document, ([0, 0, 0, 1, 1], topics), 1)
        words = gammaln(by_term + 0.2).sum() - gammaln(by_term.sum(axis=0) + 3 * 0.2).sum()
        exact[tuple(by_term[:, 0])] += np.exp(words + gammaln(by_document + sampler.alpha).sum())
    drawn = Counter()
    for _ in range(8000):
        sampler.sweep()
        drawn[tuple(sampler.term_topics().toarray()[:, 0])] += 1
    for state, odds in exact.items():
        assert drawn[state] / 8000 == pytest.approx(odds / exact.total(), abs=0.03)


def test_tuning_finds_the_share_of_each_topic():
    corpus = index_corpus(CORPUS[0::3] + CORPUS[1:150:3], stem=False)
    sampler = GibbsSampler(corpus, terms=12, topics=2, seed=0)
    for _ in range(30):
        sampler.sweep()
    for _ in range(20):
        sampler.tune_priors()
        sampler.sweep()
    assert sampler.alpha.max() / sampler.alpha.min() == pytest.approx(4, rel=0.3)
    assert sampler.alpha.sum() < 1


def test_a_corpus_of_one_long_line_loses_no_word():
    words = [word for passage in split_words(["Don’t stop, " * 20_000]) for word in passage]
    assert words == ["do", "n't", "stop"] * 20_000


@pytest.mark.parametrize("kind", TRAINERS)
@pytest.mark.parametrize(
    ("corpus", "options", "error", "message"),
    [
        (["...", ""], {}, ValueError, "holds no words"),
        (["few words"], {}, ValueError, "lower min_count"),
        (CORPUS, {"min_count": 0}, ValueError, "min_count must be at least 1, got 0"),
        (["text", ["a", "list"]], {}, TypeError, "document 1 is of type list"),
        (["text", "\ud800"], {}, ValueError, "document 1 holds a lone surrogate"),
    ],
)
def test_bad_input_is_explained(kind, corpus, options, error, message):
    with pytest.raises(error, match=message):
        TRAINERS[kind](corpus, **options)


@pytest.mark.parametrize("topic_counts", [[], [1], [1025], [5, 5]])
def test_bad_topic_counts(topic_counts):
    with pytest.raises(ValueError, match="topic_counts"):
        train_topics(CORPUS, topic_counts=topic_counts)


@pytest.mark.parametrize(
    ("train", "settings"),
    [
        (train_count_vectors, {"top_contexts": 4, "contexts": 9}),
        (train_dense, {"window": 2, "min_count": 2, "seed": 3}),
        (functools.partial(train_topics, topic_counts=[3]), {"iterations": 2, "seed": 3}),
    ],
)
def test_numpy_integers_can_be_saved_and_fractions_are_refused(train, settings, tmp_path):
    train(CORPUS, **{name: np.int64(n) for name, n in settings.items()}).save(tmp_path / "a.fsr")
    assert settings.items() <= Resource.load(tmp_path / "a.fsr").meta.items()
    with pytest.raises(TypeError, match=r"min_count must be a whole number, got 2\.5"):
        train(CORPUS, min_count=2.5)
