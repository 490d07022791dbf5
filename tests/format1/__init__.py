"""A small model and index, as the first release saved them, and what they gave."""

import functools
from pathlib import Path

import fastsim

HERE = Path(__file__).parent
MODEL, ACCURATE, INDEX = HERE / "model.fsm", HERE / "accurate.fsm", HERE / "index.fsi"
RESULTS = HERE / "results.json"


@functools.cache
def small_model():
    """It has every feature group, every kind of resource and every kind of regressor."""
    return fastsim.load(MODEL)
