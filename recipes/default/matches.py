"""What the core gives the judge for each training pair. Training never computes a feature itself.

Word vectors, word weights and the context state decide the matches, and stay as they are. So the
matches are worked out once, and an epoch costs only the two small networks.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fastsim import Model
from fastsim._engine.texts import as_batch
from fastsim._native import _core

CHUNK = 20_000


class Batch(NamedTuple):
    """The fields of TRAINING_TEXT and TRAINING_WORD. The texts are left, right, left, right..."""

    texts: dict[str, Tensor]
    words: dict[str, Tensor]


class Matches:
    def __init__(self, model: Model, left: Sequence[str], right: Sequence[str]) -> None:
        chunks = [
            _core.aligner_matches(
                model._pipeline.plan, *(as_batch(side[at : at + CHUNK]) for side in (left, right))
            )
            for at in range(0, len(left), CHUNK)
        ]
        texts, words = (np.concatenate([_as_bytes(c[k]) for c in chunks]) for k in (0, 1))
        self.texts, self._words = texts.view(_core.TRAINING_TEXT).reshape(-1, 2), words
        self.sizes = self.texts["judged_count"].sum(1)
        self._starts = self.sizes.cumsum() - self.sizes

    def batch(self, pairs: NDArray[np.int64]) -> Batch:
        sizes = self.sizes[pairs]
        places = np.repeat(self._starts[pairs] - (sizes.cumsum() - sizes), sizes)
        words = self._words.take(places + np.arange(len(places)), axis=0)
        return Batch(
            _fields(self.texts[pairs].ravel()), _fields(words.view(_core.TRAINING_WORD)[:, 0])
        )


def _as_bytes(records: NDArray[np.void]) -> NDArray[np.uint8]:
    """NumPy copies rows of bytes many times faster than records."""
    return records.view(np.uint8).reshape(len(records), records.itemsize)


def _fields(records: NDArray[np.void]) -> dict[str, Tensor]:
    names = (name for name in records.dtype.names or () if name != "unused")
    return {name: torch.from_numpy(records[name].copy()) for name in names}
