import random

import numpy as np
import pytest

from fastsim import TextError
from fastsim.kernels import ngram_overlap
from tests.reference import kernels as twin
from tests.reference import tokenizer

ALPHABETS = ["a ", "abAB  .", "aéЖж東😀𝒜’\0  ", [chr(code) for code in range(0x4E00, 0x5E00)]]


def symbols(text, unit, lowercase):
    normal = tokenizer.normalize(text)
    cased = tokenizer.lower(normal) if lowercase else normal
    return cased if unit == "char" else [cased[i:j] for i, j in tokenizer.spans(normal)]


def expected_overlaps(a, b):
    counts = [(twin.ngrams(a, order), twin.ngrams(b, order)) for order in range(1, 7)]
    return {name: [f(*pair) for pair in counts] for name, f in twin.NGRAM_MEASURES.items()}


@pytest.mark.parametrize("unit", ["char", "token"])
@pytest.mark.parametrize("lowercase", [False, True])
def test_equals_its_twin(unit, lowercase, simd):
    rng = random.Random(1)

    def text(alphabet):
        return "".join(rng.choices(alphabet, k=rng.choice([0, 1, 3, 6, 20, 63, 64, 65, 400])))

    left, right = [], []
    for alphabet in ALPHABETS * 20:
        left.append(text(alphabet))
        right.append(text(alphabet) + left[-1][rng.randrange(70) :])
    overlaps = ngram_overlap(left, right, unit=unit, lowercase=lowercase, workers=2)
    for a, b, found in zip(left, right, overlaps, strict=True):
        expected = expected_overlaps(symbols(a, unit, lowercase), symbols(b, unit, lowercase))
        for name, values in expected.items():
            assert found[name].tolist() == pytest.approx(values, abs=1e-6), (name, a, b)


def test_a_crowded_table_and_counts_beyond_32_bits():
    a = "".join(random.Random(2).choices(ALPHABETS[-1], k=9000)) + "a" * 70_000
    found = ngram_overlap(a, a[4000:-100])
    for name, values in expected_overlaps(a, a[4000:-100]).items():
        assert found[name].tolist() == pytest.approx(values, abs=1e-6)


def test_precision_is_of_the_left_text_and_is_clipped():
    found = ngram_overlap("the the the cat", "the cat", unit="token", order=1)
    assert (found["precision"], found["recall"], found["jaccard"]) == (0.5, 1, 1)


def test_orders_choose_the_columns():
    everything = ngram_overlap(["banana", "bandana"], "cabana")
    assert everything.shape == (2, 6)
    assert (ngram_overlap(["banana", "bandana"], "cabana", order=3) == everything[:, 2]).all()
    assert (ngram_overlap("banana", "cabana", order=[4, 2]) == everything[0, [3, 1]]).all()


def test_missing_is_nan_and_empty_is_zero():
    found = ngram_overlap([None, "", "a"], "a", order=1)
    np.testing.assert_array_equal(found["dice"], [np.nan, 0, 1])


@pytest.mark.parametrize("options", [{"order": 0}, {"order": [1, 7]}, {"order": []}, {"unit": "x"}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        ngram_overlap("a", "b", **options)


def test_a_lone_surrogate_is_refused():
    with pytest.raises(TextError, match="right text at position 1"):
        ngram_overlap(["a", "b"], ["a", "\ud800"])
