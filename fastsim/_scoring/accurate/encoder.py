"""An ONNX sentence encoder that reads a text of any length."""

import math
import os
from array import array
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._extras import require
from fastsim._scoring.accurate.files import TOKENIZER, WEIGHTS, encoder_file
from fastsim._scoring.accurate.fork_gate import ForkGate

DIMENSIONS = 384
#: A text's unit vector, and the share of the text that the encoder has English pieces for.
READING = np.dtype([("vector", np.float32, DIMENSIONS), ("coverage", np.float32)])

_CHUNK_PIECES = 126  # with its two marks, the length that the encoder was trained on
_MOST_PIECES_A_WORD = 8  # more is a link, a code or noise, and would only cost time
_PIECES_A_RUN = 512  # little padding, and a short wait for Ctrl-C
# As csrc/text/normalize.cpp. The tokeniser itself undoes composition.
_PLAIN = str.maketrans("‘’‚‛“”„‟\u200b\ufeff", "''''\"\"\"\"  ")

#: A text's position, and the ids of a run of its pieces.
Chunk = tuple[int, "array[int]"]

_in_runtime = ForkGate()


class Encoder:
    """Neither library may start a thread of its own, which a forked child would lack."""

    def __init__(self, folder: str | None = None) -> None:
        # ONNX Runtime would otherwise report its use over the network.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        runtime = require("onnxruntime", extra="accurate")
        tokenizers = require("tokenizers", extra="accurate")
        self.folder = folder
        tokenizer = tokenizers.Tokenizer.from_file(encoder_file(TOKENIZER, folder))
        self._tokenizer = _without_padding_or_cuts(tokenizer)
        marks = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]", "[UNK]"))
        self._first, self._last, self._unknown = marks
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        weights = encoder_file(WEIGHTS, folder)
        self._session = runtime.InferenceSession(weights, options, ["CPUExecutionProvider"])

    def read(self, texts: Sequence[str], workers: int) -> NDArray[np.void]:
        """A `READING` for each text: the mean over all its pieces, however many chunks it takes."""
        readings, chunks = np.zeros(len(texts), READING), []
        for position, text in enumerate(texts):
            ids, readings["coverage"][position] = self._pieces(text)
            for part in _split(ids):
                chunks.append((position, array("i", [self._first, *part, self._last])))

        # In a fixed order, so that the order of the texts changes no bit.
        chunks.sort(key=lambda chunk: (-len(chunk[1]), chunk[1]))
        vectors, runs = readings["vector"], list(_runs(chunks))
        for run, sums in zip(runs, self._sums_of_runs(runs, workers), strict=True):
            np.add.at(vectors, [position for position, _ in run], sums)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return readings

    def _pieces(self, text: str) -> tuple[list[int], float]:
        """The ids and the coverage. To the encoder, all emoji are one, and all Russian is alike."""
        ids, known, unknown = [], 0, 0
        for word in text.translate(_PLAIN).split():
            pieces = self._tokenizer.encode(word, add_special_tokens=False).ids
            if len(pieces) > _MOST_PIECES_A_WORD:
                ids.append(self._unknown)
                unknown += _MOST_PIECES_A_WORD // 2
                continue
            for piece in pieces:
                ids.append(piece)
                spelling = self._tokenizer.id_to_token(piece)
                is_unknown = piece == self._unknown or not spelling.isascii()
                unknown += is_unknown
                known += not is_unknown and spelling[-1].isalnum()
        return ids, known / max(known + unknown, 1)

    def _sums_of_runs(self, runs: list[list[Chunk]], workers: int) -> list[NDArray[np.float32]]:
        if workers == 1 or len(runs) < 2:
            return list(map(self._sums, runs))
        pool = ThreadPoolExecutor(workers)
        try:
            return list(pool.map(self._sums, runs))
        finally:
            pool.shutdown(cancel_futures=True)

    def _sums(self, run: list[Chunk]) -> NDArray[np.float32]:
        lengths = np.array([len(ids) for _, ids in run])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate([ids for _, ids in run])
        inputs = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        with _in_runtime:
            states = self._session.run(None, inputs)[0]
        return (states * mask[:, :, None]).sum(axis=1)


def _without_padding_or_cuts(tokenizer: Any) -> Any:
    if hasattr(tokenizer, "compile"):  # from tokenizers 1.0 on
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _split(ids: list[int]) -> list[list[int]]:
    """Chunks of even length."""
    count = max(1, math.ceil(len(ids) / _CHUNK_PIECES))
    return [ids[k * len(ids) // count : (k + 1) * len(ids) // count] for k in range(count)]


def _runs(chunks: list[Chunk]) -> Iterator[list[Chunk]]:
    """Precondition: the longest chunk comes first."""
    start = 0
    while start < len(chunks):
        size = _PIECES_A_RUN // len(chunks[start][1])
        yield chunks[start : start + size]
        start += size
