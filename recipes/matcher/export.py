"""Between the PyTorch network and the resource that the core reads."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from fastsim._storage import Resource
from recipes.matcher.layout import ACTIVATION_ONE, KIND, WEIGHT_ONE, Arrays, records_of
from recipes.matcher.network import Dense, Layers, Network
from recipes.matcher.records import Records, Rows

# As in csrc/matcher/lexicon.hpp.
VECTOR_LENGTH, MOST_VALUE = 128, 63


@torch.no_grad()
def export(network: Network, unlearnt: Mapping[str, NDArray[Any]]) -> Resource:
    """`unlearnt` holds the words and what is looked up of them."""
    packed = unlearnt["records"].copy()
    records = records_of({"records": packed})
    learnt = network.records(torch.arange(len(records)))
    vectors, weights, rows = (part[records["identity"].astype(np.int64)] for part in learnt)
    for _ in range(3):  # clipping shortens a vector
        vectors = nn.functional.normalize(vectors) * VECTOR_LENGTH
        vectors = vectors.clamp(-MOST_VALUE, MOST_VALUE)
    records["vector"], records["weight"] = vectors.round().numpy(), weights.numpy()
    records["rows"] = (rows * ACTIVATION_ONE).round().numpy()
    return Resource(KIND, {**unlearnt, "records": packed, **layer_arrays(network.layers)})


@torch.no_grad()
def restore(resource: Resource) -> Network:
    """The inverse of `export`, but for rounding. The records serve as their own traits."""
    arrays, records = resource.arrays, records_of(resource.arrays)
    start = Rows(
        torch.tensor(records["vector"] / np.float32(VECTOR_LENGTH)),
        torch.tensor(records["weight"].copy()),
        torch.tensor(records["rows"] / np.float32(ACTIVATION_ONE)),
    )
    network = Network(Records(start, torch.cat([4 * start.vectors, start.rows], 1)))
    for name, layer in _by_name(network.layers).items():
        weights, bias = (torch.tensor(arrays[f"{name}/{part}"]) for part in ("weights", "bias"))
        if isinstance(layer, Dense):
            weights = weights.permute(1, 0, 2).flatten(1) / WEIGHT_ONE
            bias = (bias / WEIGHT_ONE - 0.5) / ACTIVATION_ONE
        layer.weight[:], layer.bias[:] = weights, bias
    return network


@torch.no_grad()
def layer_arrays(layers: Layers) -> Arrays:
    arrays = {}
    for name, layer in _by_name(layers).items():
        weights, bias = layer.weight.detach(), layer.bias.detach()
        if isinstance(layer, Dense):
            weights = layer.rounded().unflatten(1, (-1, 4)).permute(1, 0, 2).to(torch.int8)
            # The core's shift rounds down, so half a step is added here.
            bias = ((bias * ACTIVATION_ONE + 0.5) * WEIGHT_ONE).round().int()
        arrays[f"{name}/weights"] = weights.contiguous().numpy()
        arrays[f"{name}/bias"] = bias.numpy()
    return arrays


def _by_name(layers: Layers) -> dict[str, nn.Linear]:
    modules = layers.named_modules()
    return {name.replace(".", "/"): part for name, part in modules if isinstance(part, nn.Linear)}
