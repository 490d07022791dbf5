"""Between the PyTorch network and the resource that the core reads."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from fastsim._storage import Resource
from recipes.matcher.layout import KIND, Arrays, records_of
from recipes.matcher.network import TEXT_INPUTS, VERDICT_SIZE, WORD_INPUTS, Network, layers
from recipes.matcher.records import Records, Rows

# As in csrc/matcher/lexicon.hpp and network.hpp.
VECTOR_LENGTH, MOST_VALUE, ROW_ONE, ONE, WEIGHT_ONE = 128, 63, 32, 512, 2048


def blank_layers() -> Arrays:
    parts = layers(WORD_INPUTS, [VERDICT_SIZE]), layers(2 * TEXT_INPUTS, [32]), nn.Linear(32, 3)
    return _layer_arrays(*parts)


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
    records["rows"] = (rows * ROW_ONE).round().numpy()
    arrays = _layer_arrays(network.judge, network.head, network.outputs)
    return Resource(KIND, {**unlearnt, "records": packed, **arrays})


@torch.no_grad()
def restore(resource: Resource) -> Network:
    """The inverse of `export`, but for rounding. The records serve as their own traits."""
    arrays, records = resource.arrays, records_of(resource.arrays)
    start = Rows(
        torch.tensor(records["vector"] / np.float32(VECTOR_LENGTH)),
        torch.tensor(records["weight"].copy()),
        torch.tensor(records["rows"] / np.float32(ROW_ONE)),
    )
    widths = {
        stack: [len(arrays[name]) for k in range(9) if (name := f"{stack}/{k}/bias") in arrays]
        for stack in ("judge", "head")
    }
    network = Network(
        Records(start, torch.cat([4 * start.vectors, start.rows], 1)),
        widths["judge"][:-1],
        widths["head"],
    )
    for name, layer in _named_layers(network.judge, network.head):
        weights = torch.tensor(arrays[f"{name}/weights"] / WEIGHT_ONE)
        layer.weight[:] = weights.permute(1, 0, 2).flatten(1)
        layer.bias[:] = torch.tensor((arrays[f"{name}/bias"] / WEIGHT_ONE - 0.5) / ONE)
    network.outputs.weight[:] = torch.tensor(arrays["outputs/weights"])
    network.outputs.bias[:] = torch.tensor(arrays["outputs/bias"])
    return network


def _named_layers(judge: nn.Sequential, head: nn.Sequential) -> Iterator[tuple[str, nn.Linear]]:
    for name, stack in (("judge", judge), ("head", head)):
        yield from ((f"{name}/{k}", layer) for k, layer in enumerate(stack[::2]))


@torch.no_grad()
def _layer_arrays(judge: nn.Sequential, head: nn.Sequential, outputs: nn.Linear) -> Arrays:
    arrays = {"outputs/weights": outputs.weight.numpy(), "outputs/bias": outputs.bias.numpy()}
    for name, layer in _named_layers(judge, head):
        weights = (layer.weight * WEIGHT_ONE).round().clamp(-32767, 32767)
        arrays[f"{name}/weights"] = np.int16(weights.unflatten(1, (-1, 2)).permute(1, 0, 2).numpy())
        # The core's shift rounds down, so half a step is added here.
        arrays[f"{name}/bias"] = np.int32(((layer.bias * ONE + 0.5) * WEIGHT_ONE).round().numpy())
    return arrays
