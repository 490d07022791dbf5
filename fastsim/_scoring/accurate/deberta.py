"""DeBERTa v3 (He et al., 2021) as an ONNX graph of integer products, built from a safetensors file.

The graph takes the vectors of word pieces, so their table, over half the file, stays on disk.
Each row of activations is rounded by itself, so a pair's answer doesn't depend on its batch.
"""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._extras import require

Floats = NDArray[np.float32]

PIECE_VECTORS = "deberta.embeddings.word_embeddings.weight"
#: Up to this length, each distance between two pieces has a vector of its own.
MOST_PIECES = 128

_HEAD_WIDTH = 64
_EPSILON = 1e-7
_LARGEST_WEIGHT = 63  # with more, AVX2's sum of two products would overflow
_CONTRIB = "com.microsoft"


def read_safetensors(path: str) -> dict[str, Floats]:
    """The float32 arrays, mapped. Precondition: the file's hash has been checked."""
    data = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name: data[start:][slice(*entry["data_offsets"])].view("<f4").reshape(entry["shape"])
        for name, entry in json.loads(data[8:start].tobytes()).items()
        if entry.get("dtype") == "F32"
    }


def graph_inputs(vectors: Floats) -> dict[str, NDArray[Any]]:
    """`vectors` has an axis for sequences, all of one length, one for pieces and one for width."""
    count, length, width = vectors.shape
    distances = np.subtract.outer(np.arange(length), np.arange(length)) + length - 1
    distances = np.broadcast_to(distances, (count, width // _HEAD_WIDTH, length, length))
    return {
        "vectors": vectors,
        "first_distance": np.array([MOST_PIECES - length + 1]),
        "end_distance": np.array([MOST_PIECES + length]),
        "query_distances": np.ascontiguousarray(distances),
        "key_distances": np.ascontiguousarray(distances.swapaxes(2, 3)),
    }


def build_graph(weights: Mapping[str, Floats]) -> bytes:
    """A serialised model from `graph_inputs` to the logits of each sequence."""
    graph = _Graph(weights)
    states = graph.norm("vectors", "deberta.embeddings.LayerNorm")
    layers = sum(name.endswith("query_proj.weight") for name in weights)
    for at in range(layers):
        layer = f"deberta.encoder.layer.{at}"
        attended = graph.attention(states, f"{layer}.attention.self")
        if at == layers - 1:  # only the first piece is read from here on
            attended, states = (
                graph.node("Gather", x, np.array(0), axis=1) for x in (attended, states)
            )
        states = graph.residual(attended, states, f"{layer}.attention.output")
        inner = graph.gelu(graph.linear(states, f"{layer}.intermediate.dense"))
        states = graph.residual(inner, states, f"{layer}.output")
    pooled = graph.gelu(graph.linear(states, "pooler.dense"))
    head = weights["classifier.weight"], weights["classifier.bias"]
    return graph.serialised(graph.node("Gemm", pooled, *head, transB=1))


class _Graph:
    """A method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._onnx = require("onnx", extra="accurate")
        self._weights = weights
        self._model = self._onnx.helper.make_model(
            self._onnx.GraphProto(name="deberta"),
            ir_version=8,
            opset_imports=[self._onnx.helper.make_opsetid(*op) for op in (("", 17), (_CONTRIB, 1))],
        )
        table = weights["deberta.encoder.rel_embeddings.weight"]
        table = table[len(table) // 2 - MOST_PIECES : len(table) // 2 + MOST_PIECES]
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + _EPSILON)
        scale, shift = self._pair("deberta.encoder.LayerNorm")
        self._distance_vectors = table * scale + shift

    def node(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        graph, names = self._model.graph, []
        for value in inputs:
            if not isinstance(value, str):
                name = f"constant{len(graph.initializer)}"
                graph.initializer.append(self._onnx.numpy_helper.from_array(value, name))
            names.append(value if isinstance(value, str) else name)
        result = f"result{len(graph.node)}"
        graph.node.append(self._onnx.helper.make_node(kind, names, [result], **attributes))
        return result

    def linear(self, x: str, name: str) -> str:
        weight, bias = self._pair(name)
        steps = np.abs(weight).max(axis=1) / np.float32(_LARGEST_WEIGHT)
        whole_weights = np.rint(weight / steps[:, None]).astype(np.int8).T
        peak = self.node("ReduceMax", self.node("Abs", x), axes=[-1])
        step = self.node("Div", peak, np.array(127, np.float32))
        one, zero = np.array(1, np.float32), np.array(128, np.uint8)
        whole = self.node("QuantizeLinear", self.node("Div", x, step), one, zero)
        factors = whole, whole_weights, one, steps, zero
        product = self.node("MatMulIntegerToFloat", *factors, domain=_CONTRIB)
        return self.node("Add", self.node("Mul", product, step), bias)

    def gelu(self, x: str) -> str:
        return self.node("Gelu", x, domain=_CONTRIB)

    def norm(self, x: str, name: str) -> str:
        return self.node("LayerNormalization", x, *self._pair(name), epsilon=_EPSILON)

    def residual(self, x: str, skipped: str, name: str) -> str:
        added = self.node("Add", self.linear(x, f"{name}.dense"), skipped)
        return self.norm(added, f"{name}.LayerNorm")

    def attention(self, x: str, name: str) -> str:
        """Content to content, content to distance, and distance to content."""
        query, key, value = (
            self._heads(self.linear(x, f"{name}.{part}_proj")) for part in ("query", "key", "value")
        )
        scores = self.node(
            "Sum",
            self.node("MatMul", query, self._swapped(key)),
            self._by_distance(query, f"{name}.key_proj", "query_distances"),
            self._swapped(self._by_distance(key, f"{name}.query_proj", "key_distances")),
        )
        scale = np.array(1 / math.sqrt(3 * _HEAD_WIDTH), np.float32)
        shares = self.node("Softmax", self.node("Mul", scores, scale))
        mixed = self.node("Transpose", self.node("MatMul", shares, value), perm=[0, 2, 1, 3])
        return self.node("Reshape", mixed, np.array([0, 0, -1]))

    def serialised(self, result: str) -> bytes:
        helper, graph = self._onnx.helper, self._model.graph
        for name, example in graph_inputs(np.zeros((1, 1, _HEAD_WIDTH), np.float32)).items():
            kind = helper.np_dtype_to_tensor_dtype(example.dtype)
            graph.input.append(helper.make_tensor_value_info(name, kind, [None] * example.ndim))
        graph.output.append(helper.make_empty_tensor_value_info(result))
        return bytes(self._model.SerializeToString())

    def _by_distance(self, heads: str, projection: str, distances: str) -> str:
        weight, bias = self._pair(projection)
        table = (self._distance_vectors @ weight.T + bias).T.reshape(
            -1, _HEAD_WIDTH, 2 * MOST_PIECES
        )
        used = self.node("Slice", table, "first_distance", "end_distance", np.array([2]))
        return self.node("GatherElements", self.node("MatMul", heads, used), distances, axis=3)

    def _heads(self, x: str) -> str:
        split = self.node("Reshape", x, np.array([0, 0, -1, _HEAD_WIDTH]))
        return self.node("Transpose", split, perm=[0, 2, 1, 3])

    def _swapped(self, x: str) -> str:
        return self.node("Transpose", x, perm=[0, 1, 3, 2])

    def _pair(self, name: str) -> tuple[Floats, Floats]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
