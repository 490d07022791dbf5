"""Regressors in a row, each of which also reads the results of those before it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fastsim._storage import Resource, word_array


def stack(stages: Sequence[Resource], base_width: int) -> Resource:
    """The first stage reads the row's first `base_width` columns. Each later one reads the whole
    row with the earlier results appended, and the last gives the score."""
    arrays: dict[str, Any] = {
        "kinds": word_array(stage.kind for stage in stages),
        "base_width": np.array([base_width], np.uint32),
    }
    for index, stage in enumerate(stages):
        arrays |= {f"{index}.{name}": array for name, array in stage.arrays.items()}
    return Resource("stack", arrays)
