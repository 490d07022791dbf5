import copy
import math
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim.features import MicroFeatures
from fastsim.resources import bundled
from tests.reference.micro import micro_features

numba = pytest.importorskip("numba")

PAIRS = [
    ("The big dog barked at Bob.", "A dog bit the boy, badly."),
    ("été 東京 😀 москва", "zèbre 東 😎 Мир the"),
    ("same words here", "same words here"),
]


def initials(a, b):
    if a == "boom":
        raise ValueError("no")
    if b == "nan":
        return math.nan
    if a == "été" and hash(a) == hash("été"):
        return math.inf
    return 2.0 if ord(a[0]) // 16 == ord(b[0]) // 16 and len(a) <= len(b) else -0.5


@pytest.fixture(scope="module")
def measure():
    return fastsim.WordMeasure(initials)


@pytest.fixture(scope="module")
def pipeline(measure):
    return Pipeline(["micro"], functions={"word_measure": measure})


def test_joins_the_aligner_as_in_the_twin(pipeline):
    rows = pipeline.features(*zip(*PAIRS * 100, strict=True), workers=2)
    expected = [
        micro_features(*pair, bundled("word_regression"), measure=initials) for pair in PAIRS
    ]
    np.testing.assert_allclose(rows, [[*row.values()] for row in expected] * 100, rtol=1e-5)
    assert (rows[:2] != Pipeline(["micro"]).features(*zip(*PAIRS[:2], strict=True))).any()


@pytest.mark.parametrize("a, b", [("boom", "town"), ("my", "nan")])
def test_a_failure_names_the_words(pipeline, a, b):
    with pytest.raises(ValueError, match=f"word measure .* '{a}' and '{b}'"):
        pipeline.features([f"{a} there"], [f"{b} hall"])


def test_pickles_and_copies(pipeline, measure):
    restored = pickle.loads(pickle.dumps(pipeline))
    assert restored.functions["word_measure"].name == "initials"
    np.testing.assert_array_equal(restored.features(*PAIRS[0]), pipeline.features(*PAIRS[0]))
    assert copy.deepcopy(measure) is measure
    assert measure("big", "bad") == 2


def test_a_saved_model_needs_the_measure_again(measure, tmp_path):
    regressor = fastsim.SimilarityRegressor(
        features=MicroFeatures(word_measure=measure), regressor="linear"
    )
    regressor.fit(PAIRS * 3, [2, 1, 5] * 3).save(tmp_path / "m.fsm")
    for given in (measure, initials):
        model = fastsim.load(tmp_path / "m.fsm", word_measure=given)
        assert model.score(*PAIRS[0]) == regressor.predict(PAIRS)[0]
    for given in (None, fastsim.WordMeasure(initials, name="other")):
        with pytest.raises(fastsim.ModelFileError, match="'initials'; pass it to load"):
            fastsim.load(tmp_path / "m.fsm", word_measure=given)


def test_what_is_no_measure_is_refused():
    with pytest.raises(TypeError, match="function of two words, got str"):
        fastsim.WordMeasure("initials")
    for function in (lambda a: 1.0, lambda a, b: a):
        with pytest.raises(TypeError, match="from two str to a number"):
            fastsim.WordMeasure(function)


def test_the_example_runs(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "word_measure.py"))["main"]()
    without, with_measure, score = capsys.readouterr().out.splitlines()
    assert without.endswith("four and five 1.00")
    assert with_measure == "aligned: 3 and three 1.00, four and five 0.75"
    assert 3 < float(score.split()[1]) <= 5
