"""A model's file is its checkpoint: it loads into PyTorch, and the network is written back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fastsim import Model
from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource
from recipes.default import records
from recipes.default.network import (
    CONTEXT_STEPS,
    CONTEXTS,
    VALUE_STEPS,
    WEIGHT_STEPS,
    Aligner,
    context_steps,
)

Arrays = Mapping[str, NDArray[Any]]

SUM_STEPS = VALUE_STEPS * WEIGHT_STEPS
WIDTH_STEP = 32  # the hidden layer is padded to the widest tile of the core


@torch.no_grad()
def network_of(model: Model) -> Aligner:
    arrays, head = model._pipeline.resources["aligner"].arrays, model._regressor.arrays
    outputs = _from_pairs(arrays["output_weights"]) / WEIGHT_STEPS
    hidden = int(-(-(np.flatnonzero(outputs.any(0))[-1] + 1) // 16) * 16)
    layers = [
        (head[f"layer{n}/weights"].T, head[f"layer{n}/bias"])
        for n in range(sum(name.endswith("/bias") for name in head))
    ]
    traits = records.unpack(arrays["records"])["traits"] // 2 / np.float32(CONTEXT_STEPS)
    network = Aligner(torch.from_numpy(traits), hidden, [len(bias) for _, bias in layers])

    scaled = arrays["outlook_weights"].swapaxes(0, 1) * arrays["outlook_scale"][
        :, None, :, None
    ].astype(float)
    contexts = scaled.reshape(-1, CONTEXTS)[:hidden] * CONTEXT_STEPS / SUM_STEPS
    relations, *pairs = np.split(
        arrays["category_weights"][:, :hidden] / VALUE_STEPS,
        np.cumsum(
            [len(records.RELATIONS), *(len(table) ** 2 for table in network.categories.pairs)]
        )[:-1],
    )
    values = {
        network.of_measures.weight: _from_pairs(arrays["hidden_weights"])[:hidden] / WEIGHT_STEPS,
        network.of_measures.bias: arrays["hidden_bias"][:hidden] / SUM_STEPS - _offset(contexts),
        network.of_contexts.weight: contexts,
        network.categories.relations: relations,
        **dict(zip(network.categories.pairs, pairs, strict=True)),
        network.verdicts.weight: outputs[:, :hidden],
        network.verdicts.bias: arrays["output_bias"] / SUM_STEPS,
        network.settled_verdicts: arrays["settled_verdicts"] / SUM_STEPS,
        network.direct.weight: head["direct"],
    }
    for layer, (weights, bias) in zip(
        network.layers, [*layers, (head["output"], head["bias"])], strict=True
    ):
        values |= {layer.weight: weights, layer.bias: bias}
    for parameter, value in values.items():
        parameter.copy_(torch.tensor(value).view_as(parameter))
    return network


@torch.no_grad()
def model_of(network: Aligner, start: Model) -> Model:
    """`start` gives all that the network lacks: the vectors, the lexicon and the rules."""
    arrays = dict(start._pipeline.resources["aligner"].arrays)
    table = records.unpack(arrays["records"])
    table["traits"][: len(network.traits)] = _values(network.trained_traits()) * 2 * CONTEXT_STEPS
    arrays |= {"records": records.pack(table), **_judge_arrays(network)}
    pipeline = Pipeline(start._pipeline.groups, resources={"aligner": Resource("aligner", arrays)})
    return Model(pipeline, Resource("net", _head_arrays(network)), start._meta, start._rules)


def _judge_arrays(network: Aligner) -> Arrays:
    def padded(tensor: Tensor, axis: int = 0) -> NDArray[np.float32]:
        widths = [(0, -size % WIDTH_STEP * (at == axis)) for at, size in enumerate(tensor.shape)]
        return np.pad(_values(tensor), widths)

    contexts = padded(network.context_weights())
    step = padded(context_steps(network.of_contexts.weight)).reshape(len(contexts), -1, 2, 2)
    steps = np.rint(contexts.reshape(step.shape) / np.maximum(step, 1e-9))
    return {
        "outlook_weights": _whole(steps.swapaxes(0, 1), np.int8),
        "outlook_start": _whole(-CONTEXT_STEPS * steps.sum((1, 3)), np.int16),
        "outlook_scale": _whole(step[:, 0, :, 0] * SUM_STEPS / CONTEXT_STEPS, np.int16),
        "hidden_weights": _to_pairs(padded(network.of_measures.weight)),
        "hidden_bias": _whole(
            (padded(network.of_measures.bias) + _offset(contexts)) * SUM_STEPS, np.int32
        ),
        "category_weights": _whole(padded(network.categories(), axis=1) * VALUE_STEPS, np.int16),
        "output_weights": _to_pairs(padded(network.verdicts.weight, axis=1)),
        "output_bias": _whole(_values(network.verdicts.bias) * SUM_STEPS, np.int32),
        "settled_verdicts": _whole(_values(network.settled_verdicts) * SUM_STEPS, np.int32),
    }


def _head_arrays(network: Aligner) -> Arrays:
    *layers, output = network.layers
    arrays = {
        "direct": _values(network.direct.weight[0]),
        "output": _values(output.weight[0]),
        "bias": _values(output.bias),
    }
    for number, layer in enumerate(layers):
        arrays[f"layer{number}/weights"] = _values(layer.weight.T)
        arrays[f"layer{number}/bias"] = _values(layer.bias)
    return arrays


def _offset(contexts: NDArray[Any]) -> NDArray[Any]:
    """The core takes 1 from every context input. The network leaves the distances as they are."""
    return contexts[:, CONTEXTS // 2 :].sum(1)


def _to_pairs(weights: NDArray[Any]) -> NDArray[np.int16]:
    """[outputs][inputs] as [inputs / 2][outputs][2], in steps."""
    return _whole(weights.reshape(len(weights), -1, 2).swapaxes(0, 1) * WEIGHT_STEPS, np.int16)


def _from_pairs(pairs: NDArray[np.int16]) -> NDArray[np.int16]:
    return pairs.swapaxes(0, 1).reshape(pairs.shape[1], -1)


def _whole(values: NDArray[Any], dtype: type) -> NDArray[Any]:
    if np.abs(values).max() > np.iinfo(dtype).max:
        raise ValueError(f"a weight of the judge is too large for {dtype.__name__}")
    return np.rint(values).astype(dtype)


def _values(tensor: Tensor) -> NDArray[np.float32]:
    return tensor.detach().numpy().copy()
