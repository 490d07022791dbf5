"""The compiled predictor on its own: any fitted forest, boosted or linear model, on any matrix."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._engine.runtime import resolve_workers
from fastsim._native import _core
from fastsim._storage import Resource

__all__ = ["CompiledPredictor", "compile_estimator"]


class CompiledPredictor:
    """Get one from `compile_estimator`. It pickles, and needs only NumPy to predict."""

    def __init__(self, _regressor: Resource, _width: int) -> None:
        self._regressor, self._width = _regressor, _width
        self._native = _core.Predictor(_regressor, _width)

    def predict(self, rows: ArrayLike, *, workers: int | None = None) -> NDArray[np.float32]:
        """One prediction for each row. Values are read as float32, and must be finite."""
        matrix = np.ascontiguousarray(rows, np.float32)
        if matrix.ndim != 2 or matrix.shape[1] != self._width:
            raise ValueError(f"expected a matrix of {self._width} columns, got {matrix.shape}")
        if not np.isfinite(matrix).all():
            row, column = np.argwhere(~np.isfinite(matrix))[0]
            raise ValueError(f"row {row}, column {column} is {matrix[row, column]}, not finite")
        return self._native.predict(matrix, resolve_workers(workers))

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledPredictor, (self._regressor, self._width)


def compile_estimator(estimator: Any) -> CompiledPredictor:
    """Compile a fitted scikit-learn or XGBoost regressor; its predictions stay the same to 1e-5.

    It takes trees, forests, boosted trees and linear models, also in a pipeline after feature
    selectors; a linear model may follow scalers and a `SplineTransformer`. Anything else raises
    a `ValueError` that says why, as does an estimator whose own `predict` differs on probe rows.
    """
    from fastsim.predictor._export import export, input_width

    return CompiledPredictor(export(estimator), input_width(estimator))
