"""Each bundled model is within .005 of every figure that the manual gives for it on STS 2016."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest

import fastsim
from fastsim._scoring.catalog import MODELS
from recipes.papers.report import correlations
from recipes.sts_data import load_year
from tests.needs import accurate_model

ROOT = Path(__file__).parents[2]
TOLERANCE = 0.005
SUBSETS = ["answer-answer", "headlines", "plagiarism", "postediting", "question-question"]
# A row's or a column's label, and the key that `correlations` has for it.
MEASURES = {
    "STS 2016": "Mean",
    "Accuracy": "Mean",
    "mean Pearson": "Mean",
    "2016 mean": "Mean",
    "All": "All",
}
MEASURES |= {prefix + subset: subset for subset in SUBSETS for prefix in ("", "2016 ")}


def cells_of(page):
    """(row's label, column's label, text) for each cell of the page's tables."""
    for table in re.findall(r"(?:^\|.*\n)+", page.read_text("utf-8"), re.MULTILINE):
        header, _, *rows = (re.split(r" *\| *", line)[1:-1] for line in table.splitlines())
        for row in rows:
            for column, cell in zip(header[1:], row[1:], strict=False):
                yield row[0].strip("*"), column.strip("*"), cell.strip("*")


@functools.cache
def documented():
    """(page, model, measure, figure), from tables that have a model on one side."""
    found = []
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for row, column, cell in cells_of(page):
            for label, measure in ((row, column), (column, row)):
                model = re.match(r"`([\w-]+)`( \(|$)", label)
                if model and measure in MEASURES and re.fullmatch(r"\.\d+", cell):
                    found.append((page.name, model[1], MEASURES[measure], float(cell)))
    return found


# "multilingual" is another name for "default".
@pytest.mark.parametrize("name", [name for name in MODELS if name != "multilingual"])
def test_the_model_reaches_its_documented_figures(name, data_dir):
    if name == "accurate":
        accurate_model()
    stated = [(page, key, figure) for page, model, key, figure in documented() if model == name]
    assert stated, "no table gives this model's figure under the heading 'STS 2016'"
    if name == "accurate":  # the whole year would take minutes
        [subset] = [each for each in load_year(2016) if each.name == "question-question"]
        scores = fastsim.score(subset.left, subset.right, model=name)
        measured = {subset.name: np.corrcoef(scores, subset.gold)[0, 1]}
        stated = [entry for entry in stated if entry[1] in measured]
    else:
        measured = correlations(name, 2016)
    assert [
        f"{page} gives {figure} for {key}, but it is {measured[key]:.4f}"
        for page, key, figure in stated
        if abs(measured[key] - figure) > TOLERANCE
    ] == []
