"""Fits the regressor: the default model's own for English, and a retrained copy for the rest."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

import fastsim
from fastsim._engine.pipeline import JUDGE_GROUP, Pipeline
from fastsim._scoring.model_file import write_model
from fastsim._storage import Resource
from recipes.multilingual.pairs import english_pairs, make_pairs
from recipes.paths import BUNDLED

SENTENCES, ENGLISH_PAIRS = 350, 24_000
EPOCHS, BATCH_SIZE, LEARNING_RATE = 8, 512, 3e-3
# Holds the network near the English one, which has seen far more kinds of text.
ANCHOR = 2e-4


def _widened(net: Mapping[str, NDArray[Any]], width: int) -> dict[str, NDArray[np.float32]]:
    """The same network, with weights of 0 for more columns."""
    more = width - len(net["direct"])
    return dict(net) | {
        "direct": np.pad(net["direct"], (0, more)),
        "layer0/weights": np.pad(net["layer0/weights"], ((0, more), (0, 0))),
    }


def _predict(net: Mapping[str, Tensor], rows: Tensor) -> Tensor:
    values = rows
    for layer in range(sum(name.endswith("/weights") for name in net)):
        values = (values @ net[f"layer{layer}/weights"] + net[f"layer{layer}/bias"]).relu()
    return values @ net["output"] + rows @ net["direct"] + net["bias"]


def retrain(
    start: Mapping[str, NDArray[np.float32]], rows: NDArray[np.float32], labels: NDArray[np.float32]
) -> dict[str, NDArray[np.float32]]:
    torch.manual_seed(0)
    anchors = {name: torch.tensor(array) for name, array in start.items()}
    net = {name: anchor.clone().requires_grad_() for name, anchor in anchors.items()}
    inputs, targets = torch.tensor(rows), torch.tensor(labels)
    optimiser = torch.optim.Adam(net.values(), LEARNING_RATE)
    batches = [part for _ in range(EPOCHS) for part in torch.randperm(len(rows)).split(BATCH_SIZE)]
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / len(batches))
        loss = torch.nn.functional.huber_loss(
            _predict(net, inputs[batch]), targets[batch], delta=0.5
        )
        drift = sum((net[name] - anchor).square().sum() for name, anchor in anchors.items())
        optimiser.zero_grad()
        (loss + ANCHOR * drift).backward()
        optimiser.step()
    return {name: values.detach().numpy() for name, values in net.items()}


def fit_head() -> None:
    default = fastsim.load("default")
    pipeline = Pipeline([JUDGE_GROUP, "multilingual"], {"multilingual": 1})
    english = _widened(default._regressor.arrays, len(pipeline.columns))
    pairs = make_pairs("head", SENTENCES, fastsim.Model(pipeline, Resource("net", english)))
    rows = pipeline.features(pairs.left, pairs.right, workers=1)
    column = pipeline.columns.index("both_english")
    foreign = rows[:, column] == 0
    # English pairs pass for pairs in one other language, so that it keeps what it knows of them.
    known = english_pairs(ENGLISH_PAIRS)
    known_rows = pipeline.features(known.left, known.right, workers=1)
    for name in ("both_english", "one_english", "same_language"):
        known_rows[:, pipeline.columns.index(name)] = name == "same_language"
    rows, labels = (
        np.vstack([rows[foreign], known_rows]),
        np.r_[pairs.labels[foreign], known.labels],
    )
    nets = retrain(english, rows, labels), english
    arrays = {f"{k}.{name}": array for k, net in enumerate(nets) for name, array in net.items()}
    regressor = Resource("choice", arrays | {"column": np.array([column], np.uint32)})
    path, meta = BUNDLED / "multilingual.fsm", {"name": "multilingual"}
    write_model(path, pipeline, regressor, meta, default._rules, as_bundled=True)
    print(f"wrote {path.name}, fitted on {len(rows):,} model-labelled pairs")


if __name__ == "__main__":
    fit_head()
