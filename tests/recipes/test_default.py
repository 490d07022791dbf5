"""The PyTorch network that trains `default` is the network that the core runs."""

import numpy as np
import pytest

import fastsim
from tests.needs import library

LEFT = [
    "The ferry to Oslo leaves at 15:00 on 3 May.",
    "Mara did not pay the $40 fee.",
    "Swap the **KDL-40** cable with the hyperflexible one.",
    "A dog chased the postman down the lane.",
]
RIGHT = [
    "The ferry from Oslo departs at 3 pm on 4 May.",
    "The fee of 40 dollars was paid by Mara.",
    "Swap the inflexible one with the KDL40 cable.",
    "Rain is expected over the weekend.",
]
PAIRS = [(left, right) for left in LEFT for right in RIGHT + LEFT if left != right]


@pytest.fixture(scope="module")
def recipe():
    library("torch", "test-pipelines")
    from recipes.default import checkpoint

    return checkpoint


def assert_equal_to_the_core(network, model):
    from recipes.default.matches import Matches

    sides = tuple(zip(*PAIRS, strict=True))
    batch, rows = (
        Matches(model, *sides).batch(np.arange(len(PAIRS))),
        model._pipeline.features(*sides),
    )
    # The core rounds its hidden layer down, and the detectors magnify that most.
    np.testing.assert_allclose(network.features(batch).detach(), rows, atol=0.06)
    np.testing.assert_allclose(network(batch)[0].detach(), model._predict(rows), atol=0.02)


def test_the_bundled_model_loads_and_exports_unchanged(recipe):
    model = fastsim.load()
    network = recipe.network_of(model)
    assert_equal_to_the_core(network, model)
    again = recipe.model_of(network, model)
    np.testing.assert_allclose(again.cdist(LEFT, RIGHT), model.cdist(LEFT, RIGHT), atol=0.02)


def test_training_reaches_the_core_and_can_be_resumed(recipe, tmp_path):
    from recipes.default.examples import Examples
    from recipes.default.pairs.labels import Label, Pair
    from recipes.default.train import Settings, train

    model = fastsim.load()
    pairs = [Pair(*pair, "", Label(1.0)) for pair in zip(LEFT, RIGHT, strict=True)]
    examples = Examples(model, {"own": pairs})
    settings = Settings(steps=60, batch_size=8, mix={"own": 1}, saved_every=40)
    scores = []
    for _ in range(2):
        network = recipe.network_of(model)
        train(network, examples, settings, tmp_path / "progress")
        trained = recipe.model_of(network, model)
        scores.append(trained.score(LEFT, RIGHT))
    assert_equal_to_the_core(network, trained)
    assert abs(scores[0] - 1).mean() < abs(model.score(LEFT, RIGHT) - 1).mean() / 2
    np.testing.assert_array_equal(*scores)
