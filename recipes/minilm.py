"""The sentence encoder that labels the training pairs of BEER, ReVal and coverage."""

import os
from collections.abc import Iterator

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

from fastsim._scoring.accurate.files import REPOSITORY

BATCH_SIZE = 16


def embed(
    texts: list[str], *, quantized: bool = False, most_pieces: int = 128
) -> NDArray[np.float32]:
    """A unit vector for each text. The `quantized` model is faster, and nearly the same."""
    vectors = np.empty((len(texts), 384), np.float32)
    for rows, pieces in embed_pieces(texts, quantized=quantized, most_pieces=most_pieces):
        vectors[rows] = pieces.mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def embed_pieces(
    texts: list[str], *, quantized: bool = False, most_pieces: int = 128
) -> Iterator[tuple[NDArray[np.int64], NDArray[np.float32]]]:
    """Batches of the positions of texts, and a vector for each word piece of each."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read on import
    import onnxruntime

    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(most_pieces)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    weights = hf_hub_download(REPOSITORY, f"onnx/model{'_quantized' * quantized}.onnx")
    session = onnxruntime.InferenceSession(weights, options)
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
    lengths = np.array([len(ids) for ids in pieces])
    for length in np.unique(lengths):  # texts of one length need no padding
        alike = np.flatnonzero(lengths == length)
        for rows in np.split(alike, range(BATCH_SIZE, len(alike), BATCH_SIZE)):
            ids = np.array([pieces[row] for row in rows])
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            yield rows, session.run(None, inputs)[0]
