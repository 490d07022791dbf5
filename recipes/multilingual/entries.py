"""The arrays that csrc/languages/glossary.hpp and csrc/matcher/languages/glossary.hpp read."""

from collections.abc import Sequence
from enum import IntFlag
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._native import _core
from fastsim._storage import Resource
from recipes.multilingual import english
from recipes.multilingual.key_table import key_table
from recipes.multilingual.spelling import folding_array

OTHERS, WHOLE_SHARE = 5, 128
ENTRY = np.dtype([
    ("others", "<u2", OTHERS), ("shares", "u1", OTHERS), ("unused", "u1"), ("english", "<u2"),
    ("detail", "<u2"), ("step", "u1"), ("weight", "u1"), ("flags", "u1"), ("cost", "u1"),
])  # fmt: skip
# In the order of EnglishWords::Trait, after the words that may start a value.
TRAITS = (
    ("not", "no", "never", "nothing", "nobody", "none"),
    ("and", "but", "or", "that", "if"),
    ("not", "n't"),
)


class Flag(IntFlag):
    HAS_VARIANTS = 1
    STARTS_PHRASE = 2
    NEGATED = 4
    NUMERAL = 8
    NAME = 16
    LOOSE = 32
    NO_STEM = 64


def blank_entries(keys: Sequence[str], frequencies: ArrayLike) -> NDArray[np.void]:
    """Entries with all that is needed to split a text, and no meaning yet."""
    entries = np.zeros(len(keys), ENTRY)
    entries["cost"] = np.rint(-8 * np.log(frequencies)).clip(1, 155)
    starts = {key.replace("-", " ").split()[0] for key in keys if " " in key or "-" in key}
    entries["flags"] = [Flag.STARTS_PHRASE.value * (key in starts) for key in keys]
    return entries


def _english_arrays() -> dict[str, NDArray[Any]]:
    words = ["", *english.words()[1:]]
    spellings = [word.encode() for word in words]
    starts_value = [word for word in _core.value_trigger_words() if len(word) > 2]
    traits = sum(
        np.isin(words, listed) << bit for bit, listed in enumerate((starts_value, *TRAITS))
    )
    return {
        "english/words": np.frombuffer(b"".join(spellings), np.uint8),
        "english/starts": np.cumsum([0, *map(len, spellings)]).astype(np.uint32),
        "english/traits": np.asarray(traits, np.uint8),
    }


def glossary(
    keys: Sequence[str],
    variants: ArrayLike,
    entries: NDArray[np.void],
    numerals: ArrayLike = (),
    load: float = 9,
) -> tuple[Resource, NDArray[np.intp]]:
    """The resource, and the place in `keys` of each of its entries."""
    table, order = key_table(keys, variants, load)
    arrays = {
        "keys": table,
        "entries": entries[order].view("<u2").reshape(len(order), -1),
        "numerals": np.asarray(numerals, np.float64),
        "folding": folding_array(),
    }
    return Resource("glossary", arrays | _english_arrays()), order
