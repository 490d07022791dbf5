"""How much each feature matters to a fitted model, as a table and as a plot."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.inspection import permutation_importance

from fastsim._extras import require


class Importance(NamedTuple):
    feature: str
    importance: float


class ImportanceTable(list[Importance]):
    """Rows of (feature, importance), largest first. It prints as a table."""

    def __str__(self) -> str:
        width = max(map(len, ["feature", *(row.feature for row in self)]))
        lines = [f"{row.feature:{width}}  {row.importance:10.4f}" for row in self]
        return "\n".join([f"{'feature':{width}}  importance", *lines])

    __repr__ = __str__


def shares(learner: Any, rows: NDArray[Any], target: NDArray[Any]) -> NDArray[np.float64]:
    """Importances that add up to 1: impurity-based for trees, and for other models by
    permuting each column of `rows`."""
    amounts = getattr(learner, "feature_importances_", None)
    if amounts is None:

        def closeness(model: Any, X: NDArray[Any], y: NDArray[Any]) -> float:
            return -float(np.mean((np.ravel(model.predict(X)) - y) ** 2))

        shuffled = permutation_importance(
            learner, rows, target, scoring=closeness, n_repeats=2, random_state=0
        )
        amounts = shuffled.importances_mean
    amounts = np.maximum(amounts, 0, dtype=float)
    return amounts / (amounts.sum() or 1)


def plot(table: ImportanceTable) -> Any:
    """A bar chart, made without pyplot so that it needs no screen."""
    size = (7, 1 + 0.28 * len(table))
    figure = require("matplotlib.figure", extra="plot").Figure(size, layout="constrained")
    axes = figure.subplots()
    axes.barh([row.feature for row in table], [row.importance for row in table])
    axes.invert_yaxis()
    axes.margins(y=0.01)
    axes.set_xlabel("Share of the total importance")
    axes.spines[["top", "right"]].set_visible(False)
    return figure
