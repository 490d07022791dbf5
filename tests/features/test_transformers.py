"""The transformers follow scikit-learn's conventions."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.utils import estimator_checks

import fastsim
from fastsim._storage import bundled_resource
from fastsim.features import (
    HybridFeatures,
    MacroFeatures,
    MicroFeatures,
    NgramFeatures,
    SaarsheffFeatures,
)

PAIRS = [
    ("The old ferry leaves the harbour at noon.", "At midday the boat departs from the port."),
    ("Maria paid $40 for two tickets.", "A storm closed the mountain road."),
    ("Yes", "yes!"),
]
WIDTHS = {
    MacroFeatures: 36,
    MicroFeatures: 49,
    HybridFeatures: 85,
    SaarsheffFeatures: 121,
    NgramFeatures: 18,
}


@pytest.mark.parametrize("kind", WIDTHS)
def test_columns_names_clone_and_pickle(kind):
    features = kind()
    rows, names = features.fit_transform(PAIRS), features.get_feature_names_out()
    assert rows.shape == (3, WIDTHS[kind]) and rows.dtype == np.float32
    assert np.isfinite(rows).all()
    assert len(set(names)) == WIDTHS[kind]
    assert np.array_equal(pickle.loads(pickle.dumps(features)).transform(PAIRS), rows)

    frame = pd.DataFrame(PAIRS, columns=["a", "b"], index=[7, 3, 5])
    table = clone(features).set_output(transform="pandas").fit_transform(frame)
    assert list(table.columns) == list(names) and list(table.index) == [7, 3, 5]
    assert np.array_equal(table.to_numpy(), rows)


@pytest.mark.parametrize("kind", [*WIDTHS, fastsim.SimilarityRegressor])
def test_constructors_only_store(kind):
    estimator_checks.check_no_attributes_set_in_init(kind.__name__, kind())
    estimator_checks.check_get_params_invariance(kind.__name__, kind())
    estimator_checks.check_set_params(kind.__name__, kind())


def test_hybrid_is_macro_then_micro():
    union = make_union(MacroFeatures(stop_words=True), MicroFeatures(stop_words=True))
    assert np.array_equal(
        HybridFeatures(stop_words=True).transform(PAIRS), union.fit_transform(PAIRS)
    )


def test_takes_pairs_in_any_form():
    expected, (left, right) = NgramFeatures().transform(PAIRS), zip(*PAIRS, strict=True)
    for pairs in (iter(PAIRS), np.array(PAIRS), pa.table({"a": left, "b": right})):
        assert np.array_equal(NgramFeatures().fit_transform(pairs), expected)
    assert NgramFeatures().transform([]).shape == (0, 18)


def test_missing_and_bad_pairs():
    assert np.isnan(NgramFeatures().transform([("a", None), (" ", "b")])).all()
    assert np.isnan(NgramFeatures(on_error="nan").transform([("a", "\ud800")])).all()
    with pytest.raises(ValueError, match="position 0 holds a lone surrogate"):
        NgramFeatures().transform([("a", "\ud800")])
    with pytest.raises(TypeError, match="two texts at position 0"):
        NgramFeatures().fit(["ab", "cd"])


def test_grid_search_in_worker_processes(labelled):
    pipeline = make_pipeline(MicroFeatures(workers=1), Ridge())
    grid = {"microfeatures__stop_words": [False, True]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(*labelled)
    assert search.best_score_ > 0.9


@pytest.mark.parametrize("option", ["stop_words", "importance_weights", "tag_weights"])
def test_each_option_changes_the_values(option):
    plain = HybridFeatures().transform(PAIRS)
    assert not np.array_equal(HybridFeatures(**{option: True}).transform(PAIRS), plain)
    with pytest.raises(TypeError, match=f"{option} must be True or False"):
        HybridFeatures(**{option: "no"}).fit(PAIRS)


def test_a_group_that_is_off_is_not_loaded():
    off = dict.fromkeys(["shallow", "entities", "meteor", "beer", "reval"], False)
    features = SaarsheffFeatures(**off).fit(PAIRS)
    assert np.array_equal(features.transform(PAIRS), NgramFeatures().transform(PAIRS))
    assert not features._pipeline.resources
    with pytest.raises(ValueError, match="no feature group"):
        SaarsheffFeatures(ngram=False, **off).fit(PAIRS)


def test_a_users_resource_replaces_the_bundled_one_and_is_saved(labelled, tmp_path):
    own = fastsim.resources.paper_word_regression()
    own.save(tmp_path / "own.fsr")
    rows = MicroFeatures(resources=[own]).transform(PAIRS)
    assert not np.array_equal(rows, MicroFeatures().transform(PAIRS))
    for resources in (tmp_path / "own.fsr", {own.kind: own}):
        assert np.array_equal(MicroFeatures(resources=resources).transform(PAIRS), rows)
    with pytest.raises(ValueError, match="read no 'word_regression' resource"):
        MacroFeatures(resources=own).fit(PAIRS)
    with pytest.raises(ValueError, match="given twice"):
        MicroFeatures(resources=[own, bundled_resource(own.kind)]).fit(PAIRS)

    features = [MicroFeatures(tag_weights=True), "ngram"]
    fitted = fastsim.SimilarityRegressor(features=features, regressor="linear", resources=own)
    fitted.fit(*labelled).save(tmp_path / "mine.fsm")
    assert len(fitted.feature_names_) == 49 + 18
    loaded = fastsim.load(tmp_path / "mine.fsm")
    assert loaded._pipeline.resources[own.kind]._digest == own._digest
    assert np.array_equal(loaded.score(*zip(*PAIRS, strict=True)), fitted.predict(PAIRS))


def test_a_users_word_measure_is_kept_by_name(labelled, tmp_path):
    pytest.importorskip("numba")

    def same_initial(a, b):
        return 2.0 * (a[0] == b[0])

    measure = fastsim.WordMeasure(same_initial)
    features = MicroFeatures(word_measure=measure)
    assert not np.array_equal(features.transform(PAIRS), MicroFeatures().transform(PAIRS))
    fitted = fastsim.SimilarityRegressor(features=features, regressor="linear").fit(*labelled)
    fitted.save(tmp_path / "mine.fsm")
    with pytest.raises(ValueError, match="same_initial"):
        fastsim.load(tmp_path / "mine.fsm")
    loaded = fastsim.load(tmp_path / "mine.fsm", word_measure=measure)
    assert np.array_equal(loaded.score(*zip(*PAIRS, strict=True)), fitted.predict(PAIRS))


def test_set_params_takes_effect_without_another_fit():
    features = SaarsheffFeatures().fit(PAIRS).set_params(shallow=False)
    assert features.transform(PAIRS).shape == (3, 68) == (3, len(features.get_feature_names_out()))


@pytest.mark.parametrize("params", [{"workers": 0}, {"on_error": "skip"}], ids=str)
def test_fit_refuses_a_bad_parameter(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        NgramFeatures(**params).fit(PAIRS)
