"""The bundled `macro`, `micro` and `hybrid` against the paper."""

import numpy as np
import pytest

import fastsim
from fastsim.features import HybridFeatures
from recipes.papers.nactem_tables import CORRELATIONS, MODELS, plain_hybrid
from recipes.papers.report import correlations
from recipes.sts_data import YEARS, load_year


def published_mean(name, year):
    return CORRELATIONS[year]["Mean"][MODELS.index(name)]


@pytest.mark.parametrize("name", MODELS)
def test_a_rewording_beats_a_related_text_and_that_an_unrelated_one(name):
    others = [
        "A boy is riding his bicycle along the road.",
        "A boy is washing a car.",
        "Prices of wheat fell again in March.",
    ]
    close, related, far = fastsim.score("A boy rides a bike down the road.", others, model=name)
    assert close > 3 and close > related + 0.5 and related > far and far < 1.5


@pytest.mark.parametrize("name", MODELS)
def test_reaches_the_papers_figure_on_2016(name, data_dir):
    assert correlations(name, 2016)["Mean"] >= published_mean(name, 2016)


def test_a_plain_fit_reaches_the_papers_figure_on_2015(data_dir):
    assert correlations(plain_hybrid(), 2015)["Mean"] >= published_mean("hybrid", 2015)


def test_each_of_the_85_columns_varies_and_none_copies_another(data_dir):
    # Every year, since few pairs share a foreign word.
    pairs = [pair for year in YEARS for subset in load_year(year) for pair in subset.pairs]
    features = HybridFeatures()
    rows = features.fit_transform(pairs)
    names = features.get_feature_names_out()
    assert len(names) == 85
    assert names[np.ptp(rows, axis=0) == 0].tolist() == []
    copies = np.argwhere(np.triu(np.abs(np.corrcoef(rows.T)) > 0.9999, 1))
    assert names[copies].tolist() == []
