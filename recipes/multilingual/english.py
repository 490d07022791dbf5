"""The English words in which the glossary states its meanings.

They and their vectors are the matcher's, as it was when the glossary was made. The glossary keeps
only the words, so it fits any later matcher too.
"""

from functools import cache

import numpy as np
import wordfreq
from numpy.typing import NDArray

from fastsim._storage import array_words, bundled_resource
from recipes.matcher.layout import records_of
from recipes.multilingual.stages import stage


def _read_matcher() -> tuple[list[str], NDArray[np.float32], NDArray[np.float32]]:
    arrays = bundled_resource("matcher").arrays
    names, records = array_words(arrays["words"]), records_of(arrays)
    # The first is the matcher's <edge>, and stands for no word.
    kept = [0, *(k for k, name in enumerate(names) if name.islower() and name[0] not in "<#")]
    return [names[k] for k in kept], unit(records["vector"][kept]), records["weight"][kept]


@cache
def _matcher() -> tuple[list[str], NDArray[np.float32], NDArray[np.float32]]:
    return stage("english", _read_matcher)


def words() -> list[str]:
    return _matcher()[0]


def vectors() -> NDArray[np.float32]:
    return _matcher()[1]


def weights() -> NDArray[np.float32]:
    """Each word's weight in a text's vector."""
    return _matcher()[2]


@cache
def records() -> dict[str, int]:
    return {word: record for record, word in enumerate(words())}


@cache
def frequencies() -> NDArray[np.float32]:
    listed = wordfreq.get_frequency_dict("en")
    return np.array([listed.get(word, 1e-6) for word in words()], np.float32)


def unit(rows: NDArray[np.generic]) -> NDArray[np.float32]:
    floats = rows.astype(np.float32)
    return floats / (np.sqrt(np.einsum("ij,ij->i", floats, floats))[:, None] + np.float32(1e-9))
