"""How accurate the bundled `default` and `fast` are."""

import random
import string

import numpy as np
import pytest

import fastsim
from recipes.matcher import report
from recipes.papers.report import correlations
from recipes.sts_data import load_year


def test_default_on_real_text_and_other_sets(data_dir):
    probes, checks = report.probe_figures(fastsim.load()), report.check_figures(fastsim.load())
    assert probes["real text"] >= 0.91 and min(probes.values()) >= 0.83
    assert checks["paws"] >= 0.8 and checks["abt-buy"] >= 0.69 and checks["parade"] >= 0.62


@pytest.mark.parametrize(("name", "least"), [("default", 0.8), ("fast", 0.79)])
def test_mean_pearson_on_2016(name, least, data_dir):
    assert correlations(name, 2016)["Mean"] >= least


def test_default_tells_answers_in_one_frame_apart(data_dir):
    assert correlations("default", 2016)["answer-answer"] >= 0.68


def test_default_reaches_both_ends_of_the_scale(data_dir):
    subsets = load_year(2016)
    scores = np.concatenate([fastsim.score(subset.left, subset.right) for subset in subsets])
    gold = np.concatenate([subset.gold for subset in subsets])
    assert scores[gold == 0].mean() < 1.0 and scores[gold == 5].mean() > 4.1
    assert np.abs(scores - gold).mean() < 0.85


def test_default_tells_a_changed_meaning_from_a_harmless_edit(data_dir):
    lines = (data_dir / "probes" / "contrasts.tsv").read_text("utf-8").splitlines()[1:]
    kinds, texts, *others = np.array([line.split("\t") for line in lines]).T
    reworded, changed, harmless = (fastsim.score(texts, other) for other in others)
    passed = np.minimum(reworded, harmless) > changed
    assert passed.mean() >= 0.96 and (harmless >= 4).mean() >= 0.9
    assert all(passed[kinds == kind].mean() >= 0.65 for kind in set(kinds))


@pytest.mark.parametrize("name", ["default", "fast"])
def test_gibberish_scores_near_zero(name):
    rng = random.Random(0)
    gibberish = [
        " ".join("".join(rng.choices(string.ascii_lowercase, k=6)) for _ in range(words))
        for words in [1, 3, 6, 12] * 25
    ]
    assert fastsim.score("The baker opens her shop at dawn.", gibberish, model=name).max() < 0.8
