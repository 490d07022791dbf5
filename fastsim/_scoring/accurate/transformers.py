"""What the two transformers say of a pair."""

import functools
import os

import numpy as np
from numpy.typing import NDArray

from fastsim._scoring.accurate.cross_encoder import CONTRADICTION, ENTAILMENT, CrossEncoder
from fastsim._scoring.accurate.encoder import Encoder
from fastsim._scoring.accurate.memory import Memory

#: The encoder's cosine and coverage, then log-odds: the lesser and the greater of both directions.
OPINION = ("cosine", "coverage", "less_entailed", "more_entailed", "less_opposed", "more_opposed")


class Transformers:
    def __init__(self, folder: str | None = None) -> None:
        self._encoder, self._cross_encoder = Encoder(folder), CrossEncoder(folder)

    def can_read(self, left: str, right: str) -> bool:
        return self._cross_encoder.can_read(left, right)

    def opinions(
        self, left: list[str], right: list[str], workers: int, memory: Memory
    ) -> NDArray[np.float32]:
        """A row of `OPINION` for each pair. Precondition: they can read each."""
        pairs = [(min(pair), max(pair)) for pair in zip(left, right, strict=True)]
        logits = np.array(
            memory.recall(pairs, lambda new: self._cross_encoder.logits(new, workers))
        )
        logits = logits.reshape(-1, 2, 3)
        odds = (np.sort(_log_odds(logits, label), axis=1) for label in (ENTAILMENT, CONTRADICTION))
        return np.column_stack([*self._encoder.compare(left, right, workers, memory), *odds])


def open_transformers(folder: str | None) -> Transformers:
    """Models share them, as they take seconds to open and much memory."""
    return _opened(folder or os.environ.get("FASTSIM_ENCODER"))


_opened = functools.lru_cache(maxsize=1)(Transformers)


def _log_odds(logits: NDArray[np.float32], label: int) -> NDArray[np.float32]:
    return logits[..., label] - np.logaddexp.reduce(np.delete(logits, label, axis=-1), axis=-1)
