import numpy as np
import pytest
from scipy import stats

from fastsim.cli.evaluation import plot
from fastsim.cli.evaluation.figures import Subset, compute_figures


def subset(size, noises=(1.0, 0.5), seed=0):
    random = np.random.default_rng(seed)
    gold, error = random.integers(6, size=size).astype(float), random.normal(size=size)
    return Subset("set", gold, np.array([gold + noise * error for noise in noises]))


def test_correlations_equal_scipys():
    data = subset(200)
    for scores, figures in zip(data.scores, compute_figures([data]), strict=True):
        assert figures.mean.pearson == pytest.approx(stats.pearsonr(scores, data.gold)[0])
        assert figures.mean.spearman == pytest.approx(stats.spearmanr(scores, data.gold)[0])


def test_intervals_agree_with_scipys_bootstrap():
    data = subset(300)
    expected = stats.bootstrap(
        (data.scores[0], data.gold),
        lambda x, y: np.corrcoef(x, y)[0, 1],
        paired=True,
        vectorized=False,
        n_resamples=1000,
        method="percentile",
        random_state=0,
    ).confidence_interval
    found = compute_figures([data], resamples=1000)[0].mean.interval
    assert found == pytest.approx(tuple(expected), abs=0.006)


def test_a_small_steady_gain_shows_although_the_intervals_overlap():
    first, second = compute_figures([subset(300, (1.0, 0.97))], resamples=300)
    assert second.mean.interval[0] < first.mean.interval[1]
    assert 0 < second.mean.gain_interval[0] < second.mean.gain < second.mean.gain_interval[1]


def test_a_subset_with_constant_gold_stays_out_of_the_means():
    flat = Subset("flat", np.ones(9), subset(9).scores)
    figures = compute_figures([subset(50), flat])[0]
    assert np.isnan(figures.subsets[1].pearson)
    assert (figures.mean.pearson, figures.mean.pairs) == (figures.subsets[0].pearson, 50)


def test_bubbles_lie_on_their_gold_line_and_shrink_with_the_error():
    pytest.importorskip("matplotlib")
    figure = plot.draw(["m"], np.array([4.0, 4.0, 4.0]), np.array([[4.0, 3.0, 1.0]]))
    span, bubbles = figure.axes[0].collections
    assert span.get_segments()[0].tolist() == [[1, 4], [4, 4]]
    by_prediction = np.argsort(bubbles.get_offsets()[:, 0])
    assert (np.diff(bubbles.get_sizes()[by_prediction]) > 0).all()
