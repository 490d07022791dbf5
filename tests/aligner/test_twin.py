import functools
import random

import numpy as np
import pytest

import fastsim
from tests import format1
from tests.reference import aligner as twin

WORDS = """the man woman dog cat not never runs opened closed quickly red large small from to than
    and because river bank money paid Paris Ottokar recieve receive hyperloops 東 , ? was by her
    with every morning train late early tickets sold bought unsold opens""".split()
# Only the left text has these, since the twin compares no two values.
VALUES = "7 1,234 four 👍 x86".split()


@functools.cache
def pairs():
    rng, sizes = random.Random(3), [1, 2, 7, 15, 16, 17, 33, 40]
    found = []
    for _ in range(30):
        left, right = (rng.sample(words, rng.choice(sizes)) for words in (WORDS + VALUES, WORDS))
        edited = [word if word in WORDS and rng.random() < 0.8 else "lamp" for word in left]
        found += [(" ".join(left), " ".join(other)) for other in (right, [*edited, "again"])]
    return [
        *found,
        (" ".join(f"zq{a}{b}x" for a in "bcdfghj" for b in "klmnprstvw"), "zqcnx and zqjwx"),
    ]


@functools.cache
def expected(name):
    model = fastsim.load(name)
    return model, np.array([twin.features(*pair, model) for pair in pairs()])


@pytest.mark.parametrize("name", ["default", format1.MODEL], ids=["now", "format1"])
def test_features_equal_the_twin(simd, name):
    model, rows = expected(name)
    first = model._pipeline.columns.index("topic_cosine")
    found = model._pipeline.features(*zip(*pairs(), strict=True))[:, first : first + rows.shape[1]]
    np.testing.assert_allclose(found[:, :8], rows[:, :8], atol=3e-3)
    # One step of the judge's fixed point, rounded the other way, moves a verdict this far.
    np.testing.assert_allclose(found, rows, atol=0.03)


def test_fast_features_equal_the_twin(simd):
    model = fastsim.load("fast")
    rows = [twin.fast_features(*pair, model) for pair in pairs()]
    found = model._pipeline.features(*zip(*pairs(), strict=True))
    np.testing.assert_allclose(found, rows, atol=3e-3)


def test_the_net_equals_the_twin(simd):
    model, rows = expected("default")
    scores = [twin.net(row, model._regressor.arrays) for row in rows]
    np.testing.assert_allclose(model._predict(rows.astype(np.float32)), scores, atol=1e-4)
