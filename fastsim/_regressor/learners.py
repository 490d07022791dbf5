"""The regressors that have names, with settings chosen on left-out subsets of STS."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.validation import has_fit_parameter

from fastsim._extras import require
from fastsim._mars import MarsRegressor

_PENALTIES = np.logspace(-1, 5, 13)


def _xgboost(seed: Any, workers: int) -> Any:
    return require("xgboost", extra="xgboost").XGBRegressor(
        n_estimators=400,
        learning_rate=0.02,
        max_depth=8,
        min_child_weight=20,
        subsample=0.7,
        colsample_bytree=0.4,
        importance_type="total_gain",
        random_state=seed,
        n_jobs=workers,
    )


# Each takes a seed and a number of threads.
LEARNERS: dict[str, Callable[[Any, int], Any]] = {
    "random_forest": lambda seed, workers: RandomForestRegressor(
        128, max_features=0.2, min_samples_leaf=5, random_state=seed, n_jobs=workers
    ),
    "linear": lambda *_: make_pipeline(StandardScaler(), RidgeCV(_PENALTIES)),
    "tree": lambda seed, _: DecisionTreeRegressor(
        max_depth=8, min_samples_leaf=0.01, random_state=seed
    ),
    "mars": lambda *_: MarsRegressor(),
    "gam": lambda *_: make_pipeline(SplineTransformer(n_knots=4), RidgeCV(_PENALTIES)),
    "boosted": lambda seed, _: GradientBoostingRegressor(
        n_estimators=300,
        learning_rate=0.04,
        max_depth=5,
        min_samples_leaf=10,
        subsample=0.7,
        max_features=0.2,
        random_state=seed,
    ),
    "xgboost": _xgboost,
}


def make_learner(regressor: Any, seed: Any, workers: int) -> Any:
    """A fresh, unfitted regressor, from a name or from the user's own."""
    if isinstance(regressor, str):
        if regressor not in LEARNERS:
            raise ValueError(f"unknown regressor {regressor!r}; choose from {', '.join(LEARNERS)}")
        return LEARNERS[regressor](seed, workers)
    is_estimator = hasattr(regressor, "fit") and hasattr(regressor, "predict")
    if isinstance(regressor, type) or not is_estimator:
        raise TypeError(f"regressor must be a name or a scikit-learn regressor, got {regressor!r}")
    if hasattr(regressor, "get_params") and is_classifier(regressor):
        raise TypeError(f"{type(regressor).__name__} is a classifier; pass a regressor")
    return clone(regressor, safe=False)


def fit_learner(
    learner: Any, rows: NDArray[Any], target: NDArray[Any], weights: NDArray[Any] | None
) -> Any:
    """Fits `learner`. In a pipeline, the weights go to the last step."""
    if weights is None:
        learner.fit(rows, target)
        return learner
    last, prefix = learner, ""
    while isinstance(last, Pipeline):
        name, last = last.steps[-1]
        prefix += f"{name}__"
    takes_anything = has_fit_parameter(last, "params") or has_fit_parameter(last, "fit_params")
    if not takes_anything and not has_fit_parameter(last, "sample_weight"):
        raise ValueError(f"{type(last).__name__} takes no sample_weight")
    learner.fit(rows, target, **{f"{prefix}sample_weight": weights})
    return learner
