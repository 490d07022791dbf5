"""Reads the trees out of scikit-learn's and XGBoost's regressors."""

import json
import sys
from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import (
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.tree import DecisionTreeRegressor

from fastsim.predictor._export.errors import predicts_as, refusal
from fastsim.predictor._export.trees import Ensemble, Tree

# The objectives whose prediction is the plain sum of the leaves, with no link function.
_XGBOOST_OBJECTIVES = {
    "reg:squarederror",
    "reg:squaredlogerror",
    "reg:absoluteerror",
    "reg:pseudohubererror",
    "reg:quantileerror",
}


def read_ensemble(regressor: Any) -> Ensemble | None:
    """The trees of `regressor`, or None if it is not a tree model that we know."""
    if predicts_as(regressor, DecisionTreeRegressor):
        return Ensemble([_read_tree(regressor, 1.0)])
    if predicts_as(regressor, RandomForestRegressor, ExtraTreesRegressor):
        trees = regressor.estimators_
        return Ensemble([_read_tree(tree, 1 / len(trees)) for tree in trees])
    if predicts_as(regressor, GradientBoostingRegressor):
        return _read_gradient_boosting(regressor)
    if predicts_as(regressor, HistGradientBoostingRegressor):
        return _read_histogram_boosting(regressor)
    xgboost = sys.modules.get("xgboost")  # whoever holds one of its models has imported it
    if xgboost and predicts_as(regressor, xgboost.XGBRegressor):
        return _read_xgboost(regressor)
    return None


def _refuse_categories(regressor: Any) -> None:
    """Such a split tests a set of values, where ours has a threshold."""
    if np.any(getattr(regressor, "is_categorical_", None)):
        raise refusal(regressor, "it has categorical columns")


def _read_tree(regressor: Any, scale: float) -> Tree:
    tree = regressor.tree_
    if tree.n_outputs != 1:
        raise refusal(regressor, "it has several outputs")
    _refuse_categories(regressor)
    values = tree.value[:, 0, 0] * scale
    return Tree(tree.children_left, tree.children_right, tree.feature, tree.threshold, values)


def _read_gradient_boosting(regressor: Any) -> Ensemble:
    if isinstance(regressor.init_, DummyRegressor):
        intercept = regressor.init_.constant_.item()
    elif regressor.init_ == "zero":
        intercept = 0.0
    else:
        raise refusal(regressor, "its `init` is not a constant")
    trees = [_read_tree(tree, regressor.learning_rate) for tree in regressor.estimators_[:, 0]]
    return Ensemble(trees, intercept)


def _read_histogram_boosting(regressor: Any) -> Ensemble:
    if regressor.loss not in ("squared_error", "absolute_error", "quantile"):
        raise refusal(regressor, f"the loss {regressor.loss!r} has a link function")
    _refuse_categories(regressor)
    trees = []
    for (predictor,) in regressor._predictors:  # scikit-learn has no public way to these
        nodes = predictor.nodes
        left = np.where(nodes["is_leaf"], -1, nodes["left"].astype(np.intp))
        trees.append(
            Tree(left, nodes["right"], nodes["feature_idx"], nodes["num_threshold"], nodes["value"])
        )
    return Ensemble(trees, regressor._baseline_prediction.item())


def _read_xgboost(regressor: Any) -> Ensemble:
    learner = json.loads(regressor.get_booster().save_raw("json"))["learner"]
    booster, settings = learner["gradient_booster"], learner["learner_model_param"]
    # XGBoost 3.4 moved the weights of dropout into the model.
    if booster["name"] != "gbtree" or "weight_drop" in booster.keys() | booster["model"].keys():
        raise refusal(regressor, "its booster is not plain 'gbtree', without dropout")
    if (objective := learner["objective"]["name"]) not in _XGBOOST_OBJECTIVES:
        raise refusal(regressor, f"the objective {objective!r} has a link function")
    if settings["num_target"] != "1":
        raise refusal(regressor, "it has several outputs")
    if regressor.missing is not None and not np.isnan(regressor.missing):
        raise refusal(regressor, f"it reads {regressor.missing} as a missing value")
    trees = booster["model"]["trees"]
    if any(any(tree["split_type"]) for tree in trees):
        raise refusal(regressor, "it has categorical columns")
    if (best := learner["attributes"].get("best_iteration")) is not None:  # stopped early
        trees = trees[: booster["model"]["iteration_indptr"][int(best) + 1]]
    intercept = float(np.float32(settings["base_score"].strip("[]")))
    return Ensemble([_read_xgboost_tree(tree) for tree in trees], intercept, float32_sum=True)


def _read_xgboost_tree(tree: dict[str, Any]) -> Tree:
    # One list holds both thresholds and leaf values, and a row goes left if it is strictly below.
    values = np.array(tree["split_conditions"], np.float32)
    return Tree(
        np.array(tree["left_children"]),
        np.array(tree["right_children"]),
        np.array(tree["split_indices"]),
        np.nextafter(values, np.float32(-np.inf)),
        values,
    )
