"""`features="default"` starts from the default model's own score."""

import numpy as np
import pytest
from scipy.stats import pearsonr, spearmanr
from sklearn.neighbors import KNeighborsRegressor

import fastsim
from fastsim.features import NgramFeatures
from recipes.sick_adaptation import read_sick


def adapt(pairs, gold, **options):
    return fastsim.SimilarityRegressor(**{"validate": False} | options).fit(pairs, gold)


def default_scores(pairs):
    return fastsim.score(*zip(*pairs, strict=True))


def test_gains_on_sick(data_dir):
    pairs, gold, _ = read_sick("SICK_train.txt")
    test_pairs, test_gold, _ = read_sick("SICK_test_annotated.txt")
    adapted = adapt(pairs[::15], gold[::15], gold_range=(1, 5))
    before = pearsonr(default_scores(test_pairs), test_gold).statistic
    assert pearsonr(adapted.predict(test_pairs), test_gold).statistic > before + 0.01


@pytest.mark.parametrize("count", [3, 100])
def test_labels_that_are_noise_leave_the_order_alone(labelled, count):
    pairs, _ = labelled
    adapted = adapt(pairs[:count], np.random.default_rng(0).uniform(0, 5, count))
    assert spearmanr(adapted.predict(pairs), default_scores(pairs)).statistic > 0.99


def test_is_symmetric_and_saves(labelled, tmp_path):
    pairs, gold = labelled
    adapted = adapt(pairs, gold > 2.5)
    assert adapted.regressor_.corrections_
    adapted.save(tmp_path / "mine.fsm")
    left, right = zip(*pairs, strict=True)
    scores = fastsim.load(tmp_path / "mine.fsm").score(right, left)
    np.testing.assert_allclose(scores / 5, adapted.predict(pairs), atol=1e-6)
    rows = adapted.model_._pipeline.features(left, right).astype(float)
    cosines = (adapted.model_.embed(left) * adapted.model_.embed(right)).sum(axis=1)
    ceiling = np.interp(cosines, *np.array(adapted.model_._rules.ceiling).T)
    expected = np.minimum(adapted.regressor_.predict(rows), ceiling).clip(0, 4.999)
    np.testing.assert_allclose(scores, expected, atol=1e-4)


@pytest.mark.parametrize("regressor", ["tree", KNeighborsRegressor()], ids=str)
def test_combines_with_other_groups_and_regressors(labelled, regressor):
    pairs, _ = labelled
    ratio = NgramFeatures().transform(pairs)[:, -1]
    gold = 5 * (ratio - ratio.min()) / np.ptp(ratio)
    adapted = adapt(pairs, gold, features="ngram+default", regressor=regressor)
    assert adapted.feature_names_[-1] == "NGRAM-lenratio"
    assert np.isfinite(adapted.predict(pairs)).all()
    if regressor == "tree":
        assert (
            pearsonr(adapted.predict(pairs), gold).statistic
            > pearsonr(default_scores(pairs), gold).statistic + 0.5
        )
        assert adapted.importances(top=1)[0].feature == "NGRAM-lenratio"
