import os
import signal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsim
from fastsim.cli import main
from fastsim.integrations import BatchScorer, _clusters, dedupe, find_leaks
from tests.docs.sections import run_example
from tests.integrations.clusters import LOOPBACK, kill_this_process, losing_model, ray_cluster


@pytest.fixture(scope="module")
def ray():
    with ray_cluster() as module:
        yield module


@pytest.fixture
def rows(ray, table):
    return ray.data.from_arrow([table.slice(start, 4000) for start in range(0, len(table), 4000)])


def collect(dataset):
    return pa.concat_tables(dataset.iter_batches(batch_size=None, batch_format="pyarrow"))


@pytest.mark.parametrize("batch_format", ["pyarrow", "numpy"])
def test_scores_equal_a_local_run(ray, rows, check_scores, batch_format):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == [LOOPBACK]
    check_scores(collect(rows.map_batches(BatchScorer("a", "b"), batch_format=batch_format)))


def test_an_own_model_reaches_the_workers_and_loads_once_in_each(
    rows, own_model, own_model_file, check_scores
):
    scorer = BatchScorer("a", "b", model=own_model_file)
    own_model_file.unlink()

    def score_and_count_loads(batch):
        from fastsim.integrations._scorer import _load_once

        scored, loads = scorer(batch), _load_once.cache_info().misses
        return scored.append_column("loads", pa.array([f"{os.getpid()} {loads}"] * len(batch)))

    result = collect(rows.map_batches(score_and_count_loads, batch_format="pyarrow"))
    check_scores(result, own_model)
    seen = [entry.split() for entry in result["loads"].unique().to_pylist()]
    assert len(seen) == len(dict(seen)) < 6


def test_the_documented_example(ray):
    row = run_example("pipelines.md", "Ray Data")["scored"].take(1)[0]
    assert row["score"] == fastsim.score(row["a"], row["b"])


def test_a_job_survives_the_loss_of_a_worker(rows, check_scores, tmp_path):
    killed = tmp_path / "killed"

    def lose_the_worker_once(batch):
        if 11_000 in batch["id"].to_pylist() and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return batch

    for step in (BatchScorer("a", "b"), lose_the_worker_once):
        rows = rows.map_batches(step, batch_size=1000, batch_format="pyarrow")
    rows.write_parquet(str(tmp_path / "out"))
    assert killed.exists()
    check_scores(pq.read_table(tmp_path / "out"))


def in_blocks(ray, table, size):
    return ray.data.from_arrow(
        [table[start : start + size] for start in range(0, len(table), size)]
    )


def test_dedupe_survives_the_loss_of_a_worker(ray, tickets, check_groups, tmp_path, monkeypatch):
    monkeypatch.setattr(_clusters, "SentModel", losing_model(tmp_path, kill_this_process))
    found = dedupe(in_blocks(ray, tickets, 300), "text", output="groups", task_memory=400_000)
    check_groups(collect(found), 400_000)
    assert (tmp_path / "killed").exists()


def test_dropped_rows_come_with_their_kept_ones(ray, tickets, check_dropped):
    check_dropped(
        collect(dedupe(in_blocks(ray, tickets, 500), "text", by="team", output="dropped"))
    )


def test_the_documented_dedupe_and_few_rows(ray):
    assert run_example("pipelines.md", "Duplicates and leaks")["kept"].count() == 2
    assert dedupe(ray.data.from_items([{"text": None}]).limit(0), "text").count() == 0


def test_leaks(ray, leaks):
    test, train, expected = leaks
    found = find_leaks(test, in_blocks(ray, train, 3), "text").take_all()
    assert sorted((row["id"], row["item"], row["kind"]) for row in found) == expected
    kept = find_leaks(test, in_blocks(ray, train, 3), "text", output="kept").take_all()
    assert sorted(row["id"] for row in kept) == [0, 2]


def test_bad_arguments_are_refused_before_the_job(ray, tickets):
    rows = ray.data.from_arrow(tickets.append_column("score", tickets["id"]))
    with pytest.raises(ValueError, match="no column 'txt'"):
        dedupe(rows, "txt")
    with pytest.raises(ValueError, match="a column 'score' already; pass a prefix"):
        dedupe(rows, "text", output="dropped")
    with pytest.raises(TypeError, match="expected a Ray Dataset or a Spark DataFrame"):
        dedupe(tickets, "text")


def test_the_command(ray, tickets, tmp_path):
    pq.write_table(tickets, path := tmp_path / "rows.parquet")
    for engine in ("local", "ray"):
        flags = "--column", "text", "--engine", engine, "-o", str(tmp_path / f"{engine}.parquet")
        assert main(["dedupe", str(path), *flags]) == 0
    assert pq.read_table(tmp_path / "ray.parquet") == pq.read_table(tmp_path / "local.parquet")
