import os

import pytest

from fastsim.integrations import BatchScorer
from tests.needs import library


@pytest.fixture
def rows(table, tmp_path, monkeypatch):
    """On disk, so that `map` keeps a cache of its results."""
    monkeypatch.setenv("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    datasets = library("datasets", "test-pipelines")
    datasets.Dataset(table).save_to_disk(tmp_path / "rows")
    return datasets.load_from_disk(tmp_path / "rows")


@pytest.mark.parametrize("batch_format", [None, "arrow"])
def test_two_processes_equal_a_local_run(rows, check_scores, batch_format):
    scored = rows.with_format(batch_format).map(BatchScorer("a", "b"), batched=True, num_proc=2)
    check_scores(scored.data.table)


def test_the_cache_tells_models_apart(rows, own_model, own_model_file, check_scores):
    def cache_of(scorer, model):
        scored = rows.map(scorer, batched=True, num_proc=2)
        check_scores(scored.data.table, model)
        return scored.cache_files

    own, again = (BatchScorer("a", "b", model=own_model_file) for _ in range(2))
    os.remove(own_model_file)
    first = cache_of(own, own_model)
    assert cache_of(BatchScorer("a", "b"), "default") != first == cache_of(again, own_model)


def test_forgetting_batched_says_so(rows):
    with pytest.raises(TypeError, match="batched=True"):
        rows.map(BatchScorer("a", "b"))
