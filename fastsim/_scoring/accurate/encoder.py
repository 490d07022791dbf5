"""An ONNX sentence encoder that reads a text of any length."""

import math
from array import array
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fastsim._scoring.accurate.files import ENCODER, ONNX_WEIGHTS, TOKENIZER, checked_file
from fastsim._scoring.accurate.memory import Memory
from fastsim._scoring.accurate.runtime import (
    PLAIN,
    Session,
    map_on_threads,
    open_tokenizer,
    require_libraries,
)

DIMENSIONS = 384
#: A text's unit vector, and the share of the text that the encoder has English pieces for.
READING = np.dtype([("vector", np.float32, DIMENSIONS), ("coverage", np.float32)])

_CHUNK_PIECES = 126  # with its two marks, the length that the encoder was trained on
_MOST_PIECES_A_WORD = 8  # more is a link, a code or noise, and would only cost time
_PIECES_A_RUN = 512  # little padding, and a short wait for Ctrl-C

#: A text's position, and the ids of a run of its pieces.
Chunk = tuple[int, "array[int]"]


class Encoder:
    def __init__(self, folder: str | None = None) -> None:
        require_libraries()
        self._tokenizer = open_tokenizer(checked_file(ENCODER, TOKENIZER, folder))
        marks = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]", "[UNK]"))
        self._first, self._last, self._unknown = marks
        self._session = Session(checked_file(ENCODER, ONNX_WEIGHTS, folder))

    def compare(
        self, left: list[str], right: list[str], workers: int, memory: Memory
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Each pair's cosine, and the lesser coverage of its texts."""
        found = memory.recall(
            left + right, lambda new: map(np.void.tobytes, self.read(new, workers))
        )
        a, b = np.split(np.frombuffer(b"".join(found), READING), 2)
        cosines = np.einsum("ij,ij->i", a["vector"], b["vector"])
        return cosines, np.minimum(a["coverage"], b["coverage"])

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
        for run, sums in zip(runs, map_on_threads(self._sums, runs, workers), strict=True):
            np.add.at(vectors, [position for position, _ in run], sums)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return readings

    def _pieces(self, text: str) -> tuple[list[int], float]:
        """The ids and the coverage. To the encoder, all emoji are one, and all Russian is alike."""
        ids, known, unknown = [], 0, 0
        for word in text.translate(PLAIN).split():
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
        return (self._session.run(inputs) * mask[:, :, None]).sum(axis=1)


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
