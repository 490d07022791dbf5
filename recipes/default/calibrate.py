"""Sets the scale. A network that learns from noisy labels keeps too near the middle."""

import numpy as np
import torch
from scipy.optimize import minimize

from fastsim import Model
from recipes.default.checkpoint import model_of
from recipes.default.network import Aligner
from recipes.default.pairs.texts import gold_subsets


@torch.no_grad()
def calibrate(network: Aligner, start: Model) -> None:
    """Folds into the network the line that gives the least absolute error on the training gold."""
    model, subsets = model_of(network, start), gold_subsets()
    raw = np.concatenate(
        [model._predict(model._pipeline.features(s.left, s.right)) for s in subsets]
    )
    gold = np.concatenate([subset.gold for subset in subsets])
    slope, offset = minimize(
        lambda line: np.abs(np.polyval(line, raw).clip(0, 5) - gold).mean(),
        [1.0, 0.1],
        method="Nelder-Mead",
    ).x
    output = network.layers[-1]
    for parameter in (output.weight, output.bias, network.direct.weight):
        parameter *= slope
    output.bias += offset
    print(f"calibrated: {slope:.3f} x {offset:+.3f}")
