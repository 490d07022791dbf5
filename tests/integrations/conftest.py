import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsim

ROWS, SHARDS = 24_000, 6


@pytest.fixture(scope="session")
def table(labelled):
    """Rows that all differ, with a null, a blank and other scripts among them."""
    pairs = labelled[0]
    a = [f"{pairs[row % 300][0]} {row}" for row in range(ROWS)]
    b = [pairs[(row + row // 300) % 300][1] for row in range(ROWS)]
    a[1], b[2], a[3], b[4] = None, " ", "Ein café in 東京 👍🏽", a[4]
    return pa.table({"id": np.arange(ROWS), "a": a, "b": b})


@pytest.fixture(scope="session")
def shards(table, tmp_path_factory):
    folder, size = tmp_path_factory.mktemp("shards"), ROWS // SHARDS
    for shard in range(SHARDS):
        pq.write_table(table.slice(shard * size, size), folder / f"{shard}.parquet")
    return str(folder)


@pytest.fixture(scope="session")
def own_model(labelled):
    return fastsim.SimilarityRegressor(features="default", regressor="linear").fit(*labelled)


@pytest.fixture
def own_model_file(own_model, tmp_path):
    """Tests delete it before their job runs, so that no worker can read it from the disk."""
    own_model.save(tmp_path / "mine.fsm")
    return tmp_path / "mine.fsm"


@pytest.fixture(scope="session")
def check_scores(table):
    def check(result, model="default"):
        """Every row once, each with the score of a local run."""
        result = result.sort_by("id")
        assert result["id"].equals(table["id"])
        expected = fastsim.score(table["a"], table["b"], model=model)
        np.testing.assert_array_equal(result["score"].to_numpy(), expected)

    return check
