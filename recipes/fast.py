"""Refits `fast` to the bundled `default`: `python -m recipes.fast`.

A small net learns the scores that `default` gives to its own training pairs. Gold labels in their
place did worse on left-out subsets.
"""

import random

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPRegressor

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._scoring.model_file import write_model
from fastsim._storage import Resource
from recipes.default.pairs.labels import ROLE
from recipes.default.pairs.sources import training_pairs
from recipes.paths import BUNDLED

HIDDEN, EPOCHS = 32, 40
DRAWN = {
    "gold": 60_000,
    "taught": 70_000,
    "drifted": 50_000,
    "contrasts": 25_000,
    "words": 25_000,
    "varied": 30_000,
}


def drawn_pairs() -> list[tuple[str, str]]:
    """Without swapped roles, which `fast` can't tell from a harmless change of order."""
    rng, sources = random.Random(0), training_pairs(fastsim.load())
    drawn = (pair for name, count in DRAWN.items() for pair in rng.choices(sources[name], k=count))
    return [pair[:2] for pair in drawn if pair.label.conflict != ROLE and pair.left != pair.right]


def fit(rows: NDArray[np.float32], scores: NDArray[np.float32]) -> Resource:
    mean, spread = rows.mean(0), rows.std(0)
    standardised = (rows - mean) / spread
    net = MLPRegressor(
        hidden_layer_sizes=[HIDDEN], alpha=0.05, random_state=0, learning_rate_init=3e-3
    )
    for epoch in range(EPOCHS):
        # Ever larger batches settle the weights, as a falling rate would.
        net.set_params(batch_size=512 << 5 * epoch // EPOCHS)
        net.partial_fit(standardised, scores)
    weights = net.coefs_[0] / spread[:, None]
    arrays = {
        "layer0/weights": weights,
        "layer0/bias": net.intercepts_[0] - mean @ weights,
        "output": net.coefs_[1][:, 0],
        "bias": net.intercepts_[1],
        "direct": np.zeros(len(mean)),
    }
    return Resource("net", {name: np.float32(array) for name, array in arrays.items()})


def main() -> None:
    left, right = zip(*drawn_pairs(), strict=True)
    pipeline, rules = Pipeline(["fast"]), fastsim.load()._rules
    regressor = fit(pipeline.features(left, right), fastsim.score(left, right))
    write_model(BUNDLED / "fast.fsm", pipeline, regressor, {"name": "fast"}, rules, as_bundled=True)


if __name__ == "__main__":
    main()
