"""A model of the second release gives the same scores in every later one."""

import json

import numpy as np

import fastsim
from tests.format2.make_model import MODEL, RESULTS
from tests.format2.readings import READINGS, readings


def test_the_model_keeps_its_scores(simd):
    saved = json.loads(RESULTS.read_text())
    scores = fastsim.load(MODEL).cdist(saved["texts"], saved["texts"])
    np.testing.assert_allclose(scores, saved["scores"], rtol=0, atol=1e-4)


def test_the_model_keeps_its_vectors_and_features(simd):
    found = readings()
    for name, saved in json.loads(READINGS.read_text()).items():
        np.testing.assert_allclose(found[name], saved, rtol=0, atol=1e-4, err_msg=name)
