"""Decides from the measures of csrc/leaks/measures.cpp whether a pair is a leak, and what kind."""

import functools
import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._native._core import LEAK_MEASURES, Predictor
from fastsim._storage import Resource, bundled_resource

#: A row for each pair.
Measures: TypeAlias = NDArray[np.float32]

#: In the order of LeakCandidate::Form in csrc/api/leak_index.hpp.
KINDS = ("copied", "renumbered", "reworded")
COPIED, RENUMBERED, REWORDED = range(3)
#: The size of test set that the networks are fitted to.
USUAL_ITEMS = 1300

# The fewer the items, the less often a clean row is like one by chance. Each network's log odds
# rise by this much for a test set that is ten times smaller.
_RISES = {"story": 1.0, "other": 0.25}
# 14 terms, and a weight of numbers that is 7% of that of the words, on the measures' scale.
_SHORTEST_STORY, _LEAST_NUMBERS = 0.3, 0.07
# A pair that keeps this share of its neighbouring words keeps its wording.
_SAME_WORDING = 0.9


def is_story(measures: Measures) -> NDArray[np.bool_]:
    """Whether the item is like a word problem: its numbers say more of it than its names do."""
    of = _by_name(measures)
    numbers = _unsqueezed(of["item_numbers_shared"]) + _unsqueezed(of["item_numbers_missing"])
    has_numbers = numbers > _LEAST_NUMBERS * _unsqueezed(of["item_words"])
    return has_numbers & (of["item_length"] >= _SHORTEST_STORY)


def log_odds(measures: Measures, items: int, workers: int) -> NDArray[np.float32]:
    """From 0 up, the pair is a leak. `items` is the size of the test set."""
    fewness = round(math.log10(USUAL_ITEMS / max(items, 1)), 3)
    odds, stories = np.empty(len(measures), np.float32), is_story(measures)
    for name, rows in (("story", stories), ("other", ~stories)):
        odds[rows] = _network(name).predict(measures[rows], workers) + fewness * _RISES[name]
    return odds


def kinds_of(measures: Measures) -> NDArray[np.int64]:
    """A copy with a typo or other markup is still a copy, and likewise a renumbered one."""
    of = _by_name(measures)
    has_other_numbers = (of["item_numbers_missing"] > 0) & (of["stretch_numbers_missing"] > 0)
    is_renumbered = has_other_numbers & (of["item_frame_share"] >= _SAME_WORDING)
    is_copied = (of["item_pair_share"] >= _SAME_WORDING) & (of["item_names_missing"] == 0)
    return np.select([is_renumbered, is_copied], [RENUMBERED, COPIED], REWORDED)


def _by_name(measures: Measures) -> dict[str, NDArray[np.float32]]:
    return dict(zip(LEAK_MEASURES, measures.T, strict=True))


def _unsqueezed(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return values / (np.float32(1) - values)


@functools.cache
def _network(name: str) -> Predictor:
    """recipes/leaks/ trains them."""
    arrays = bundled_resource("leaks").arrays.items()
    own = {key.partition("/")[2]: array for key, array in arrays if key.startswith(name)}
    return Predictor(Resource("net", own), len(LEAK_MEASURES))
