"""Turns a fitted scikit-learn or XGBoost estimator into arrays for the compiled predictor."""

from typing import Any

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from fastsim._storage import Resource
from fastsim.predictor._export.additive import export_additive
from fastsim.predictor._export.ensembles import read_ensemble
from fastsim.predictor._export.errors import NotCompilableError, refusal
from fastsim.predictor._export.probes import check_predictions
from fastsim.predictor._export.stack import stack

__all__ = ["NotCompilableError", "export", "input_width", "stack"]


def export(estimator: Any, *, unread: int = 0) -> Resource:
    """The compiled form of `estimator`, for rows that have `unread` more columns than its own."""
    width = input_width(estimator)
    *transformers, regressor = _steps(estimator)
    compiled = _translate(transformers, regressor, width, unread)
    check_predictions(estimator, regressor, compiled, width, unread)
    return compiled


def input_width(estimator: Any) -> int:
    """A pipeline that starts with "passthrough" doesn't know its own."""
    check_is_fitted(estimator)
    steps = _steps(estimator) or [estimator]
    width = getattr(steps[0], "n_features_in_", None)
    if width is None:
        raise refusal(steps[-1])
    return int(width)


def _translate(transformers: list[Any], regressor: Any, width: int, unread: int) -> Resource:
    columns = np.arange(width)
    while transformers and isinstance(transformers[0], SelectorMixin):
        columns = columns[transformers.pop(0).get_support()]
    ensemble = read_ensemble(regressor)
    if ensemble is None:
        return export_additive(transformers, regressor, columns, width + unread)
    if transformers:
        raise refusal(transformers[0], "it stands before trees")
    return ensemble.to_resource(columns)


def _steps(estimator: Any) -> list[Any]:
    """The estimators that a prediction passes through, in order."""
    if estimator is None or isinstance(estimator, str):  # a pipeline's "passthrough"
        return []
    if hasattr(estimator, "best_estimator_"):
        return _steps(estimator.best_estimator_)
    if isinstance(estimator, Pipeline):
        return [inner for _, step in estimator.steps for inner in _steps(step)]
    return [estimator]
