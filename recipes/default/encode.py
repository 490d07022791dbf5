"""Texts as unit numbers, by the very code that scoring uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.texts import as_batch
from fastsim._native import _core
from fastsim._storage import word_array
from recipes.default.batches import GENERIC_RECORDS, NAME_BIT

NUMBER, NAME = 1, 2  # Unit::Flag
CHUNK = 100_000


def signatures(words: list[str]) -> NDArray[np.uint64]:
    """The spelling signature of each word of the vocabulary."""
    units = _core.aligner_units(word_array(words), as_batch(words))
    whole = units[units["record"] == units["text"]]
    found = np.zeros(len(words), np.uint64)
    found[whole["record"]] = whole["signature"]
    return found


def encode_texts(words: list[str], texts: list[str]) -> dict[str, NDArray[Any]]:
    """Known words are numbered by their records, and the distinct other units after them."""
    blob = word_array(words)
    ids, lengths, others = [], [], []
    for start in range(0, len(texts), CHUNK):
        chunk = texts[start : start + CHUNK]
        units = _core.aligner_units(blob, as_batch(chunk))
        ids.append(units["record"] | (units["flags"] & NAME > 0).astype(np.uint32) << NAME_BIT)
        lengths.append(np.bincount(units["text"], minlength=len(chunk)))
        others.append(units[units["record"] < GENERIC_RECORDS])
    coded, other = np.concatenate(ids), np.concatenate(others)
    _, first, numbers = np.unique(other["identity"], return_index=True, return_inverse=True)
    generic = coded & ((1 << NAME_BIT) - 1) < GENERIC_RECORDS
    coded[generic] = coded[generic] & (1 << NAME_BIT) | (len(words) + numbers).astype(np.uint32)

    known = np.zeros(len(words), other.dtype)
    known["record"] = known["parts"][:, 0] = np.arange(len(words))
    known["shares"][:, 0], known["signature"] = 1, signatures(words)
    known["flags"] = [NUMBER * word.isdecimal() for word in words]
    table = np.concatenate([known, other[first]])
    fields = {name: table[name] for name in ("record", "parts", "shares", "noise", "signature")}
    number = table["flags"] & NUMBER > 0
    return {"ids": coded, "lengths": np.concatenate(lengths), "number": number, **fields}
