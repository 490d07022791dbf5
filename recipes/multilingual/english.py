"""The English words and vectors, into whose space every other language is trained."""

from functools import cache

import numpy as np
import wordfreq
from numpy.typing import NDArray

from fastsim._storage.resource import array_words, bundled_resource

DIMENSIONS = 192
# Later records are newer than the table, and their vectors are derived from these.
RECORDS = 46_402


@cache
def words() -> list[str]:
    return array_words(bundled_resource("aligner").arrays["words"])[:RECORDS]


@cache
def records() -> dict[str, int]:
    return {word: record for record, word in enumerate(words())}


@cache
def frequencies() -> NDArray[np.float32]:
    listed = wordfreq.get_frequency_dict("en")
    return np.array([listed.get(word, 1e-6) for word in words()], np.float32)


@cache
def vectors() -> NDArray[np.float32]:
    return unit(bundled_resource("aligner").arrays["records"][:RECORDS, :DIMENSIONS])


@cache
def topic_weights() -> NDArray[np.float32]:
    """Each word's weight in a text's vector. csrc/aligner/records.hpp has its place."""
    at = DIMENSIONS + 56
    steps = bundled_resource("aligner").arrays["records"][:RECORDS, at : at + 2].copy().view("<u2")
    return (steps.ravel() + np.float32(1)) / np.float32(8192)


def unit(rows: NDArray[np.generic]) -> NDArray[np.float32]:
    floats = rows.astype(np.float32)
    return floats / (np.sqrt(np.einsum("ij,ij->i", floats, floats))[:, None] + np.float32(1e-9))
