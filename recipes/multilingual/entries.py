"""The arrays that csrc/aligner/languages/glossary.hpp reads."""

from collections.abc import Sequence
from enum import IntFlag

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._storage import Resource
from recipes.multilingual.key_table import key_table
from recipes.multilingual.spelling import folding_array

SIGN_BYTES, WEIGHT_STEPS = 24, 64
ENTRY = np.dtype(
    [
        ("signs", "u1", SIGN_BYTES),
        *((name, "<u2") for name in ("record", "detail")),
        *((name, "u1") for name in ("step", "weight", "flags", "cost")),
    ]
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
    entries["weight"] = WEIGHT_STEPS
    starts = {key.replace("-", " ").split()[0] for key in keys if " " in key or "-" in key}
    entries["flags"] = [Flag.STARTS_PHRASE.value * (key in starts) for key in keys]
    return entries


def glossary(
    keys: Sequence[str],
    variants: ArrayLike,
    entries: NDArray[np.void],
    finer_signs: ArrayLike = (),
    numerals: ArrayLike = (),
    load: float = 9,
) -> tuple[Resource, NDArray[np.intp]]:
    """The resource, and the place in `keys` of each of its entries."""
    table, order = key_table(keys, variants, load)
    arrays = {
        "keys": table,
        "entries": entries[order].view("<u2").reshape(len(order), -1),
        "finer_signs": np.asarray(finer_signs, np.uint8).reshape(-1, SIGN_BYTES),
        "numerals": np.asarray(numerals, np.float64),
        "folding": folding_array(),
    }
    return Resource("multilingual", arrays), order
