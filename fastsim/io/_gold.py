"""Reads a column of gold scores."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fastsim.io import _arrays
from fastsim.io._cells import as_text
from fastsim.io._columns import NO_VALUE, NUMBER


def parse_gold(column: pa.Array) -> tuple[NDArray[np.float64], dict[int, str]]:
    """The scores, NaN where there is none; and why some cells are not numbers.

    A comma is a decimal comma: similarity is never scored in thousands.
    """
    if pa.types.is_boolean(column.type):
        column = column.cast(pa.int8())
    cells = pc.utf8_trim_whitespace(as_text(column).fill_null(_arrays.literal("")))
    is_number = pc.match_substring_regex(cells, f"^{NUMBER}$")
    numbers = pc.replace_substring(pc.if_else(is_number, cells, _arrays.literal("nan")), ",", ".")
    gold = np.array(numbers.cast(pa.float64()).to_pylist(), np.float64)
    is_missing = pc.is_in(pc.ascii_lower(cells), _arrays.from_strings(NO_VALUE))
    faulty = ~np.isfinite(gold) & (_arrays.to_integers(is_missing) == 0)
    gold[faulty] = np.nan
    return gold, {
        at: f"the gold score {cells[at].as_py()[:40]!r} is not a number"
        for at in np.flatnonzero(faulty).tolist()
    }
