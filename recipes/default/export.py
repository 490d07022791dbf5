"""Turns the trained network into the arrays that csrc/aligner/weights.hpp reads."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from recipes.default.network import MEASURES, STATE, TRAITS, Aligner, Words

VALUE_STEPS, WEIGHT_STEPS, WORD_WEIGHT_STEPS, OUTLOOK_STEPS = 1024, 2048, 8192, 64
# The largest value kept, in standard deviations.
VECTOR_RANGE = 4.5
# What csrc/simd/short_cosines.hpp allows, less the most that rounding can add.
SHORT_VALUE, SHORT_LENGTH = 63, 173


def vector_length(dimensions: int) -> float:
    return 127 * dimensions**0.5 / VECTOR_RANGE


def quantise_words(words: Words, signatures: NDArray[np.uint64]) -> NDArray[np.int8]:
    """One record a word: its vector, then its Profile."""
    vector, traits, value, gate, weights = (part.detach().cpu().numpy() for part in words)
    dimensions = vector.shape[1]
    # A rotation changes no cosine, and spreads each vector evenly over the int8 steps.
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((dimensions, dimensions)))[0]
    parts = [
        np.rint(vector @ rotation * vector_length(dimensions)).clip(-127, 127).astype(np.int8),
        np.rint(traits * 128).clip(-127, 127).astype(np.int8),
        np.rint(value * 128).clip(-127, 127).astype(np.int8),
        np.rint(gate * 255).astype(np.uint8),
        signatures.astype("<u8")[:, None],
        np.rint(weights * WORD_WEIGHT_STEPS - 1).astype("<u2"),
        np.zeros((len(vector), 4), np.int8),
    ]
    return np.hstack([np.ascontiguousarray(part).view(np.int8) for part in parts])


def words_of(records: NDArray[np.int8]) -> Words:
    """What the core reads from the records."""
    dimensions = records.shape[1] - 64
    bounds = np.cumsum([dimensions, TRAITS, STATE, STATE, 8, 4])
    vector, traits, value, gate, _, weights, _ = (p.copy() for p in np.split(records, bounds, 1))
    parts = [
        vector / vector_length(dimensions),
        traits / 128,
        value / 128,
        gate.view(np.uint8) / 255,
        (weights.view("<u2") + 1.0) / WORD_WEIGHT_STEPS,
    ]
    return Words(*(torch.from_numpy(part).float() for part in parts))


def aligner_arrays(records: NDArray[np.int8], aligner: Aligner) -> dict[str, NDArray[Any]]:
    vectors = records[:, :-64] * (SHORT_LENGTH / vector_length(records.shape[1] - 64))
    shortened = np.rint(vectors).clip(-SHORT_VALUE, SHORT_VALUE).astype(np.int8)
    arrays = {
        "records": np.hstack([shortened, records[:, -64:]]),
        "vector_length": np.array([SHORT_LENGTH], np.float32),
        "start": _values(aligner.start.tanh()),
        "name_boost": _values(aligner.name_boost.exp()),
    }
    hidden, output = _linear_layers(aligner.judge)
    idle = (0, -len(hidden.bias) % 32)  # the core takes hidden units 32 at a time
    hidden_weights = np.pad(_values(hidden.weight), (idle, (0, 0)))
    of_measures, of_outlooks = np.split(hidden_weights, [MEASURES], axis=1)
    outlook_arrays, offset = _outlook_layer(of_outlooks)
    arrays |= outlook_arrays
    for name, weights, bias in (
        ("hidden", of_measures, np.pad(_values(hidden.bias), idle) + offset),
        ("output", np.pad(_values(output.weight), ((0, 0), idle)), _values(output.bias)),
    ):
        steps = np.rint(weights * WEIGHT_STEPS)
        if np.abs(steps).max() > 32767:
            raise ValueError(f"a weight of the judge's {name} layer is too large for int16")
        arrays[f"{name}_weights"] = steps.reshape(len(steps), -1, 2).swapaxes(0, 1).astype(np.int16)
        arrays[f"{name}_bias"] = np.rint(bias * VALUE_STEPS * WEIGHT_STEPS).astype(np.int32)
    return arrays


def _outlook_layer(weights: NDArray[Any]) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
    """OutlookLayer's arrays, and what they leave for the bias. Its inputs are bytes of 0..127."""
    grouped = weights.reshape(len(weights), -1, 2, 2)  # unit, four inputs, sum, input
    # No input may take a sum beyond int16; rounding adds at most 16 to the 511 steps allowed.
    sizes = np.abs(grouped)
    step = np.maximum(
        sizes.sum((1, 3), keepdims=True) / 495, sizes.max((1, 3), keepdims=True) / 127
    )
    sum_steps = VALUE_STEPS * WEIGHT_STEPS / OUTLOOK_STEPS
    scale = np.ceil(step * sum_steps).clip(min=1)
    steps = np.rint(grouped * sum_steps / scale)
    arrays = {
        "outlook_weights": steps.swapaxes(0, 1).astype(np.int8),
        "outlook_start": (-OUTLOOK_STEPS * steps.sum((1, 3))).astype(np.int16),
        "outlook_scale": scale[:, 0, :, 0].astype(np.int16),
    }
    own, apart = np.split((steps * scale / sum_steps).reshape(len(weights), -1), 2, axis=1)
    # The start takes 1 from every input, and a word's own outlook was rounded down.
    return arrays, apart.sum(1) + own.sum(1) * 0.4 / OUTLOOK_STEPS


def head_arrays(aligner: Aligner) -> dict[str, NDArray[np.float32]]:
    *layers, output = _linear_layers(aligner.head)
    arrays = {
        "direct": _values(aligner.direct.weight[0]),
        "output": _values(output.weight[0]),
        "bias": _values(output.bias + aligner.direct.bias),
    }
    for number, layer in enumerate(layers):
        arrays[f"layer{number}/weights"] = _values(layer.weight.T)
        arrays[f"layer{number}/bias"] = _values(layer.bias)
    return arrays


def _linear_layers(network: nn.Sequential) -> list[nn.Linear]:
    return [layer for layer in network if isinstance(layer, nn.Linear)]


def _values(tensor: Tensor) -> NDArray[np.float32]:
    return tensor.detach().cpu().numpy()
