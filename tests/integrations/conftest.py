import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsim
from fastsim._large import records
from fastsim._large.dedupe import INPUT, find_duplicates
from fastsim._large.disk import DiskEngine
from tests.search.corpus import sentences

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


@pytest.fixture(scope="session")
def tickets():
    texts = sentences(700)
    ids = np.arange(len(texts))
    return pa.table(
        {"id": ids, "text": texts, "team": ids % 2, "tags": [[n] for n in ids.tolist()]}
    )


@pytest.fixture(scope="session")
def check_groups(tickets, tmp_path_factory):
    """Against the disk engine, with the same size of task."""

    def check(result, task_memory):
        job = records.Job(fastsim.load, 1, task_memory)
        rows = records.shaped(job.schema(INPUT), tickets, row=tickets["id"], text0=tickets["text"])
        engine = DiskEngine(tmp_path_factory.mktemp("work"), task_memory)
        verdicts = pa.concat_tables(engine.read(find_duplicates(engine, job, lambda: [rows])))
        kept, result = verdicts["kept_row"].to_numpy(), result.sort_by("id")
        assert result["row"].equals(tickets["id"]) and (kept >= 0).sum() > 100
        assert result["tags"].to_pylist() == tickets["tags"].to_pylist()
        assert np.array_equal(result["group"], np.where(kept < 0, tickets["id"], kept))

    return check


@pytest.fixture(scope="session")
def check_dropped(tickets):
    def check(result):
        """For `by="team"`."""
        texts, expected = tickets["text"].to_pylist(), {}
        for team in (0, 1):
            groups = fastsim.duplicate_groups(texts[team::2]).tolist()
            expected |= {2 * r + team: 2 * g + team for r, g in enumerate(groups) if g != r}
        rows = result.to_pylist()
        assert {row["id"]: row["kept_row"] for row in rows} == expected
        assert all(row["kept_text"] == texts[row["kept_row"]] and row["score"] > 3 for row in rows)

    return check


@pytest.fixture(scope="session")
def leaks():
    """Test items, training rows, and the (id, item, kind) of each leak."""
    item = "A ferry carries 40 cars on each trip. How many trips do 200 cars need?"
    texts = ["The harbour froze in May.", f"A puzzle. {item}", None, item.replace("40", "25")]
    train = pa.table({"id": range(4), "text": texts})
    return ["Who wrote the letter?", item], train, [(1, 1, "copied"), (3, 1, "renumbered")]
