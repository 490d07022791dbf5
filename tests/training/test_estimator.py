import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import BaggingRegressor
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor

import fastsim
from fastsim import SimilarityRegressor
from fastsim._training.learners import LEARNERS
from fastsim.features import MacroFeatures, MicroFeatures, NgramFeatures


def regressor(name="linear", **options):
    usual = {"features": "ngram", "workers": 1, "validate": False}
    return SimilarityRegressor(**usual | options, regressor=name)


@pytest.mark.parametrize("name", [*LEARNERS, Ridge()], ids=str)
def test_fits_saves_loads_and_scores(name, labelled, tmp_path):
    if name == "xgboost":
        pytest.importorskip("xgboost")
    pairs, gold = labelled
    fitted = regressor(name).fit(pairs[:200], gold[:200], sample_weight=np.arange(200) % 3 + 1)
    assert fitted.score(pairs[200:], gold[200:]) > 0.9
    predicted = fitted.predict(pairs)
    rows = NgramFeatures().transform(pairs)[:, fitted.support_].astype(float)
    np.testing.assert_allclose(predicted, fitted.regressor_.predict(rows).clip(0, 5), atol=1e-5)

    fitted.save(tmp_path / "mine.fsm")
    left, right = zip(*pairs, strict=True)
    assert np.array_equal(fastsim.load(tmp_path / "mine.fsm").score(left, right), predicted)
    assert np.array_equal(fastsim.score(left, right, model=fitted), predicted)
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict(pairs), predicted)
    assert fitted.feature_importances_.sum() == pytest.approx(1)


def test_any_regressor_scores_and_pickles_but_does_not_save(labelled, tmp_path):
    pairs, gold = labelled
    own = KNeighborsRegressor()
    fitted = pickle.loads(pickle.dumps(regressor(own).fit(pairs, gold)))
    assert not hasattr(own, "n_features_in_")
    assert fitted.score(pairs, gold) > 0.9
    texts = [*pairs[0], pairs[1][0], None]
    matrix = fastsim.cdist(texts, texts[:3], model=fitted)
    assert matrix[0, 1] == fitted.predict(pairs[:1])[0] == fastsim.score(*pairs[0], model=fitted)
    assert (matrix.diagonal() == 5).all() and np.isnan(matrix[3]).all()
    assert fastsim.score_indexed(texts, [2], [1], model=fitted)[0] == matrix[2, 1]
    with pytest.raises(fastsim.TextError, match="right text at position 1 "):
        fastsim.cdist(texts, ["fine", "\ud800"], model=fitted)
    with pytest.raises(ValueError, match="KNeighborsRegressor.*pickle"):
        fitted.save(tmp_path / "mine.fsm")
    assert not list(tmp_path.iterdir())
    with pytest.raises(ValueError, match="takes no sample_weight"):
        regressor(own).fit(pairs, gold, sample_weight=gold + 1)


def test_follows_scikit_learn(labelled):
    pairs, gold = labelled
    frame = pd.DataFrame(pairs, columns=["a", "b"], index=range(len(pairs), 0, -1))
    search = GridSearchCV(regressor(Ridge()), {"regressor__alpha": [1e6, 0.01]}, cv=2)
    best = search.fit(frame, pd.Series(gold)).best_estimator_
    assert best.regressor_.alpha == 0.01
    assert list(best.feature_names_in_) == ["a", "b"]
    with pytest.raises(ValueError, match=r"were \['a', 'b'\] in fit"):
        best.predict(frame[["b", "a"]])
    with pytest.raises(NotFittedError):
        fastsim.score("a", "b", model=clone(best))


def test_the_same_seed_gives_the_same_model_on_any_number_of_threads(labelled):
    one, two = (regressor("auto", workers=n).fit(*labelled).model_.signature for n in (1, 2))
    assert one == two


def test_the_variance_filter_is_fitted_and_kept(labelled):
    pairs, gold = labelled
    fitted = regressor(min_variance=0.01).fit(pairs, gold)
    assert list(fitted.feature_names_[~fitted.support_]) == ["NGRAM-lenratio"]
    assert fitted.regressor_.n_features_in_ == 17
    assert fitted.feature_importances_[~fitted.support_] == 0
    assert "NGRAM-lenratio" not in dict(fitted.importances())


def test_importances_as_table_and_plot(labelled, tmp_path):
    pairs, _ = labelled
    features = NgramFeatures().set_output(transform="pandas").transform(pairs)
    for name in ("tree", "linear"):
        fitted = regressor(name).fit(pairs, 5 * features["NGRAM-lenratio"])
        table = fitted.importances(top=3)
        assert (
            len(table) == 3 and table[0].feature == "NGRAM-lenratio" and table[0].importance > 0.9
        )
    assert str(table).splitlines()[1].startswith("NGRAM-lenratio")
    assert list(pd.DataFrame(table).columns) == ["feature", "importance"]
    pytest.importorskip("matplotlib")
    figure = fitted.plot_importances(tmp_path / "plot.svg", top=4)
    assert len(figure.axes[0].patches) == 4
    assert "<svg" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"name": "forest"}, ValueError, "unknown regressor 'forest'; choose from random_forest"),
        ({"name": Ridge}, TypeError, "name or a scikit-learn regressor"),
        ({"name": LogisticRegression()}, TypeError, "classifier"),
        ({"features": "ngram+nope"}, ValueError, "unknown features 'nope'; choose from default"),
        ({"features": []}, ValueError, "no feature group"),
        ({"features": 3}, TypeError, "got int"),
        ({"gold_range": (5, 1)}, ValueError, "low < high"),
        ({"gold_range": 5}, ValueError, "low < high"),
        ({"min_variance": 9}, ValueError, "min_variance=9 drops every column"),
        ({"min_variance": -1}, ValueError, "min_variance must be a number of 0 or more"),
        ({"min_variance": None}, ValueError, "min_variance must be a number of 0 or more"),
    ],
)
def test_bad_parameters(options, error, message, labelled):
    unfitted = regressor(**options)
    with pytest.raises(error, match=message):
        unfitted.fit(*labelled)


PAIRS = [("a cat sat", "a cat slept"), ("red wine", "a green bus"), ("it rains", "it is raining")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "at least 2"),
        ((PAIRS, [1, 2]), "3 pairs, but gold has 2"),
        ((PAIRS, None), "one value for each pair"),
        ((PAIRS, [1, np.nan, 2]), "gold at position 1 is nan"),
        ((PAIRS, [1, 2, None]), "gold at position 2 is None"),
        ((PAIRS, ["1", "high", "2"]), "gold at position 1 is 'high'"),
        ((PAIRS, [1, 2, 80]), "position 2 is 80, outside 0 to 5 .*gold_range"),
        (([*PAIRS, ("a", " ")], [1, 2, 3, 4]), "right text at position 3 is missing or blank"),
        (([(None, "a"), *PAIRS], [1, 2, 3, 4]), "left text at position 0 is missing or blank"),
        ((PAIRS, [1, 2, 3], [1, -1, 1]), "sample_weight at position 1"),
        ((PAIRS, [1, 2, 3], None, ["a"]), "groups has 1"),
    ],
)
def test_bad_data_names_its_place(arguments, message):
    with pytest.raises(ValueError, match=message):
        regressor().fit(*arguments)


@pytest.mark.parametrize("name", [name for name in LEARNERS if name != "xgboost"])
def test_three_pairs_are_enough_to_fit(name):
    assert np.isfinite(regressor(name).fit(PAIRS, [3, 0, 5]).predict(PAIRS)).all()


def test_one_pair_repeated_is_refused(labelled):
    with pytest.raises(ValueError, match="all the pairs have the same features"):
        regressor().fit(labelled[0][:1] * 3, [1, 2, 3])


def test_a_feature_class_stands_for_its_defaults(labelled):
    by_class, by_name = regressor(features=NgramFeatures), regressor(features="ngram")
    assert by_class.fit(*labelled).model_.signature == by_name.fit(*labelled).model_.signature


def test_an_option_is_not_switched_on_behind_a_transformers_back(labelled):
    clashing = [MacroFeatures(stop_words=True), MicroFeatures(stop_words=False)]
    with pytest.raises(ValueError, match="option 'stop_words' is given twice"):
        regressor(features=clashing).fit(*labelled)
    agreeing = [MacroFeatures(stop_words=True), MicroFeatures(stop_words=True), "ngram"]
    fitted = regressor(features=agreeing).fit(*labelled)
    assert fitted.model_._pipeline.options == {"stop_words": 1}


def test_score_takes_the_labels_that_fit_takes(labelled):
    pairs, close = labelled[0], labelled[1] > 2.5
    words = np.where(close, "yes", "no")
    fitted = regressor().fit(pairs, words)
    errors = fitted.predict(pairs) - close
    assert fitted.score(pairs, words) == pytest.approx(1 - np.mean(errors**2) / close.var())


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("linear", {"enable_metadata_routing": True}),
        (BaggingRegressor(random_state=0), {"transform_output": "pandas"}),
    ],
)
def test_scikit_learns_global_settings_change_nothing(name, setting, labelled):
    pairs, gold = labelled
    weights = np.arange(len(gold)) % 3 + 1
    expected = regressor(name).fit(pairs, gold, weights).predict(pairs)
    with config_context(**setting), warnings.catch_warnings():
        warnings.simplefilter("error")
        assert np.array_equal(regressor(name).fit(pairs, gold, weights).predict(pairs), expected)
