"""The one form that every library's trees are brought to, and how it is stored."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._storage import Resource

LEAF = np.iinfo(np.uint16).max


@dataclass(frozen=True)
class Tree:
    """Node 0 is the root. A row goes left if its value is at most the threshold."""

    left: NDArray[Any]  # negative at a leaf
    right: NDArray[Any]
    column: NDArray[Any]
    threshold: NDArray[Any]
    value: NDArray[Any]

    def level_order(self) -> NDArray[np.intp]:
        """The nodes that the root reaches, level by level, with siblings side by side."""
        levels = [np.zeros(1, np.intp)]
        while len(splits := levels[-1][self.left[levels[-1]] >= 0]):
            levels.append(np.column_stack([self.left[splits], self.right[splits]]).ravel())
        return np.concatenate(levels)


@dataclass(frozen=True)
class Ensemble:
    """A prediction is `intercept` plus one leaf value from each tree."""

    trees: list[Tree]
    intercept: float = 0.0
    # XGBoost adds in float32. Over thousands of trees, only doing likewise stays within 1e-5.
    float32_sum: bool = False

    def to_resource(self, columns: NDArray[np.intp]) -> Resource:
        """In level order the shape of a tree follows from which nodes are leaves: 6 bytes a node.

        `columns` gives, for each column that the trees were fitted on, its place in the row.
        """
        if columns.max() >= LEAF:
            raise ValueError(f"compiled trees read rows of at most {LEAF} columns")
        node_columns, node_values = [], []
        for tree in self.trees:
            order = tree.level_order()
            is_leaf = tree.left[order] < 0
            read = columns[np.where(is_leaf, 0, tree.column[order])]
            node_columns.append(np.where(is_leaf, LEAF, read))
            thresholds = _floor_to_float32(tree.threshold[order])
            node_values.append(np.where(is_leaf, tree.value[order], thresholds))
        arrays: dict[str, Any] = {
            "columns": np.concatenate(node_columns).astype(np.uint16),
            "values": np.concatenate(node_values).astype(np.float32),
            "intercept": np.array([self.intercept], np.float64),
            "float32_sum": np.array([self.float32_sum], np.uint8),
        }
        return Resource("trees", arrays)


def _floor_to_float32(thresholds: NDArray[Any]) -> NDArray[np.float32]:
    """Rounds down, so that every float32 falls on the same side as before."""
    limit = np.finfo(np.float32).max
    exact = np.clip(thresholds, -limit, limit)
    nearest = exact.astype(np.float32)
    return np.where(nearest > exact, np.nextafter(nearest, -limit), nearest)
