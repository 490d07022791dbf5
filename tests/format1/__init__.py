"""A small model and index, as the first release saved them, and what they gave."""

import functools
from pathlib import Path

import fastsim

MODEL, INDEX, RESULTS = (
    Path(__file__).with_name(name) for name in ("model.fsm", "index.fsi", "results.json")
)


@functools.cache
def small_model():
    """It has every feature group, every kind of resource and every kind of regressor."""
    return fastsim.load(MODEL)
