"""Twin of csrc/syntax/tree_lstm.cpp: Tai et al.'s equations 2 to 8, in floating point."""

import functools

import numpy as np

from fastsim._storage import array_words, bundled_resource
from tests.reference.syntax import word_hash
from tests.reference.tokenizer import lower, tokenize


@functools.cache
def parameters():
    arrays = bundled_resource("reval").arrays
    vectors, from_word, from_child = (
        arrays[name] * arrays[f"{name}_scales"][:, None]
        for name in ("vectors", "from_word", "from_child")
    )
    table = dict(zip(array_words(arrays["words"]), vectors, strict=True))
    return table, arrays["unknown_scale"], from_word, from_child * 127, arrays["biases"]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def encode(text, heads):
    table, unknown_scale, from_word, from_child, biases = parameters()
    words = [lower(token) for token in tokenize(text)]

    def state(node):
        signs = np.array([1 if word_hash(words[node]) >> k & 1 else -1 for k in range(64)])
        own = from_word @ table.get(words[node], signs * unknown_scale) + biases
        children = [state(child) for child, head in enumerate(heads) if head == node]
        summed = sum((hidden for hidden, _ in children), np.zeros(64))
        input_gate, output_gate, update, _ = np.split(own + from_child @ summed, 4)
        cell = sigmoid(input_gate) * np.tanh(update)
        for hidden, child_cell in children:
            cell += sigmoid(np.split(own + from_child @ hidden, 4)[3]) * child_cell
        return sigmoid(output_gate) * np.tanh(cell), cell

    hidden, _ = state(heads.index(-1))
    return hidden / np.linalg.norm(hidden)
