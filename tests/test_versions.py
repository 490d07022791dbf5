"""A file states how its text is read."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource, read_container, write_container
from fastsim.predictor._export import export
from tests.format1 import MODEL


def with_arrays(**arrays):
    """A small model of the first release, with more arrays in its aligner."""
    old = fastsim.load(MODEL)._pipeline.resources["aligner"]
    pipeline = Pipeline(
        ["default"], resources={"aligner": Resource("aligner", old.arrays | arrays)}
    )
    rows = pipeline.features(["a dog", "a cat"], ["a car", "the cat"])
    return fastsim.Model(pipeline, export(LinearRegression().fit(rows, [1, 1])))


def test_a_resource_chooses_the_tokenizer_and_the_file_repeats_it(tmp_path):
    pair = "ｔｈｅ ﬁrst dog", "the first dog"
    assert with_arrays().score(*pair) < 5
    with_arrays(tokenizer=np.int32(2)).save(tmp_path / "new.fsm")
    assert read_container(tmp_path / "new.fsm", "model").meta["tokenizer"] == 2
    assert fastsim.load(tmp_path / "new.fsm").score(*pair) == 5


@pytest.mark.parametrize(
    ("arrays", "need"),
    [({"tokenizer": np.int32(9)}, "tokeniser version 9"), ({"switch/x": [1]}, "the switch 'x'")],
)
def test_a_resource_of_a_later_release_is_refused(arrays, need):
    with pytest.raises(fastsim.ModelFileError, match=f"needs {need}, .* upgrade"):
        with_arrays(**arrays)


def test_an_option_of_a_later_release_is_refused(tmp_path):
    container = read_container(MODEL, "model")
    container.meta["options"]["later"] = 1
    write_container(tmp_path / "later.fsm", container)
    with pytest.raises(fastsim.ModelFileError, match="needs the option 'later', .* upgrade"):
        fastsim.load(tmp_path / "later.fsm")
