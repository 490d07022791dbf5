import functools
import random

import numpy as np

import fastsim
from tests.reference import aligner as twin

WORDS = """the a man woman dog cat not never runs opened quickly red large small from to than and
    because river bank money paid Paris Ottokar recieve receive hyperloops 7 1,234 four 東 👍 x86
    , ? was by her with every morning train late early tickets sold bought""".split()


@functools.cache
def expected():
    rng, model = random.Random(3), fastsim.load()
    sizes = [1, 2, 7, 15, 16, 17, 33, 40]
    pairs = [[" ".join(rng.sample(WORDS, rng.choice(sizes))) for _ in "ab"] for _ in range(60)]
    pairs.append([" ".join(f"item{n}" for n in range(70)), "item3 item68 and item69"])
    return pairs, np.array([twin.features(*pair, model) for pair in pairs])


def test_features_equal_the_twin(simd):
    pairs, rows = expected()
    found = fastsim.load()._pipeline.features(*zip(*pairs, strict=True))
    np.testing.assert_allclose(found[:, :8], rows[:, :8], atol=3e-3)
    # One step of the judge's fixed point, rounded the other way, moves a verdict this far.
    np.testing.assert_allclose(found, rows, atol=0.03)


def test_fast_features_equal_the_twin(simd):
    pipeline, pairs = fastsim.load("fast")._pipeline, expected()[0]
    rows = [twin.fast_features(*pair, fastsim.load("fast")) for pair in pairs]
    np.testing.assert_allclose(pipeline.features(*zip(*pairs, strict=True)), rows, atol=3e-3)


def test_the_net_equals_the_twin(simd):
    model, rows = fastsim.load(), expected()[1].astype(np.float32)
    scores = [twin.net(row, model._regressor.arrays) for row in rows]
    np.testing.assert_allclose(model._predict(rows), scores, atol=1e-4)
