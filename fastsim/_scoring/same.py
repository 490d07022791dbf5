"""Whether either of two texts can stand in for the other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._native import _core
from fastsim._scoring.rules import ScoreRules
from fastsim._storage import Resource

#: A pair merges when its chance is at least this.
SAME_FROM = 0.5
#: No pair merges unless the cosine of its texts' vectors is at least this.
SAME_RADIUS = 0.7

# Outside the radius a pair's score is too low for any chance of merging.
_CEILING = ((0.0, 0.0), (SAME_RADIUS, 3.0), (SAME_RADIUS + 0.01, 5.0))


class SameEngine:
    """The methods of the compiled engine, with chances in place of scores."""

    def __init__(self, pipeline: Pipeline, regressor: Resource, rules: ScoreRules) -> None:
        self._scorer = _core.Engine(
            pipeline.plan, regressor, rules._replace(ceiling=_CEILING), True
        )

    def paired(self, *arguments: object) -> NDArray[np.float32]:
        return self._chances(self._scorer.paired, *arguments)

    def indexed(self, *arguments: object) -> NDArray[np.float32]:
        return self._chances(self._scorer.indexed, *arguments)

    def _chances(self, score: Any, *arguments: Any) -> NDArray[np.float32]:
        chances = 1 / (1 + np.exp(6 * (4.5 - score(*arguments[:-1]))))
        chances[chances < arguments[-1]] = 0
        return chances
