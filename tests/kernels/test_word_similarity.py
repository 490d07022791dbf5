import random

import numpy as np
import pytest

from examples import word_aligner
from fastsim import TextError
from fastsim.kernels import levenshtein_matrix, word_similarity_matrix
from fastsim.resources import bundled
from tests.reference import kernels as twin

WORDS = [f"w{n}" for n in range(20)] + ["naïve", "москва", "東", "😀", "𝒜𝒜"]
WORDS += ["x" * length for length in (63, 64, 65)]


def random_pairs(count):
    rng = random.Random(1)
    lengths = [0, 1, 2, 3, 4, 5, 7, 8, 9, 17, 33]
    return [[rng.choices(WORDS, k=rng.choice(lengths)) for _ in range(count)] for _ in "ab"]


def joined(sentences):
    return [" ".join(words) for words in sentences]


@pytest.mark.parametrize("dim", [1, 63, 64, 65, 300])
def test_cosines_equal_their_twin(dim, simd):
    table = np.random.default_rng(dim).normal(size=(len(WORDS), dim)).astype(np.float32)
    # The largest products there are, and a vector with no direction.
    table[:3] = [[1], [-1], [0]]
    quantized = [twin.quantize(vector.astype(float)) for vector in table]
    cosines = np.array([[twin.cosine(a, b) for b in quantized] for a in quantized])

    left, right = random_pairs(60)
    vectors = dict(zip(WORDS, table, strict=True))
    matrices = word_similarity_matrix(joined(left), joined(right), vectors=vectors, workers=2)
    for a, b, matrix in zip(left, right, matrices, strict=True):
        expected = cosines[np.ix_([*map(WORDS.index, a)], [*map(WORDS.index, b)])]
        np.testing.assert_allclose(matrix, expected, atol=1e-6)
        assert matrix.shape == expected.shape


def test_swapping_the_texts_transposes_exactly(simd):
    left, right = map(joined, random_pairs(30))
    both = word_similarity_matrix(left, right), word_similarity_matrix(right, left)
    for forward, backward in zip(*both, strict=True):
        np.testing.assert_array_equal(forward, backward.T)


def test_by_spelling_equals_the_matrix_of_lower_cased_words(simd):
    left, right = random_pairs(30)
    shouted = [text.upper() for text in joined(left)]
    matrices = word_similarity_matrix(shouted, joined(right), measure="levenshtein")
    for a, b, matrix in zip(left, right, matrices, strict=True):
        np.testing.assert_array_equal(matrix, levenshtein_matrix(a, b, similarity=True))


def test_the_bundled_vectors_know_meaning_and_keep_unknown_words_apart():
    matrix = word_similarity_matrix("Car ლალი", "automobile banana car ლალი ᚠᚢᚦ")
    assert matrix[0, 0] > matrix[0, 1] + 0.3
    assert matrix[0, 2] == pytest.approx(1) == matrix[1, 3]
    assert matrix[1, 4] < 0.4


def test_vectors_may_be_a_resource_or_its_path(tmp_path):
    bundled("dense").save(tmp_path / "mine.fsr")
    expected = word_similarity_matrix("a cat", "the dog")
    for vectors in (bundled("dense"), tmp_path / "mine.fsr"):
        assert (word_similarity_matrix("a cat", "the dog", vectors=vectors) == expected).all()


def test_missing_texts_have_no_rows_and_long_ones_are_refused():
    assert word_similarity_matrix([None, " "], "two words").shapes.tolist() == [[0, 2], [0, 2]]
    with pytest.raises(TextError, match="left text at position 1 is over the limit"):
        word_similarity_matrix(["a", "a " * 5000], "b")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "jaro"}, "measure must be"),
        ({"measure": "levenshtein", "vectors": {"a": [1]}}, "no use"),
        ({"vectors": {}}, "empty"),
        ({"vectors": {"a": [1, 2], "b": [1]}}, "'b' has shape"),
        ({"vectors": {"a": [1, np.nan]}}, "not finite"),
        ({"vectors": np.ones((2, 2))}, "got ndarray"),
        ({"vectors": bundled("stopwords")}, "expected a 'dense' resource"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        word_similarity_matrix("a", "b", **options)


def test_the_example_aligns_synonyms_and_typos(capsys):
    same_order, reversed_order = word_aligner.align(
        ["Anna bought a car", "apples beat trains"],
        ["Anna purchased an automobile", "trains beat aplpes apples"],
    )
    assert {("bought", "purchased"), ("car", "automobile")} < {
        link[:2] for link in same_order.links
    }
    assert (same_order.tau, reversed_order.tau) == (1, -1)
    word_aligner.main()
    assert "Yesterday  yesterdya" in capsys.readouterr().out
