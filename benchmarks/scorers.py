"""Our models and their peers, each as a function from two lists of strings to scores.

All run on one thread, and each peer gets its best settings.
"""

import functools
import os
from pathlib import Path

import numpy as np

import fastsim
from fastsim._scoring.accurate.files import REPOSITORY, REVISION
from fastsim._scoring.catalog import MODELS, bundled_path

os.environ.update(TOKENIZERS_PARALLELISM="false", ORT_DISABLE_TELEMETRY="1")


def _cosines(embed, left, right, batch_size):
    """Batches are sorted by length, so that little of them is padding."""
    texts = [*left, *right]
    order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
    batches = (order[at : at + batch_size] for at in range(0, len(order), batch_size))
    in_order = np.concatenate([embed([texts[i] for i in batch]) for batch in batches])
    vectors = np.empty_like(in_order)
    vectors[order] = in_order / np.linalg.norm(in_order, axis=1, keepdims=True)
    return np.einsum("ij,ij->i", vectors[: len(left)], vectors[len(left) :])


@functools.cache
def wordllama_model():
    import wordllama

    folder = Path(wordllama.__file__).parent
    return wordllama.WordLlama.load(cache_dir=folder, disable_download=True)


def _wordllama():
    return functools.partial(_cosines, wordllama_model().embed, batch_size=1024)


def _minilm():
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    weights = hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx", revision=REVISION)
    session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(
        hf_hub_download(REPOSITORY, "tokenizer.json", revision=REVISION)
    )
    tokenizer.enable_padding()
    tokenizer.enable_truncation(256)

    def embed(texts):
        encoded = tokenizer.encode_batch(texts)
        ids, mask = (
            np.array([e.ids for e in encoded]),
            np.array([e.attention_mask for e in encoded]),
        )
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return np.einsum("btd,bt->bd", session.run(None, inputs)[0], mask.astype(np.float32))

    return functools.partial(_cosines, embed, batch_size=16)


def _rapidfuzz():
    from rapidfuzz import fuzz, process, utils

    return functools.partial(
        process.cpdist, scorer=fuzz.token_set_ratio, processor=utils.default_process, workers=1
    )


PEERS = {"WordLlama": _wordllama, "MiniLM": _minilm, "RapidFuzz": _rapidfuzz}
# "multilingual" is another name for "default".
OURS = [name for name in MODELS if name != "multilingual" and os.path.exists(bundled_path(name))]


@functools.cache
def scorer(name):
    if name in PEERS:
        return PEERS[name]()
    return functools.partial(fastsim.load(name).score, workers=1)


def pairs_a_round(name, words=None, *, in_bulk=False):
    """Enough to time, and little enough to wait for. `in_bulk`, the quick ones get a million."""
    count = {"MiniLM": 120, "accurate": 40}.get(name, 8000)
    if in_bulk and name in ("default", "fast", "RapidFuzz"):
        count = 1_000_000
    return max(count // (words[1] // 12 if words else 1), 2)
