import numpy as np
import pytest
from sklearn import metrics

from fastsim.cli.evaluation.thresholds import Curve


@pytest.fixture(params=[1, 4], ids=["ties", "few ties"])
def labelled(request):
    random = np.random.default_rng(0)
    gold = (random.random(300) < 0.3).astype(float)
    scores = np.clip(random.normal(2 + 1.5 * gold, 0.8), 0, 5).round(request.param)
    return gold, scores.astype(np.float32).astype(float)


def rates_at(threshold, gold, scores):
    passed = scores >= np.float32(threshold)
    rates = metrics.precision_recall_fscore_support(gold, passed, average="binary")[:3]
    return [passed.sum(), *rates]


def test_every_figure_equals_scikit_learns(labelled):
    curve = Curve(*labelled)
    assert np.isclose(curve.average_precision, metrics.average_precision_score(*labelled))
    for row in (*curve.best_thresholds(), *curve.at([0, 2.3, 4])):
        expected = rates_at(row.threshold, *labelled)
        assert np.allclose([row.pairs, row.precision, row.recall, row.f1], expected), row


def test_no_threshold_beats_the_best_ones(labelled):
    precision, recall, _ = metrics.precision_recall_curve(*labelled)
    best = {row.choice: row for row in Curve(*labelled).best_thresholds()}
    assert np.isclose(best["best F1"].f1, np.max(2 * precision * recall / (precision + recall)))
    assert np.isclose(best["precision of 90%"].recall, recall[precision >= 0.9].max())
    assert np.isclose(best["recall of 95%"].precision, precision[recall >= 0.95].max())


def test_a_target_out_of_reach_is_left_out():
    curve = Curve(np.array([0.0, 1, 1]), np.array([4.0, 3, 2]))
    assert [row.choice for row in curve.best_thresholds() if "precision" in row.choice] == []
    (none,) = curve.at([4.5])
    assert (none.pairs, none.recall) == (0, 0) and np.isnan(none.precision)
