"""The records of csrc/matcher/lexicon.hpp, and the core's reading of texts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.texts import as_batch
from fastsim._native import _core
from fastsim._storage import Resource

KIND = "matcher"
# The names of the first records.
VALUE_KINDS = "number ordinal quantity money date time version code symbol".split()
NOISE = [f"<noise {number}>" for number in range(256)]
SPECIAL = ["<edge>", *(f"<{kind}>" for kind in VALUE_KINDS), *NOISE]
NOISE_IDS = slice(len(SPECIAL) - len(NOISE), len(SPECIAL))

DIMENSIONS, CONTEXT_SIZE = 128, 32
# The bytes that stand for 1.
ACTIVATION_ONE, WEIGHT_ONE = 32, 64
MOST_ACTIVATION, MOST_WEIGHT = 127 / ACTIVATION_ONE, 127 / WEIGHT_ONE
SILENT, MAY_START_VALUE, MAY_BE_WEEKDAY = 1, 2, 4
RECORD = np.dtype([
    ("vector", "i1", DIMENSIONS), ("rows", "i1", 3 * CONTEXT_SIZE), ("spelling", "u8"),
    ("weight", "f4"), ("identity", "u2"), ("stem", "u2"), ("flags", "u2"),
    ("phrase_tokens", "u2"), ("unused", "u4", 3),
])  # fmt: skip

Arrays = dict[str, NDArray[Any]]


def records_of(arrays: Mapping[str, NDArray[Any]]) -> NDArray[np.void]:
    return arrays["records"].view(RECORD)[:, 0]


class Reader:
    """Cuts texts into units as the core does. It reads nothing that is learnt."""

    def __init__(self, resource: Resource) -> None:
        self._plan = Pipeline(["matcher"], resources={"matcher": resource}).plan
        self._identities = records_of(resource.arrays)["identity"]

    def __call__(self, texts: Sequence[str], *, as_pairs: bool = False) -> tuple[Any, ...]:
        """Sizes, units and cells, as in csrc/matcher/training.hpp. Spellings share one record."""
        sizes, units, cells = _core.matcher_units(self._plan, as_batch(texts), as_pairs)
        units = units.copy()
        units["parts"] = self._identities[units["parts"]]
        return sizes.astype(np.int64), units, cells
