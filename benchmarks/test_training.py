"""What training on ten examples a class, or on pairs of them, gains in routing by the nearest."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import fastsim
from recipes.routing import SETS, draw, pairs_of, routed_rightly

DRAWS, REQUESTS, LEAST_GAIN = 3, 2000, 0.03


@pytest.fixture(scope="module", params=SETS)
def task(request):
    """The set's name, its draws, and how `default` does on each."""
    draws = [draw(request.param, seed, REQUESTS) for seed in range(DRAWS)]
    return request.param, draws, np.array([routed_rightly("default", *one) for one in draws])


def fit(who, texts, classes):
    if who == "classes":
        return fastsim.SimilarityRegressor(workers=1).fit_classes(texts, classes)
    if who == "pairs":
        return fastsim.SimilarityRegressor(workers=1).fit(*pairs_of(texts, classes))
    words = TfidfVectorizer(sublinear_tf=True)
    return make_pipeline(words, LogisticRegression(C=30, max_iter=300)).fit(texts, classes)


@pytest.mark.parametrize("who", ["classes", "pairs", "scikit-learn"])
def test_routing(benchmark, task, who):
    name, draws, before = task
    benchmark.group = (
        f"training on {DRAWS} draws of {name}, where default routes {before.mean():.3f}"
    )
    models = benchmark.pedantic(lambda: [fit(who, *examples) for examples, _ in draws], rounds=1)
    fitted = list(zip(models, draws, strict=True))
    if who == "scikit-learn":
        after = np.array([model.score(*requests) for model, (_, requests) in fitted])
    else:
        after = np.array([routed_rightly(model, *one) for model, one in fitted])
    gains = after - before
    benchmark.extra_info.update(routes=f"{after.mean():.3f}", least_gain=f"{gains.min():+.3f}")
    assert who == "scikit-learn" or gains.mean() >= LEAST_GAIN
