"""The published vectors that the word records start from."""

import os
from typing import Any

import numpy as np
import wordllama
from numpy.typing import NDArray

from recipes.default.word_list import GENERIC, common_words
from recipes.paths import cache_dir


def starting_vectors(words: list[str]) -> dict[str, NDArray[Any]]:
    """WordLlama's and the teacher's vector for each word, side by side, and a first weight."""
    llama = _wordllama_sums(words)
    fitted = np.load(cache_dir("teacher") / "word_vectors.npz")
    teacher = np.zeros_like(llama)
    teacher[-len(common_words()) :] = fitted["vectors"] * fitted["scales"]
    has_teacher = teacher.any(1)

    rng = np.random.default_rng(0)
    numeral = np.array([word[0].isdecimal() for word in words])
    # WordLlama spells numbers digit by digit, which makes 12 and 21 the same word.
    noise = _unit(rng.standard_normal(llama.shape, np.float32))
    llama[numeral] = (_unit(llama[numeral]) + noise[numeral]) * np.median(_norms(llama)) / 2
    llama[: len(GENERIC)] = noise[: len(GENERIC)] * np.median(_norms(llama))

    weight = _norms(llama) / np.median(_norms(llama[:10_000]))
    taught = _norms(teacher[has_teacher]) / np.median(_norms(teacher[has_teacher][:10_000]))
    weight[has_teacher] = np.sqrt(weight[has_teacher] * taught)
    sources = np.hstack([_unit(llama), _unit(teacher)]) / np.sqrt(2)
    sources[~has_teacher] *= np.sqrt(2)
    scale = np.abs(sources).max(1, keepdims=True) / 127
    return {
        "sources": np.rint(sources / scale).astype(np.int8),
        "source_scale": scale.astype(np.float32),
        "log_weight": np.log(weight).astype(np.float32),
    }


def _wordllama_sums(words: list[str]) -> NDArray[np.float32]:
    folder = os.path.dirname(wordllama.__file__)
    model = wordllama.WordLlama.load(cache_dir=folder, disable_download=True)
    model.tokenizer.no_padding()
    pieces = model.tokenizer.encode_batch(words, add_special_tokens=False)
    return np.stack([model.embedding[piece.ids].sum(0, np.float32) for piece in pieces])


def _norms(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.linalg.norm(vectors, axis=1)


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.maximum(_norms(vectors), 1e-9)[:, None]
