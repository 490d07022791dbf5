"""Reads a column of gold scores."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fastsim.cli.tables import _arrays
from fastsim.cli.tables._cells import as_text
from fastsim.cli.tables._columns import NO, NO_VALUE, NUMBER, YES


def parse_gold(column: pa.Array) -> tuple[NDArray[np.float64], dict[int, str]]:
    """The scores, NaN where there is none; and why some cells are not numbers.

    A comma is a decimal comma: similarity is never scored in thousands. Yes and no are 1 and 0.
    """
    cells = pc.utf8_trim_whitespace(as_text(column).fill_null(_arrays.literal("")))
    is_number = pc.match_substring_regex(cells, f"^{NUMBER}$")
    numbers = pc.replace_substring(pc.if_else(is_number, cells, _arrays.literal("nan")), ",", ".")
    gold = np.array(numbers.cast(pa.float64()).to_pylist(), np.float64)
    words = pc.ascii_lower(cells)
    gold[_is_one_of(words, YES)], gold[_is_one_of(words, NO)] = 1, 0
    faulty = ~np.isfinite(gold) & ~_is_one_of(words, NO_VALUE)
    gold[faulty] = np.nan
    return gold, {
        at: f"the gold score {cells[at].as_py()[:40]!r} is not a number"
        for at in np.flatnonzero(faulty).tolist()
    }


def _is_one_of(words: pa.Array, choices: tuple[str, ...]) -> NDArray[np.bool_]:
    return _arrays.to_integers(pc.is_in(words, _arrays.from_strings(choices))).astype(bool)
