"""`score_cutoff` zeroes the low scores and changes no other."""

import numpy as np
import pytest

import fastsim
from fastsim._native import _core


def zeroed(scores, cutoff):
    return np.where(scores < cutoff, 0, scores)


@pytest.mark.parametrize("cutoff", [0, 2.5, 4, 5])
@pytest.mark.parametrize("name", ["default", "fast", "multilingual"])
def test_a_matrix_equals_the_full_one_with_low_scores_zeroed(texts, name, cutoff, simd):
    few = [None, *texts[:31], " ", "a\udc80"]
    many = [*texts[20:], ""]
    for left, right in ((few, many), (many, few)):
        full = fastsim.cdist(left, right, model=name, on_error="nan")
        cut = fastsim.cdist(left, right, model=name, on_error="nan", score_cutoff=cutoff, workers=2)
        np.testing.assert_array_equal(cut, zeroed(full, cutoff))
    assert (cut >= cutoff).any()


def test_every_model_and_function_takes_it(any_model):
    left = ["A dog runs home.", "Taxes rose.", None, "The shop is open.", "It rains."]
    right = ["A dog is running home.", "A cat naps.", "Fine.", "The shop is open.", "It pours."]
    full = any_model.score(left, right)
    for cutoff in (full[0], np.nextafter(full[0], np.float32(5))):
        expected, options = zeroed(full, cutoff), {"score_cutoff": cutoff}
        places = np.arange(len(left))
        for found in (
            any_model.score(left, right, **options),
            [any_model.score(a, b, **options) for a, b in zip(left, right, strict=True)],
            any_model.cdist(left, right, **options).diagonal(),
            any_model.score_indexed(left + right, places, places + len(left), **options),
        ):
            np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize(
    ("cutoff", "error"),
    [(80, ValueError), (-1, ValueError), (np.nan, ValueError), ("4", TypeError)],
)
def test_a_bad_cutoff_is_refused(cutoff, error):
    with pytest.raises(error, match="score_cutoff"):
        fastsim.score("a", "b", score_cutoff=cutoff)


def test_a_refused_text_is_named_under_a_cutoff(texts):
    with pytest.raises(fastsim.TextError, match="right text at position 101"):
        fastsim.cdist(texts, [*texts, "\udc80"], score_cutoff=4)


@pytest.mark.parametrize("queries", [1, 3, 4, 33, 102])
def test_the_blocked_product_finds_what_a_plain_one_does(texts, queries, simd):
    values, scales, _ = fastsim.load()._text_vectors([*texts[:50], None, *texts[50:]])
    dots = values[:queries].astype(np.int32) @ values.T.astype(np.int32)
    cosines = dots.astype(np.float32) * np.outer(scales[:queries], scales)
    least, ends = cosines[:, 7].copy(), 101 - np.arange(queries) // 2
    least[::2] = -1
    wanted = (cosines >= least[:, None]) & (np.arange(len(values)) < ends[:, None])
    wanted &= np.outer(scales[:queries], scales) != 0
    found = _core.near_pairs(values[:queries], scales[:queries], values, scales, least, ends, 2)
    np.testing.assert_array_equal((found["query"], found["row"]), np.nonzero(wanted))
    np.testing.assert_array_equal(found["cosine"], cosines[wanted])
