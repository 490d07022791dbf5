"""Pickles from release 0.1 load, and give the same results."""

import json
import pickle
import subprocess
import sys
import tarfile

import numpy as np
import pytest

import fastsim
from tests.needs import accurate_model
from tests.pickles import PICKLES, RESULTS, results_of

SAVED = json.loads(RESULTS.read_text())
pytestmark = pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")


def pickled(name):
    with tarfile.open(PICKLES) as archive:
        return archive.extractfile(name).read()


@pytest.mark.parametrize("name", [name for name in SAVED if name != "bundled model"])
def test_it_gives_the_same_results(name):
    tolerance = 1e-4
    if name == "model with an encoder":
        accurate_model()
        tolerance = 1e-2  # the int8 encoder's sums differ between CPUs
    thing = pickle.loads(pickled(name))
    np.testing.assert_allclose(results_of(thing), SAVED[name], rtol=1e-5, atol=tolerance)


def test_a_bundled_model_was_pickled_by_name_and_so_is_this_releases():
    assert pickle.loads(pickled("bundled model")) is fastsim.load("saarsheff-linear")


def test_it_loads_before_fastsim_is_imported_and_pickles_under_the_new_names():
    code = "import pickle, sys; print(pickle.dumps(pickle.load(sys.stdin.buffer)))"
    again = subprocess.check_output([sys.executable, "-c", code], input=pickled("MARS regressor"))
    assert b"fastsim._training.estimator" in again and b"fastsim._regressor" not in again


def test_a_compiled_regressor_can_still_be_saved_as_a_file(tmp_path):
    regressor = pickle.loads(pickled("adapted regressor"))
    regressor.save(tmp_path / "kept.fsm")
    expected = results_of(regressor.model_)
    np.testing.assert_array_equal(results_of(fastsim.load(tmp_path / "kept.fsm")), expected)
