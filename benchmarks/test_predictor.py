"""The compiled predictor beside each library's own `predict`, on the same trees and one thread."""

import functools

import numpy as np
import pytest

from fastsim._training.learners import LearningTask, make_learner
from fastsim.predictor import compile_estimator

WIDTH = 40
ROWS = np.random.default_rng(1).random((4096, WIDTH), np.float32)


@functools.cache
def fitted(name):
    random = np.random.default_rng(0)
    rows = random.random((3000, WIDTH))
    target = np.sin(3 * rows[:, :20]).sum(axis=1) / 3 + random.normal(scale=0.3, size=len(rows))
    return make_learner(name, LearningTask(len(rows))).fit(rows, target)


@pytest.mark.parametrize("who", ["fastsim", "library"])
@pytest.mark.parametrize("count", [len(ROWS), 1])
@pytest.mark.parametrize("name", ["random_forest", "boosted", "xgboost", "gam"])
@pytest.mark.benchmark(max_time=0.3, min_rounds=3)
def test_predict(benchmark, name, count, who):
    benchmark.group = f"predict, {name}, batch of {count:,}"
    if who == "library":
        benchmark.extra_info["name"] = "XGBoost" if name == "xgboost" else "scikit-learn"
    predict = fitted(name).predict
    if who == "fastsim":
        predict = functools.partial(compile_estimator(fitted(name)).predict, workers=1)
    benchmark(predict, ROWS[:count])
