import numpy as np
import pytest

import fastsim
from fastsim._engine.texts import as_batch
from fastsim._search import candidates, groups, neighbours, pairs, ranking
from fastsim._search.run import SearchRun
from fastsim.kernels import ngram_overlap
from tests.search.corpus import sentences


@pytest.fixture(scope="session")
def texts():
    return sentences(400)


class Lopsided:
    """A model that is far from symmetric: how much of the left text is in the right one."""

    def _as_model(self):
        return self

    def _with_cache(self, texts=None):
        return self

    def _radii(self, thresholds):
        return np.full(len(thresholds), -np.inf, np.float32)

    def _text_vectors(self, texts, workers, on_error):
        return fastsim.load()._text_vectors(texts, workers, on_error)

    def score(self, left, right):
        return 5 * ngram_overlap(left, right, unit="token", order=2)["precision"]

    def score_indexed(self, texts, i, j, score_cutoff, workers, on_error):
        scores = self.score(as_batch(texts).take(i), as_batch(texts).take(j)).astype(np.float32)
        return np.where(scores < score_cutoff, 0, scores)

    def cdist(self, left, right, workers=None):
        rows = [self.score(left[i], right) for i in range(len(left))]
        return np.array(rows, np.float32).reshape(len(left), len(right))


@pytest.fixture(scope="session", params=["default", "lopsided"])
def model(request):
    return Lopsided() if request.param == "lopsided" else fastsim.load()


@pytest.fixture(scope="session")
def all_scores(model, texts):
    """The whole matrix, NaN where a text is missing or blank."""
    scores = model.cdist(texts, texts)
    has_text = np.array([bool(text and text.strip()) for text in texts])
    scores[~np.outer(has_text, has_text)] = np.nan
    return scores


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a few hundred texts cross every block's edge."""
    sizes = {
        "TILE_ROWS": 50,
        "TILE_COLUMNS": 70,
        "PAIRS_AT_ONCE": 2000,
        "RANKS_AT_ONCE": 9000,
        "BLEND_AT_ONCE": 30,
        "QUERIES_AT_ONCE": 260,
    }
    for module in (candidates, groups, pairs, ranking):
        for name in sizes.keys() & vars(module).keys():
            monkeypatch.setattr(module, name, sizes[name])


@pytest.fixture(params=["exact", "index", "inverted"])
def method(request, monkeypatch):
    """The index method runs by a scan, and then by cells, as it does for a large corpus."""
    if request.param == "inverted":
        monkeypatch.setattr(neighbours, "cost_in_dots", lambda queries, rows, _: (0, rows > 100))
        return "index"
    return request.param


@pytest.fixture
def pairs_scored(monkeypatch):
    """A list that gets the number of pairs in each call to the model."""
    counts, score = [], SearchRun.score

    def counted(*arguments, **options):
        scores = score(*arguments, **options)
        counts.append(scores.size)
        return scores

    monkeypatch.setattr(SearchRun, "score", counted)
    return counts
