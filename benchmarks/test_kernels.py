"""Each kernel beside its peer, on one thread. Where no library has one, the peer is in Numba."""

import functools
import re

import numba
import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist
from scipy.stats import kendalltau
from sklearn.feature_extraction.text import HashingVectorizer

from benchmarks.real_sentences import real_pairs
from fastsim import kernels
from fastsim._storage import array_words
from fastsim.features import NgramFeatures
from fastsim.resources import bundled
from tests.reference.ngram_features import ngram_features

pytestmark = pytest.mark.benchmark(max_time=0.4, min_rounds=3)
PAIRS = 4000
TOKEN = re.compile(r"\w+|[^\w\s]")


@pytest.fixture(scope="module")
def pairs():
    return real_pairs(PAIRS)


@pytest.fixture(scope="module")
def matrices(pairs):
    return kernels.word_similarity_matrix(*pairs)


def compare(benchmark, group, who, ours, peer):
    benchmark.group = group
    function = ours if who == "fastsim" else peer
    function()  # compiles, or loads resources
    benchmark(function)


@pytest.mark.parametrize("who", ["fastsim", "rapidfuzz"])
@pytest.mark.parametrize("sentences", [1, 8])
def test_levenshtein(benchmark, pairs, sentences, who):
    left, right = (
        [" ".join(side[i : i + sentences]) for i in range(0, PAIRS, sentences)] for side in pairs
    )
    compare(
        benchmark,
        f"Levenshtein, {'sentences' if sentences == 1 else f'texts of {sentences} sentences'}",
        who,
        lambda: kernels.levenshtein(left, right, workers=1),
        lambda: cpdist(left, right, scorer=Levenshtein.distance, workers=1),
    )


@pytest.mark.parametrize("who", ["fastsim", "rapidfuzz"])
@pytest.mark.parametrize("similarity", [False, True])
def test_levenshtein_matrix(benchmark, pairs, similarity, who):
    left, right = (list(dict.fromkeys(" ".join(side).split()))[:1500] for side in pairs)
    scorer = Levenshtein.normalized_similarity if similarity else Levenshtein.distance
    compare(
        benchmark,
        f"Levenshtein {'similarity' if similarity else 'distance'}, all pairs of words",
        who,
        lambda: kernels.levenshtein_matrix(left, right, similarity=similarity, workers=1),
        lambda: cdist(left, right, scorer=scorer, workers=1),
    )


@pytest.mark.parametrize("who", ["fastsim", "numpy"])
def test_word_similarity_matrix(benchmark, pairs, who):
    """NumPy is given the rows of its words for free; fastsim starts from the strings."""
    dense = bundled("dense").arrays
    table = dense["vectors"].astype(np.float32)
    table /= np.linalg.norm(table, axis=1, keepdims=True).clip(min=1)
    row_of = {word: row for row, word in enumerate(array_words(dense["words"]))}
    left, right = (
        [np.array([row_of.get(word, 0) for word in TOKEN.findall(text.lower())]) for text in side]
        for side in pairs
    )
    compare(
        benchmark,
        "word similarity matrices",
        who,
        lambda: kernels.word_similarity_matrix(*pairs, workers=1),
        lambda: [table[a] @ table[b].T for a, b in zip(left, right, strict=True)],
    )


@numba.njit
def sorting_aligner(values, offsets, shapes, threshold):
    columns, start = np.full(shapes[:, 0].sum(), -1), 0
    for item, (height, width) in enumerate(shapes):
        cells, taken = values[offsets[item] : offsets[item + 1]], np.zeros(width, np.bool_)
        good = np.flatnonzero(cells >= threshold)
        for cell in good[np.argsort(-cells[good], kind="mergesort")]:
            row, column = divmod(cell, width)
            if columns[start + row] < 0 and not taken[column]:
                columns[start + row], taken[column] = column, True
        start += height
    return columns


@pytest.mark.parametrize("who", ["fastsim", "numba"])
def test_greedy_alignment(benchmark, matrices, who):
    ours = functools.partial(kernels.greedy_alignment, matrices, threshold=0.25, workers=1)
    arrays = matrices.values, matrices.offsets, matrices.shapes
    peer = functools.partial(sorting_aligner, *arrays, 0.25)
    assert np.array_equal(ours().values, peer())
    compare(benchmark, "greedy alignment", who, ours, peer)


@pytest.mark.parametrize("who", ["fastsim", "scipy"])
def test_kendall_tau(benchmark, matrices, who):
    linked = [columns[columns >= 0] for columns in kernels.greedy_alignment(matrices)]
    orders = [columns for columns in linked if len(columns) > 1][:500]
    compare(
        benchmark,
        "Kendall's tau",
        who,
        lambda: kernels.kendall_tau(orders, workers=1),
        lambda: [kendalltau(np.arange(len(order)), order) for order in orders],
    )


@pytest.mark.parametrize("who", ["fastsim", "scikit-learn"])
def test_ngram_overlap(benchmark, pairs, who):
    """scikit-learn gives only the cosine, where fastsim gives all five measures."""
    left, right = (side[:1000] for side in pairs)

    def cosines(order):
        count = HashingVectorizer(analyzer="char", ngram_range=(order, order), alternate_sign=False)
        return count.transform(left).multiply(count.transform(right)).sum(axis=1)

    compare(
        benchmark,
        "character n-grams of orders 1 to 6",
        who,
        lambda: kernels.ngram_overlap(left, right, lowercase=True, workers=1),
        lambda: [cosines(order) for order in range(1, 7)],
    )


def plain_sequences(text):
    """The twin's tokeniser is slow on purpose, so the peer gets a regular expression."""
    tokens = TOKEN.findall(text)
    cognates = [token[:4].lower() for token in tokens if len(token) >= 4 or not token.isalnum()]
    return re.sub(r"[^\w\s]", "", text.lower()), tokens, cognates, len(text)


@pytest.mark.parametrize("who", ["fastsim", "Counter"])
def test_ngram_features(benchmark, pairs, who):
    rows = list(zip(*pairs, strict=True))[:2000]
    features = NgramFeatures(workers=1).fit(rows)
    compare(
        benchmark,
        "NgramFeatures",
        who,
        lambda: features.transform(rows),
        lambda: [ngram_features(a, b, plain_sequences) for a, b in rows],
    )
