"""The compiled predictor gives the libraries' own predictions."""

import pickle

import numpy as np
import pytest
from sklearn import ensemble, linear_model
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest, VarianceThreshold, f_regression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    Normalizer,
    RobustScaler,
    SplineTransformer,
    StandardScaler,
)
from sklearn.svm import LinearSVR
from sklearn.tree import DecisionTreeRegressor

from fastsim.predictor import compile_estimator
from fastsim.predictor._mars import MarsRegressor


def sample(count, seed, spread=1.0):
    random = np.random.default_rng(seed)
    rows = spread * random.normal(size=(count, 11))
    rows[:, 3] = 7.0
    rows[:, 4] = random.integers(-2, 3, count) / 10  # rows that lie exactly on a threshold
    rows[:, 5] *= 100
    rows = rows.astype(np.float32).astype(np.float64)
    target = 2.5 + np.sin(rows[:, 0]) + np.abs(rows[:, 1]) * rows[:, 2] / 2 + 3 * rows[:, 4]
    return rows, target + random.normal(scale=0.1, size=count)


ROWS, TARGET = sample(400, 0)
NEW_ROWS = np.vstack([ROWS, sample(301, 1, spread=1.5)[0]])


def spline_model(**options):
    steps = VarianceThreshold(), StandardScaler(), SplineTransformer(**options)
    return make_pipeline(*steps, linear_model.Ridge())


def assert_compiles(estimator):
    predicted = compile_estimator(estimator).predict(NEW_ROWS)
    assert predicted.dtype == np.float32
    np.testing.assert_allclose(predicted, estimator.predict(NEW_ROWS), rtol=0, atol=1e-5)


@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeRegressor(random_state=0),
        DecisionTreeRegressor(max_leaf_nodes=20, random_state=0),
        DecisionTreeRegressor(min_samples_split=1000),
        ensemble.RandomForestRegressor(21, random_state=0),
        ensemble.ExtraTreesRegressor(9, random_state=0),
        ensemble.GradientBoostingRegressor(n_estimators=40, random_state=0),
        ensemble.GradientBoostingRegressor(n_estimators=9, loss="huber", random_state=0),
        ensemble.GradientBoostingRegressor(n_estimators=9, init="zero", random_state=0),
        ensemble.HistGradientBoostingRegressor(max_iter=30),
        ensemble.HistGradientBoostingRegressor(max_iter=5, loss="absolute_error"),
        make_pipeline(SelectKBest(f_regression, k=4), DecisionTreeRegressor(random_state=0)),
        linear_model.LinearRegression(fit_intercept=False),
        linear_model.RidgeCV(),
        linear_model.BayesianRidge(),
        make_pipeline(StandardScaler(), linear_model.Lasso(0.01)),
        make_pipeline(RobustScaler(), MaxAbsScaler(), linear_model.Ridge()),
        make_pipeline(RobustScaler(with_centering=False), linear_model.Ridge()),
        make_pipeline(RobustScaler(with_scaling=False), linear_model.Ridge()),
        make_pipeline(MinMaxScaler(), StandardScaler(with_std=False), LinearSVR(random_state=0)),
        make_pipeline(VarianceThreshold(), "passthrough", linear_model.Ridge()),
        GridSearchCV(linear_model.Ridge(), {"alpha": [1, 10]}, cv=2),
        MarsRegressor(),
        make_pipeline(VarianceThreshold(), StandardScaler(), MarsRegressor(max_degree=3)),
        spline_model(),
        spline_model(extrapolation="linear", degree=2, include_bias=False),
        spline_model(extrapolation="continue", degree=1),
        spline_model(extrapolation="linear", degree=1),
        spline_model(extrapolation="linear", degree=1, include_bias=False, knots="quantile"),
        spline_model(degree=1),
        spline_model(extrapolation="continue", degree=2),
        make_pipeline("passthrough", StandardScaler(), linear_model.Ridge()),
        make_pipeline("passthrough", DecisionTreeRegressor(random_state=0)),
        spline_model(extrapolation="continue", n_knots=3),
    ],
    ids=lambda estimator: "".join(repr(estimator).split())[:60],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore:.*converge")
def test_equals_scikit_learn(estimator):
    assert_compiles(clone(estimator).fit(ROWS, TARGET))


@pytest.mark.parametrize(
    "options",
    [
        {"n_estimators": 2000, "max_depth": 2, "learning_rate": 0.02},
        {"n_estimators": 30, "max_depth": 8, "objective": "reg:absoluteerror"},
        {"n_estimators": 30, "tree_method": "exact", "gamma": 1.0},
        {"n_estimators": 9, "grow_policy": "lossguide", "max_leaves": 9, "num_parallel_tree": 2},
        {"n_estimators": 300, "early_stopping_rounds": 5},
    ],
    ids=str,
)
def test_equals_xgboost(options):
    xgboost = pytest.importorskip("xgboost")
    estimator = xgboost.XGBRegressor(n_jobs=1, max_bin=32, **options)
    held_out = [sample(50, 2)] if "early_stopping_rounds" in options else None
    assert_compiles(estimator.fit(ROWS, TARGET, eval_set=held_out, verbose=False))


def test_a_sparsified_model_compiles():
    estimator = linear_model.SGDRegressor(penalty="l1", alpha=0.1, random_state=0)
    pipeline = make_pipeline(StandardScaler(), estimator).fit(ROWS, TARGET)
    estimator.sparsify()
    assert_compiles(pipeline)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e6), (0, 0)])
@pytest.mark.parametrize("estimator", [spline_model(), ensemble.GradientBoostingRegressor()])
def test_the_check_of_an_export_suits_any_scale_of_target(estimator, scale, shift):
    fitted = clone(estimator).fit(ROWS[:80], TARGET[:80] * scale + shift)
    predicted = compile_estimator(fitted).predict(ROWS)
    np.testing.assert_allclose(predicted, fitted.predict(ROWS), rtol=1e-6, atol=1e-5 * scale)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("degree", [1, 3])
def test_a_model_fitted_on_a_frame_compiles_without_a_warning(degree):
    frame = pytest.importorskip("pandas").DataFrame(ROWS[:, :3], columns=list("abc"))
    fitted = make_pipeline(SplineTransformer(degree=degree), linear_model.Ridge()).fit(
        frame, TARGET
    )
    predicted = compile_estimator(fitted).predict(frame)
    np.testing.assert_allclose(predicted, fitted.predict(frame), atol=1e-5)


@pytest.mark.parametrize(
    "change",
    [
        lambda rows, usual: usual * 1.001,
        lambda rows, usual: usual + (rows[:, 0] > ROWS[:, 0].max()),
        lambda rows, usual: usual + (rows[:, 5] < ROWS[:, 5].min()),
        lambda rows, usual: usual + (rows[:, 1] == 1),
    ],
    ids=["everywhere", "above the range", "below the range", "for a category"],
)
@pytest.mark.parametrize("estimator", [DecisionTreeRegressor(random_state=0), spline_model()])
def test_refuses_an_estimator_whose_library_predicts_otherwise(estimator, change):
    fitted = clone(estimator).fit(ROWS, TARGET)
    usual = fitted.predict
    fitted.predict = lambda rows: change(rows, usual(rows))
    with pytest.raises(ValueError, match="its own predictions differ"):
        compile_estimator(fitted)


@pytest.mark.parametrize(
    "kind",
    [
        kind
        for kind in (
            DecisionTreeRegressor,
            ensemble.RandomForestRegressor,
            ensemble.ExtraTreesRegressor,
            ensemble.GradientBoostingRegressor,
            ensemble.HistGradientBoostingRegressor,
        )
        if "categorical_features" in kind().get_params()  # most, from scikit-learn 1.10
    ],
)
def test_refuses_categorical_splits(kind):
    rows = np.column_stack([np.arange(60) % 5, ROWS[:60, 0]])
    with pytest.raises(ValueError, match="categorical columns"):
        compile_estimator(kind(categorical_features=[0]).fit(rows, rows[:, 0] % 2))


class Doubled(linear_model.Ridge):
    def predict(self, X):
        return 2 * super().predict(X)


@pytest.mark.parametrize(
    ("estimator", "named"),
    [
        (KNeighborsRegressor(), "KNeighborsRegressor"),
        (Doubled(), "Doubled"),
        (linear_model.PoissonRegressor(), "PoissonRegressor"),
        (ensemble.HistGradientBoostingRegressor(loss="poisson", max_iter=2), "link function"),
        (make_pipeline(StandardScaler(), DecisionTreeRegressor()), "StandardScaler"),
        (make_pipeline(Normalizer(), linear_model.Ridge()), "Normalizer"),
        (spline_model(extrapolation="periodic"), "SplineTransformer"),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_refuses_what_it_cannot_express(estimator, named):
    with pytest.raises(ValueError, match=f"can't express.*{named}"):
        compile_estimator(estimator.fit(ROWS, np.abs(TARGET)))


@pytest.mark.parametrize(
    "options",
    [{"objective": "count:poisson"}, {"missing": 0.0}, {"booster": "dart", "one_drop": 1}],
)
@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_refuses_xgboost_that_is_not_a_plain_sum(options):
    estimator = pytest.importorskip("xgboost").XGBRegressor(n_estimators=2, n_jobs=1, **options)
    with pytest.raises(ValueError, match="can't express XGBRegressor"):
        compile_estimator(estimator.fit(ROWS, np.abs(TARGET)))


@pytest.mark.parametrize("estimator", [linear_model.Ridge(), DecisionTreeRegressor()])
def test_refuses_unfitted_and_several_outputs(estimator):
    with pytest.raises(NotFittedError):
        compile_estimator(estimator)
    with pytest.raises(ValueError, match="several outputs"):
        compile_estimator(estimator.fit(ROWS, np.column_stack([TARGET, TARGET])))


def test_checks_its_rows_and_pickles():
    predictor = compile_estimator(linear_model.Ridge().fit(ROWS, TARGET))
    expected = predictor.predict(ROWS)
    assert np.array_equal(pickle.loads(pickle.dumps(predictor)).predict(ROWS), expected)
    assert np.array_equal(predictor.predict(np.asfortranarray(ROWS), workers=2), expected)
    assert predictor.predict(ROWS[:0]).shape == (0,)
    with pytest.raises(ValueError, match=r"11 columns.*\(400, 5\)"):
        predictor.predict(ROWS[:, :5])
    damaged = ROWS.copy()
    damaged[17, 2] = np.nan
    with pytest.raises(ValueError, match="row 17, column 2"):
        predictor.predict(damaged)
