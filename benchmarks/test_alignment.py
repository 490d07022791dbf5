"""The Micro features beside WordLlama, and their word measures beside NLTK, on one thread."""

import functools
from pathlib import Path

import pytest
import wordllama
from nltk.stem import WordNetLemmatizer

import fastsim
from benchmarks.real_sentences import real_pairs
from fastsim import kernels
from fastsim.features import MicroFeatures
from fastsim.resources import paper_word_regression
from tests.reference import wordnet as nltk_wordnet

pytestmark = pytest.mark.benchmark(max_time=0.4, min_rounds=3)


def same_initial(a, b):
    return 0.5 if ord(a[0]) == ord(b[0]) else 0.0


@pytest.fixture(scope="module")
def pairs():
    return real_pairs(4000)


@pytest.fixture(scope="module")
def words(pairs):
    return [word.lower() for word in kernels.tokenize(pairs[0][:200]).values["text"]]


@pytest.mark.parametrize("who", ["micro", "paper's coefficients", "user's measure", "wordllama"])
def test_features(benchmark, pairs, who):
    benchmark.group = "micro features"
    if who == "wordllama":
        folder = Path(wordllama.__file__).parent
        encoder = wordllama.WordLlama.load(cache_dir=folder, disable_download=True)
        benchmark(encoder.embed, sorted(pairs[0] + pairs[1], key=len), norm=True)
        return
    features = MicroFeatures(workers=1)
    if who == "paper's coefficients":
        features.set_params(resources={"word_regression": paper_word_regression()})
    if who == "user's measure":
        features.set_params(word_measure=fastsim.WordMeasure(same_initial))
    rows = list(zip(*pairs, strict=True))
    benchmark(features.fit(rows).transform, rows)


@pytest.mark.parametrize("who", ["fastsim", "nltk"])
def test_jiang_conrath(benchmark, words, who):
    benchmark.group = "jiang-conrath"
    run = functools.partial(kernels.jiang_conrath, workers=1)
    if who == "nltk":
        run = lambda left, right: list(map(nltk_wordnet.jiang_conrath, left, right))  # noqa: E731
    run(words[:1], words[:1])
    benchmark(run, words[:1000], words[1000:2000])


@pytest.mark.parametrize("who", ["fastsim", "nltk"])
def test_lemmatize(benchmark, words, who):
    benchmark.group = "lemmas"
    if who == "nltk":
        nltk_wordnet.nltk_corpora()
        lemmatizer = WordNetLemmatizer()
        benchmark(lambda: [lemmatizer.lemmatize(word, "v") for word in words])
    else:
        kernels.lemmatize("is", "VBZ")
        benchmark(kernels.lemmatize, words, "VBD")
