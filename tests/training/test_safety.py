"""Training keeps the guards and the ceiling, and never gives a worse model in silence."""

import warnings

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

import fastsim
from fastsim import SimilarityRegressor, TrainingWarning
from fastsim._training.guard import Guard
from fastsim.predictor import CompiledPredictor
from fastsim.predictor._export import stack
from fastsim.predictor._export.additive import Additive
from tests.training.intents import intent_pairs, read_intents

TEXTS, CLASSES = read_intents()
CONFLICTS = [
    ("20 mg", "20 mcg"),
    ("Take 20 mg with food.", "Take 20 mcg with food."),
    ("Refund 15 dollars to my card.", "Refund 50 dollars to my card."),
    ("The parcel has arrived.", "The parcel has not arrived."),
    ("My card was accepted.", "My card was declined."),
    ("Send it from Leeds to York.", "Send it from York to Leeds."),
]


def misled(**options):
    """Trained on labels that call each conflict the same."""
    pairs, matches = intent_pairs()
    regressor = SimilarityRegressor(validate=False, **options)
    return regressor.fit(pairs + CONFLICTS * 5, matches + [True] * 5 * len(CONFLICTS))


TRAINED = {
    "classes": lambda: SimilarityRegressor().fit_classes(TEXTS, CLASSES),
    "pairs": misled,
    "trees": lambda: misled(regressor="tree"),
    "uncompiled": lambda: misled(regressor=KNeighborsRegressor()),
}


@pytest.fixture(scope="module", params=TRAINED)
def model(request):
    return TRAINED[request.param]().model_


def test_conflicts_do_not_merge(model):
    left, right = zip(*CONFLICTS, strict=True)
    assert model.score(left, right).max() < 4
    assert model.same(left, right).max() < 0.5
    assert model.same("Take 20 mg.", "Take 20 milligrams.") > 0.5


def test_search_is_exact_under_the_ceiling(model):
    scores = model.cdist(TEXTS[::3], TEXTS)
    _, best = fastsim.top_k(TEXTS[::3], TEXTS, k=3, model=model, method="exact")
    assert np.array_equal(best, -np.sort(-scores)[:, :3])
    if type(model) is fastsim.Model:
        assert model._radius(4) >= fastsim.load()._radius(4) - 1e-4
        assert model.score("The parcel is late. " * 2000, "The package is late. " * 2000) > 3


@pytest.mark.parametrize("guard", [Guard(), Guard(4.2)])
def test_the_compiled_guard_keeps_order_and_holds_back_merges(guard):
    base, learnt = np.random.default_rng(0).uniform([0, -10], [5, 15], (2000, 2)).astype("f4").T
    first = Additive(0, np.array([1.0])).to_resource()
    compiled = stack([first, *guard.stages(base=1, learnt=2)], 1)
    scores = CompiledPredictor(compiled, 2).predict(np.column_stack([learnt, base]))
    np.testing.assert_allclose(scores, guard(learnt, base), atol=1e-5)
    assert np.array_equal(scores >= 4, (learnt >= 4) & (base >= guard.merges_from))
    rising = np.linspace(0, 5, 200)
    assert (np.diff(guard(3 * rising - 2, rising)) > 0).all()


def test_a_line_alone_keeps_the_order_under_the_ceiling():
    pairs, matches = intent_pairs()
    rescaled = SimilarityRegressor(validate=False).fit(pairs[:8], matches[:8])
    before, after = (fastsim.cdist(TEXTS, TEXTS, model=m).ravel() for m in ("default", rescaled))
    assert np.abs(after - before).max() > 0.3
    assert np.diff(after[np.lexsort([after, before])]).min() > -0.01


def test_classes_that_teach_nothing_leave_the_starting_model():
    with pytest.warns(TrainingWarning, match="keeps the scores of 'default'") as caught:
        fitted = SimilarityRegressor().fit_classes(TEXTS, np.arange(len(TEXTS)) % 10)
    assert caught[0].filename == __file__
    assert np.array_equal(fitted.model_.embed(TEXTS), fastsim.embed(TEXTS))


def test_a_better_model_is_reported_and_not_warned_of(labelled):
    pairs, gold = labelled
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        report = (
            SimilarityRegressor(regressor="linear", gold_range=(0, 100))
            .fit(pairs, 20 * gold)
            .report_
        )
    errors = 20 * (fastsim.score(*zip(*pairs, strict=True)) - gold)
    assert report.start.error == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert report.trained.error < report.start.error and report.held_out == len(pairs)
    assert report.trained.ranking > report.start.ranking and report.start.routing is None


def test_a_worse_model_of_other_features_is_warned_of():
    with pytest.warns(TrainingWarning, match=r"worse than 'default'.*ranking") as caught:
        fitted = SimilarityRegressor(features="ngram", regressor="tree").fit(*intent_pairs())
    assert fitted.report_.is_worse and caught[0].filename == __file__


def test_a_fit_that_does_harm_leaves_the_starting_model(labelled, monkeypatch):
    monkeypatch.setattr("fastsim._training.adaptation._fit_line", lambda *_: (2.5, 0.05))
    pairs = labelled[0]
    scores = fastsim.score(*zip(*pairs, strict=True))
    with pytest.warns(TrainingWarning, match="keeps the scores of 'default'"):
        fitted = SimilarityRegressor(regressor="linear").fit(pairs, scores)
    assert np.array_equal(fitted.predict(pairs), scores) and not fitted.report_.is_worse


def test_too_few_labels_to_measure_are_warned_of(labelled):
    with pytest.warns(TrainingWarning, match="can't tell.*12 or more pairs"):
        assert SimilarityRegressor().fit(labelled[0][:5], labelled[1][:5]).report_ is None
