"""The regressors that have names, with settings chosen on left-out subsets of STS."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.validation import has_fit_parameter

from fastsim._extras import require
from fastsim.predictor._mars import MarsRegressor

_PENALTIES = np.logspace(-1, 5, 13)


@dataclass(frozen=True)
class LearningTask:
    """The facts that a named regressor's hyperparameters depend on."""

    pairs: int
    seed: int | None = 0
    workers: int = 1

    def leaf(self, size: int) -> int:
        """The minimum leaf size: `size`, or less for a small training set."""
        return max(1, min(size, self.pairs // 50))


def _random_forest(task: LearningTask) -> Any:
    # On thousands of pairs, half-samples and a cap on depth give faster trees, as accurate.
    return RandomForestRegressor(
        128,
        max_depth=max(10, task.pairs.bit_length() - 4),
        max_features=1 / 3,
        max_samples=0.5 if task.pairs > 2000 else None,
        min_samples_leaf=task.leaf(5),
        random_state=task.seed,
        n_jobs=task.workers,
    )


def _tree(task: LearningTask) -> Any:
    return DecisionTreeRegressor(
        max_depth=8, min_samples_leaf=task.leaf(80), random_state=task.seed
    )


def _boosted(task: LearningTask) -> Any:
    return GradientBoostingRegressor(
        n_estimators=300,
        learning_rate=0.04,
        max_depth=5,
        min_samples_leaf=task.leaf(30),
        subsample=0.7,
        max_features=0.2,
        random_state=task.seed,
    )


def _xgboost(task: LearningTask) -> Any:
    return require("xgboost", extra="xgboost").XGBRegressor(
        n_estimators=400,
        learning_rate=0.02,
        max_depth=8,
        min_child_weight=task.leaf(50),
        subsample=0.7,
        colsample_bytree=0.4,
        importance_type="total_gain",
        random_state=task.seed,
        n_jobs=task.workers,
    )


LEARNERS: dict[str, Callable[[LearningTask], Any]] = {
    "random_forest": _random_forest,
    "linear": lambda _: make_pipeline(StandardScaler(), RidgeCV(_PENALTIES)),
    "tree": _tree,
    "mars": lambda _: MarsRegressor(),
    "gam": lambda _: make_pipeline(SplineTransformer(n_knots=4), RidgeCV(_PENALTIES)),
    "boosted": _boosted,
    "xgboost": _xgboost,
}


def make_correctors(regressor: Any, task: LearningTask) -> list[Any]:
    """The learners for a base model's errors. On few pairs, random splits overfit the least."""
    if not is_auto(regressor):
        return [make_learner(regressor, task)]
    trees = ExtraTreesRegressor(
        96,
        max_features=1 / 3,
        min_samples_leaf=max(2, task.pairs // 1000),
        random_state=task.seed,
        n_jobs=task.workers,
    )
    return [trees, make_learner("linear", task)]


def is_auto(regressor: Any) -> bool:
    return isinstance(regressor, str) and regressor == "auto"


def make_learner(regressor: Any, task: LearningTask) -> Any:
    """A fresh, unfitted regressor, from a name or from the user's own."""
    if is_auto(regressor):
        return _random_forest(task)
    if isinstance(regressor, str):
        if regressor not in LEARNERS:
            raise ValueError(f"unknown regressor {regressor!r}; choose from {', '.join(LEARNERS)}")
        return LEARNERS[regressor](task)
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
    with config_context(enable_metadata_routing=False):  # routing refuses a step's prefix
        learner.fit(rows, target, **{f"{prefix}sample_weight": weights})
    return learner
