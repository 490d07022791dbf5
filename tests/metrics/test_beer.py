import itertools
import random

import numpy as np
import pytest

from fastsim import ModelFileError
from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource, array_words, bundled_resource
from fastsim.metrics import beer
from tests.reference import beer as twin

BUNDLED = bundled_resource("beer")
FUNCTION_WORDS = set(array_words(BUNDLED.arrays["function_words"]))


def with_weights(weights):
    resource = Resource("beer", {**BUNDLED.arrays, "weights": np.asarray(weights, np.float32)})
    return Pipeline(["beer"], resources={"beer": resource})


def assert_measures_equal_the_twin(pairs):
    left, right = zip(*pairs, strict=True)
    expected = np.array([twin.measures(a, b, FUNCTION_WORDS) for a, b in pairs])
    for column, weights in zip(expected.T, np.eye(expected.shape[1]), strict=True):
        np.testing.assert_allclose(
            with_weights(weights).features(left, right)[:, 0], column, atol=1e-6
        )
    np.testing.assert_allclose(beer(left, right), expected @ BUNDLED.arrays["weights"], atol=1e-6)


def test_measures_equal_the_twin_on_random_text():
    rng = random.Random(0)
    words = ["the", "of", "a", ",", "?", "owl", "owls", "barn", "über", "кот", "x", "42"]
    texts = [" ".join(rng.choices(words, k=rng.choice([1, 2, 5, 12, 40]))) for _ in range(600)]
    assert_measures_equal_the_twin(list(zip(texts[:300], texts[300:], strict=True)))


def test_order_measures_equal_the_twin_on_every_order_of_six_words():
    orders = [" ".join(order) for order in itertools.permutations("uvwxyz")]
    assert_measures_equal_the_twin([(order, orders[0]) for order in orders])


def test_word_order_and_shared_letters_both_count():
    hypotheses = [
        "The old miller sold his flour",
        "his flour the old miller sold",
        "flour old his the sold miller",
        "older millers selling flours",
        "we can't jump",
    ]
    scores = beer(hypotheses, "the old miller sold his flour")
    assert scores[0] == pytest.approx(1)
    assert (np.diff(scores) < 0).all()


def test_follows_the_authors_column(authors):
    assert np.corrcoef(beer(authors.left, authors.right), authors.columns["BEER"])[0, 1] > 0.8


@pytest.mark.parametrize("weights", [[1.0], [np.nan] * len(BUNDLED.arrays["weights"])])
def test_damaged_weights_are_refused(weights):
    with pytest.raises(ModelFileError, match="weights"):
        with_weights(weights)
