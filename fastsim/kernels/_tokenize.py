"""The tokeniser."""

import numpy as np

from fastsim._engine.ragged import Ragged
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._native import _core

TOKEN = np.dtype([("text", object), ("start", np.int32), ("end", np.int32)])


def tokenize(texts: Texts, *, workers: int | None = None) -> Ragged:
    """Split each text as the models do. Item i holds records of `text`, `start` and `end`.

    Offsets count code points of the text as given, so `texts[i][start:end]` is the token.
    A missing or blank text has no tokens.
    """
    words, places, offsets = _core.tokenize(as_batch(texts), resolve_workers(workers))
    tokens = np.empty(len(words), TOKEN)
    tokens["text"], tokens["start"], tokens["end"] = words, places[:, 0], places[:, 1]
    return Ragged(tokens, offsets)
