"""The multilingual transformer, and what it makes of single words."""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from recipes.paths import cache_dir

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 384
BATCH_TOKENS, MOST_TOKENS, CHECKPOINT_WORDS = 384, 126, 10_000
START, END = 0, 2


@cache
def pieces() -> SentencePieceProcessor:
    return SentencePieceProcessor(hf_hub_download(REPOSITORY, "sentencepiece.bpe.model"))


@cache
def _network(quantized: bool) -> Any:
    from transformers import AutoModel

    network = AutoModel.from_pretrained(REPOSITORY, add_pooling_layer=False).eval()
    if not quantized:
        return network
    with warnings.catch_warnings(action="ignore"):
        layers = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        return torch.ao.quantization.quantize_dynamic(network, layers, inplace=True)


def embed(texts: Sequence[str], *, quantized: bool = False) -> NDArray[np.float32]:
    """The mean of each text's token vectors. The `quantized` network is faster, and near it."""
    encoded = pieces().encode(list(texts), num_threads=1)
    # The transformer's numbers are SentencePiece's plus one, and 3 for an unknown piece.
    tokens = [[START, *(i + 1 if i else 3 for i in ids[:MOST_TOKENS]), END] for ids in encoded]
    lengths = np.array([len(ids) for ids in tokens])
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    for length in np.unique(lengths):  # texts of one length need no padding
        alike, size = np.flatnonzero(lengths == length), BATCH_TOKENS // length
        for rows in np.split(alike, range(size, len(alike), size)):
            with torch.inference_mode():
                states = _network(quantized)(torch.tensor([tokens[row] for row in rows]))[0]
            vectors[rows] = states.mean(1).numpy()
    return vectors


def likeliest_spelling(word: str) -> str:
    """Word lists are case-folded, but the teacher knows "Straße" better than "strasse"."""
    lower = word[:-1] + "ς" if word.endswith("σ") else word
    forms = dict.fromkeys([lower, lower.capitalize(), lower.replace("ss", "ß")])
    forms[lower.replace("ss", "ß").capitalize()] = None
    return max(forms, key=lambda form: sum(pieces().get_score(pieces().encode(form))))


def stored_vectors() -> dict[str, NDArray[np.float16]]:
    stored: dict[str, NDArray[np.float16]] = {}
    for path in sorted(cache_dir("multilingual", "teacher").glob("*.npz")):
        with np.load(path) as part:
            stored.update(zip(part["words"].tolist(), part["vectors"], strict=True))
    return stored


def word_vectors(words: Sequence[str]) -> NDArray[np.float16]:
    """Each word's vector when it stands alone. Only words that no earlier run saw are read."""
    stored, folder = stored_vectors(), cache_dir("multilingual", "teacher")
    missing = [word for word in dict.fromkeys(words) if word not in stored]
    for start in range(0, len(missing), CHECKPOINT_WORDS):
        part = missing[start : start + CHECKPOINT_WORDS]
        spellings = [likeliest_spelling(word) for word in part]
        vectors = embed(spellings, quantized=True).astype(np.float16)
        with (folder / "unfinished").open("wb") as file:
            np.savez(file, words=np.array(part), vectors=vectors)
        (folder / "unfinished").rename(folder / f"{len(stored):07}.npz")
        stored.update(zip(part, vectors, strict=True))
        print(f"the teacher has read {len(stored):,} words", flush=True)
    return np.stack([stored[word] for word in words])
