"""Asks an entailment model whether each text of a pair follows from the other."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fastsim._extras import require
from fastsim._scoring.accurate import deberta
from fastsim._scoring.accurate.files import CROSS_ENCODER, SAFETENSORS, TOKENIZER, checked_file
from fastsim._scoring.accurate.runtime import (
    PLAIN,
    Session,
    map_on_threads,
    open_tokenizer,
    require_libraries,
)

CONTRADICTION, ENTAILMENT, NEUTRAL = range(3)

_PIECES_A_RUN = 160  # a short wait for Ctrl-C
_FIRST, _SEPARATOR = 1, 2  # the ids of [CLS] and [SEP]
_MARKS = 3

Pieces = tuple[int, ...]


class CrossEncoder:
    def __init__(self, folder: str | None = None) -> None:
        require_libraries()
        require("onnx", extra="accurate")
        self._tokenizer = open_tokenizer(checked_file(CROSS_ENCODER, TOKENIZER, folder))
        weights = deberta.read_safetensors(checked_file(CROSS_ENCODER, SAFETENSORS, folder))
        self._piece_vectors = weights[deberta.PIECE_VECTORS]
        self._session = Session(deberta.build_graph(weights))

    def can_read(self, left: str, right: str) -> bool:
        """It learnt from sentences, and a pair is never cut."""
        if len(left.split()) + len(right.split()) > deberta.MOST_PIECES:
            return False
        return len(self._pieces(left) + self._pieces(right)) + _MARKS <= deberta.MOST_PIECES

    def logits(self, pairs: Sequence[tuple[str, str]], workers: int) -> NDArray[np.float32]:
        """By pair, direction and class. Precondition: it can read each pair."""
        cut = [(self._pieces(left), self._pieces(right)) for left, right in pairs]
        sequences = [
            (_FIRST, *premise, _SEPARATOR, *hypothesis, _SEPARATOR)
            for pair in cut
            for premise, hypothesis in (pair, pair[::-1])
        ]
        runs = list(_runs(sorted(set(sequences), key=len)))
        results = map_on_threads(self._run, runs, workers)
        found = dict(zip(itertools.chain(*runs), itertools.chain(*results), strict=True))
        return np.array([found[sequence] for sequence in sequences], np.float32).reshape(-1, 2, 3)

    def _pieces(self, text: str) -> list[int]:
        plain = " ".join(text.translate(PLAIN).split())
        return list(self._tokenizer.encode(plain, add_special_tokens=False).ids)

    def _run(self, run: list[Pieces]) -> NDArray[np.float32]:
        return self._session.run(deberta.graph_inputs(self._piece_vectors[np.array(run)]))


def _runs(sequences: list[Pieces]) -> Iterator[list[Pieces]]:
    """Each of one length, so that none needs padding."""
    for length, group in itertools.groupby(sequences, len):
        while run := list(itertools.islice(group, _PIECES_A_RUN // length)):
            yield run
