"""Checks a compiled regressor against the estimator that it was made from.

The exporters read other libraries' private state, whose meaning changes between their releases.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._native import _core
from fastsim._storage import Resource
from fastsim.predictor._export.errors import refusal
from fastsim.predictor._export.trees import LEAF

_ROWS, _LEAST_ROWS, _CELLS = 600, 24, 1_000_000
_TOLERANCE = 1e-5  # of a prediction's size plus the spread of all
_FAR = 1e30  # a threshold beyond this parts only the missing values from the rest


def check_predictions(
    estimator: Any, regressor: Any, compiled: Resource, width: int, unread: int
) -> None:
    """Refuses `regressor`, the last step of `estimator`, unless both predict alike."""
    rows = probe_rows(compiled, width)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # an array has no feature names
            expected = np.ravel(estimator.predict(rows.astype(float)))
    except (ValueError, TypeError) as error:
        raise refusal(regressor, f"it rejects rows of plain numbers ({error})") from error
    found = _core.Predictor(compiled, width + unread).predict(
        np.pad(rows, [(0, 0), (0, unread)]), 1
    )
    errors = np.abs(found - expected)
    if not np.all(errors <= _TOLERANCE * (np.abs(expected) + expected.std())):
        raise refusal(
            regressor,
            f"its own predictions differ from the compiled ones by up to {errors.max():.3g}; "
            "it may use an option that this release of fastsim doesn't know",
        )


def probe_rows(compiled: Resource, width: int) -> NDArray[np.float32]:
    """Values on, just above, between and beyond the thresholds and knots, and whole numbers.

    Those lie within the range of the training rows, which the estimator doesn't keep.
    """
    columns, values = _landmarks(compiled)
    # A column without any is linear, or not read.
    bare = np.setdiff1d(np.arange(width), columns)
    columns = np.concatenate([columns, bare, bare])
    values = np.concatenate([values, np.full(len(bare), -1.0), np.ones(len(bare))])
    values = values[np.lexsort((values, columns))]
    counts = np.bincount(columns, minlength=width)
    starts = np.cumsum(counts) - counts
    low, high = values[starts], values[starts + counts - 1]
    reach = np.where(high > low, high - low, np.maximum(np.abs(high), 1))

    random = np.random.default_rng(0)
    shape = int(np.clip(_CELLS // width, _LEAST_ROWS, _ROWS)), width
    on = values[starts + random.integers(counts, size=shape)].astype(np.float32)
    inside = random.uniform(low, high, shape)
    around = random.uniform(low - reach, high + reach, shape)
    kinds = [on, np.nextafter(on, np.float32(np.inf)), inside, around, np.rint(around)]
    # The first third of the rows stay within the range.
    choices = random.integers(len(kinds), size=shape)
    choices[: shape[0] // 3] %= 3
    return np.choose(choices, kinds).astype(np.float32)


def _landmarks(compiled: Resource) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The column and the value of each threshold or knot."""
    arrays = compiled.arrays
    if compiled.kind == "trees":
        splits = arrays["columns"] != LEAF
        columns, values = arrays["columns"][splits], arrays["values"][splits]
    else:
        of_pieces = np.repeat(arrays["spline_columns"], np.diff(arrays["spline_offsets"]))
        columns = np.concatenate([arrays["hinge_columns"], of_pieces])
        values = np.concatenate([arrays["hinge_knots"], arrays["piece_origins"]])
    near = np.abs(values) < _FAR
    return columns[near].astype(np.intp), values[near].astype(float)
