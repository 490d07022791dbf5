"""Files of format 1 give the same results in every later release."""

import json

import numpy as np
import pytest

import fastsim
from fastsim._storage import read_container
from tests.format1 import ACCURATE, INDEX, MODEL, RESULTS
from tests.needs import accurate_model

SAVED = json.loads(RESULTS.read_text())


def test_the_files_borrow_nothing_that_a_release_may_change():
    for manifest in (
        read_container(MODEL, "model").meta,
        read_container(ACCURATE, "model").meta,
        read_container(INDEX, "index").meta["model"],
    ):
        assert not manifest["bundled"] and "aligner" in manifest["resources"]


def test_the_model_keeps_its_scores(simd):
    scores = fastsim.load(MODEL).cdist(SAVED["texts"], SAVED["texts"])
    np.testing.assert_allclose(scores, SAVED["scores"], rtol=0, atol=1e-4)


def test_the_model_with_an_encoder_keeps_its_scores():
    accurate_model()
    scores = fastsim.load(ACCURATE).score(SAVED["texts"][1:], SAVED["texts"][:-1])
    np.testing.assert_allclose(scores, SAVED["accurate_scores"], rtol=0, atol=1e-3)


@pytest.mark.parametrize("method", ["index", "exact"])
def test_the_index_keeps_its_texts_and_results(method):
    index = fastsim.Index.load(INDEX)
    assert [index[position] for position in range(len(index))] == SAVED["corpus"]
    positions, scores = fastsim.top_k(SAVED["texts"], index, k=5, method=method)
    assert positions.tolist() == SAVED["best_positions"]
    np.testing.assert_allclose(scores, SAVED["best_scores"], rtol=0, atol=1e-4)
