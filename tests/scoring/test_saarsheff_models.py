"""The three bundled SAARSHEFF models against the paper."""

import subprocess
import sys

import numpy as np
import pytest

import fastsim
from fastsim.features import SaarsheffFeatures
from recipes.papers import models
from recipes.papers.report import correlations
from recipes.papers.saarsheff_table import COLUMNS, SYSTEMS
from recipes.sts_data import load_year


@pytest.mark.parametrize("name", SYSTEMS)
def test_scores_fall_as_the_meaning_drifts(name):
    others = ["The chef is slicing two onions.", "The chef is washing a pan.", "Trains ran late."]
    close, related, far = fastsim.score("A chef slices two onions.", others, model=name)
    assert close > 3.5 and close > related + 1 and related > far and far < 1.5


@pytest.mark.parametrize("name", SYSTEMS)
def test_reaches_the_papers_figure(name, data_dir):
    assert correlations(name, 2016)["All"] >= SYSTEMS[name][COLUMNS.index("All")]


def test_scoring_imports_no_training_library():
    code = f"""
import sys, fastsim
for name in {list(SYSTEMS)}:
    fastsim.score("A chef slices onions.", "A cook cuts onions.", model=name)
print(sorted(sys.modules.keys() & {{"nltk", "sklearn", "torch", "xgboost"}}))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_recipe_gives_the_bundled_model(data_dir):
    """It fails if a feature or a resource has changed since the models were fitted."""
    pairs, fitted = load_year(2016)[0].pairs, models.train("saarsheff-linear")
    bundled = fastsim.score(*zip(*pairs, strict=True), model="saarsheff-linear")
    np.testing.assert_allclose(fitted.predict(pairs), bundled, atol=1e-3)
    dropped = set(fitted.feature_names_[~fitted.support_])
    assert {"SP-Oc(UCP)", "NE-Me(ANGLE_QUANTITY)"} < dropped
    assert not dropped & {"SP-Oc(NP)", "NE-Me(PER)", "BEER", "REVAL"}


def test_groups_of_both_papers_combine_and_save(labelled, tmp_path):
    pairs, gold = labelled
    features = ["micro", SaarsheffFeatures(shallow=False, meteor=False)]
    fitted = fastsim.SimilarityRegressor(features=features, regressor="linear").fit(pairs, gold)
    assert len(fitted.feature_names_) == 49 + 18 + 44 + 2
    assert not fitted.support_.all()
    fitted.save(tmp_path / "both.fsm")
    scores = fastsim.score(*zip(*pairs, strict=True), model=tmp_path / "both.fsm")
    np.testing.assert_array_equal(scores, fitted.predict(pairs))
    assert np.corrcoef(scores, gold)[0, 1] > 0.95
