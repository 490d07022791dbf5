"""What `same` is likely to say of a pair, from a few bits of each text; see csrc/same/sketch.hpp.

Only the index method goes by them, since they are sometimes wrong.
"""

import numpy as np

from fastsim._native import _core
from fastsim._search.arrays import Hashes, Ids, Mask
from fastsim._search.columns import Column
from fastsim._search.run import SearchRun

# At lower log odds lie half of all candidates, and under 1% of the merges.
LEAST_LOG_ODDS = -5.5
# Texts this near may be one wording though their keys differ, as with "won't" and "will not".
REWORDED_UNDER = 0.95


def sketches_of(run: SearchRun, column: Column) -> Hashes:
    known: Hashes | None = column.cache.get(sketches_of)
    if known is None:
        known = run.model._same_engine.sketches(column.texts, run.workers)
        column.cache[sketches_of] = known
    return known


def foretell(run: SearchRun) -> bool:
    """They don't if transformers may overrule the network."""
    return isinstance(run.model._same_engine, _core.Sameness)


def compare(run: SearchRun, left: Column, i: Ids, right: Column, j: Ids) -> tuple[Mask, Mask]:
    """Whether each pair may well be the same, and whether it has two wordings."""
    i, j = np.ascontiguousarray(i), np.ascontiguousarray(j)
    cosines = left.vectors.cosines(i, right.vectors, j)
    own, other = sketches_of(run, left), sketches_of(run, right)
    log_odds, is_reworded = _core.compare_sketches(own, i, other, j, cosines)
    return log_odds >= LEAST_LOG_ODDS, is_reworded & (cosines < REWORDED_UNDER)
