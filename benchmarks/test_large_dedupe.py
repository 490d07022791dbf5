"""De-duplication in buckets: on disk, on Ray and on Spark.

FASTSIM_LARGE_ROWS (default 10,000,000) and FASTSIM_LARGE_MEMORY (default 2G) set the size. The
engines get a fifth of the rows, and the exact method at most 200,000.
"""

import contextlib
import os
import sys
import time

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsim
from benchmarks import corpora
from benchmarks.processes import cost_of_command, in_new_process
from fastsim import integrations
from fastsim._large import dedupe, records
from fastsim._large.disk import DiskEngine
from tests.integrations.clusters import ray_cluster, spark_cluster

ROWS = int(os.environ.get("FASTSIM_LARGE_ROWS", 10_000_000))
MEMORY = os.environ.get("FASTSIM_LARGE_MEMORY", "2G")
EXACT_ROWS, ENGINE_ROWS = min(ROWS, 200_000), ROWS // 5


def task_bytes(rows):
    """So small that the rows need dozens of tasks."""
    return min(rows * 160, 192 << 20)


def groups_on_disk(texts, folder, workers=1):
    """Also gives the bytes that were shuffled."""
    job = records.Job(fastsim.load, 1, task_bytes(len(texts)), workers=workers)
    table = pa.table({"row": np.arange(len(texts)), "text0": texts})
    table, engine = records.shaped(job.schema(dedupe.INPUT), table), DiskEngine(folder, 32 << 20)
    batches = [table[at : at + 32_768] for at in range(0, len(texts), 32_768)]
    verdicts = engine.read(dedupe.find_duplicates(engine, job, lambda: batches))
    kept = np.concatenate([records.ints(part, "kept_row") for part in verdicts])
    return np.where(kept < 0, np.arange(len(kept)), kept), engine.shuffled_bytes


def share_found(groups, expected):
    every = np.arange(len(groups))
    return (groups != every)[expected != every].mean()


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_ten_times_the_rows(benchmark, tmp_path):
    def cost(count):
        (path := tmp_path / f"{count}.txt").write_text("\n".join(corpora.sentences(count)), "utf-8")
        flags = "-o", f"{path}.kept.txt", "--workers=1", f"--memory={MEMORY}"
        return in_new_process(cost_of_command, "dedupe", path, *flags)

    benchmark.group = f"fastsim dedupe --memory {MEMORY} of {ROWS:,} sentences"
    small, large = cost(ROWS // 10), benchmark.pedantic(cost, (ROWS,), rounds=1)
    assert small.status == large.status == 0
    assert large.peak_mb <= float(MEMORY[:-1]) * {"M": 1.024, "G": 1048.576}[MEMORY[-1]]
    benchmark.extra_info.update(
        peak_mb=round(large.peak_mb),
        cpu_seconds=round(large.cpu_seconds),
        cpu_time_against_a_tenth=round(large.cpu_seconds / small.cpu_seconds, 1),
    )


@pytest.mark.benchmark(timer=time.process_time)
@pytest.mark.parametrize("who", ["sentences", "copies of one row", "log lines"])
def test_recall_and_skew(benchmark, who, tmp_path):
    texts = (corpora.log_lines if who == "log lines" else corpora.sentences)(EXACT_ROWS)
    texts = texts[:1] * len(texts) if who == "copies of one row" else texts
    benchmark.group = f"{EXACT_ROWS:,} rows in buckets"
    groups, shuffled = benchmark.pedantic(groups_on_disk, (texts, tmp_path), rounds=1)
    dropped = np.flatnonzero(groups != np.arange(len(texts)))
    assert (
        fastsim.same([texts[r] for r in groups[dropped]], [texts[r] for r in dropped]) >= 0.5
    ).all()
    benchmark.extra_info.update(
        is_peer=who == "sentences", drops=len(dropped), bytes_shuffled_a_row=shuffled // len(texts)
    )
    if who == "sentences":
        found = share_found(groups, fastsim.duplicate_groups(texts, method="exact"))
        benchmark.extra_info["of_what_exact_drops"] = f"{found:.1%}"
        assert found >= 0.97


def with_groups(rows):
    return integrations.dedupe(rows, "text", output="groups", task_memory=task_bytes(ENGINE_ROWS))


@contextlib.contextmanager
def on_one_machine(folder):
    yield lambda path: groups_on_disk(pq.read_table(path)["text"], folder, workers=2)[0]


@contextlib.contextmanager
def on_ray(_):
    with ray_cluster() as ray:
        yield lambda path: with_groups(ray.data.read_parquet(path)).to_pandas()["group"].to_numpy()


@contextlib.contextmanager
def on_spark(_):
    with spark_cluster() as spark:
        yield (
            lambda path: (
                with_groups(spark.read.parquet(path)).sort("row").toPandas()["group"].to_numpy()
            )
        )


@pytest.mark.parametrize("engine", [on_one_machine, on_ray, on_spark])
def test_engines(benchmark, engine, tmp_path):
    texts = corpora.sentences(ENGINE_ROWS)
    pq.write_table(pa.table({"text": texts}), path := str(tmp_path / "rows.parquet"))
    benchmark.group = f"{ENGINE_ROWS:,} sentences on two cores, by the clock"
    with engine(tmp_path) as run:
        groups = benchmark.pedantic(run, (path,), rounds=1)
    found = share_found(groups, fastsim.duplicate_groups(texts))
    benchmark.extra_info.update(
        is_peer=engine is on_one_machine, of_what_memory_drops=f"{found:.1%}"
    )
    assert found >= 0.97
