"""Labels on other scales."""

import numpy as np
import pytest

import fastsim


def fit(pairs, gold, gold_range=(0, 5), **data):
    regressor = fastsim.SimilarityRegressor(
        features="ngram", regressor="linear", gold_range=gold_range
    )
    return regressor.fit(pairs, gold, **data)


def test_predictions_are_on_the_labels_scale_and_scores_on_0_to_5(labelled):
    pairs, gold = labelled
    plain, shifted = fit(pairs, gold).predict(pairs), fit(pairs, 1 + gold * 0.8, (1, 5))
    np.testing.assert_allclose(shifted.predict(pairs), 1 + plain * 0.8, atol=1e-4)
    scores = fastsim.score(*zip(*pairs, strict=True), model=shifted)
    np.testing.assert_allclose(scores, plain, atol=1e-4)


@pytest.mark.parametrize("no_yes", [(False, True), (0, 1), ("No", "yes")])
def test_yes_or_no_labels_need_no_range(no_yes, labelled):
    pairs, gold = labelled
    fitted = fit(pairs, [no_yes[int(score > 2.5)] for score in gold])
    assert fitted.gold_range_ == (0, 1)
    assert np.mean((fitted.predict(pairs) > 0.5) == (gold > 2.5)) > 0.95


def test_a_likely_forgotten_range_is_pointed_out(labelled):
    with pytest.warns(UserWarning, match=r"\(0, 1\)"):
        fit(labelled[0], labelled[1] / 5)


@pytest.mark.parametrize(("scale", "shift"), [(0.2, 0), (20, 0), (0.4, 3)])
def test_groups_bring_sources_onto_one_scale(scale, shift, labelled):
    pairs, gold = labelled
    other = np.arange(len(gold)) % 2 == 1
    fitted = fit(pairs, np.where(other, gold * scale + shift, gold), groups=other)
    assert np.abs(fitted.predict(pairs) - gold).mean() < 0.2


def test_groups_keep_a_real_difference_between_sources(labelled):
    pairs, gold = labelled
    fitted = fit(pairs, gold, groups=np.where(gold > 2.5, "close", "far"))
    assert np.abs(fitted.predict(pairs) - gold).mean() < 0.3


def test_pairs_of_no_weight_teach_nothing(labelled):
    pairs, gold = labelled
    trusted = np.arange(len(gold)) % 2 == 0
    fitted = fit(pairs, np.where(trusted, gold, 5 - gold), sample_weight=trusted)
    assert fitted.score(pairs, gold) > 0.95
