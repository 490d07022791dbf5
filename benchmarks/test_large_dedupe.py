"""De-duplication in buckets: on disk, on Ray and on Spark.

FASTSIM_LARGE_ROWS (default 10,000,000) and FASTSIM_LARGE_MEMORY (default 2G) set the size. The
engines get a fifth of the rows, skew a tenth, and the exact method at most 200,000.

No two rows of `corpora.sentences` are equal, so each one is searched. Up to 216,000 they are
Tatoeba's, and past that, two of those spliced at a word that both have.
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
from benchmarks.processes import cost_of_command, cpu_seconds_of_the_tree, in_new_process
from fastsim import integrations
from fastsim._engine.texts import as_batch
from fastsim._large import dedupe, records
from fastsim._large.disk import DiskEngine
from fastsim._search.arrays import blocks
from fastsim._search.candidates import TILE_ROWS, AllPairs
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._search.verify import Matcher
from tests.integrations.clusters import ray_cluster, spark_cluster

ROWS = int(os.environ.get("FASTSIM_LARGE_ROWS", 10_000_000))
MEMORY = os.environ.get("FASTSIM_LARGE_MEMORY", "2G")
EXACT_ROWS, ENGINE_ROWS = min(ROWS, 200_000), ROWS // 5


def groups_on_disk(texts, folder, task_bytes=1 << 30, workers=1):
    """Also gives the bytes that were shuffled."""
    job = records.Job(fastsim.load, 1, task_bytes, workers=workers)
    table = pa.table({"row": np.arange(len(texts)), "text0": texts})
    table, engine = records.shaped(job.schema(dedupe.INPUT), table), DiskEngine(folder, 32 << 20)
    batches = [table[at : at + 32_768] for at in range(0, len(texts), 32_768)]
    verdicts = engine.read(dedupe.find_duplicates(engine, job, lambda: batches))
    kept = np.concatenate([records.ints(part, "kept_row") for part in verdicts])
    return np.where(kept < 0, np.arange(len(kept)), kept), engine.shuffled_bytes


def share_found(groups, expected):
    every = np.arange(len(groups))
    return (groups != every)[expected != every].mean()


def share_missed(kept, count=5000):
    """Of some kept rows, those that the exact method would drop for an earlier one of them."""
    run = SearchRun(fastsim.load(), 1)
    rows = DistinctRows.read(run, [as_batch(kept)], "raise")
    finder = AllPairs(Matcher(run, rows, rows, None))
    asked = np.sort(np.random.default_rng(0).permutation(len(rows))[:count])
    missed = {
        row
        for block in blocks(asked, TILE_ROWS)
        for later, earlier in finder.of(block, np.arange(block[-1]))
        for row in finder.matcher.matches(earlier, later)[1].tolist()
    }
    return len(missed) / len(asked)


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_ten_times_the_rows(benchmark, tmp_path):
    """A tenth of the rows may fit in memory, so it is also run in half of it."""

    def cost(name, memory):
        flags = "-o", tmp_path / "kept.txt", "--workers=1", f"--memory={memory:.0f}M"
        found = in_new_process(cost_of_command, "dedupe", tmp_path / name, *flags)
        assert found.status == 0 and found.peak_mb <= memory * 1.024
        print(name, found)
        return found

    texts, memory = corpora.sentences(ROWS), float(MEMORY[:-1]) * {"M": 1, "G": 1024}[MEMORY[-1]]
    (tmp_path / "all.txt").write_text("\n".join(texts), "utf-8")
    (tmp_path / "tenth.txt").write_text("\n".join(texts[: ROWS // 10]), "utf-8")
    del texts
    benchmark.group = f"fastsim dedupe --memory {MEMORY} of {ROWS:,} sentences"
    tenth, tenth_in_half = cost("tenth.txt", memory), cost("tenth.txt", max(memory / 2, 450))
    large = benchmark.pedantic(cost, ("all.txt", memory), rounds=1)
    kept = (tmp_path / "kept.txt").read_text("utf-8").splitlines()
    drops = ROWS - len(kept)
    benchmark.extra_info.update(
        peak_mb=round(large.peak_mb),
        cpu_seconds=round(large.cpu_seconds),
        cpu_time_against_a_tenth=round(large.cpu_seconds / tenth.cpu_seconds, 1),
        against_a_tenth_in_half_the_memory=round(large.cpu_seconds / tenth_in_half.cpu_seconds, 1),
        drops=drops,
        of_what_exact_drops_by_a_sample=f"{drops / (drops + share_missed(kept) * len(kept)):.0%}",
    )


def check_drops(texts, groups):
    dropped = np.flatnonzero(groups != np.arange(len(texts)))
    chances = fastsim.same([texts[r] for r in groups[dropped]], [texts[r] for r in dropped])
    assert (chances >= 0.5).all() and (groups[groups] == groups).all()
    return len(dropped)


@pytest.mark.benchmark(timer=time.process_time)
@pytest.mark.parametrize("corpus", [corpora.sentences, corpora.mixed_lines])
def test_recall(benchmark, corpus, tmp_path):
    """In tasks so small that the rows need dozens."""
    texts, benchmark.group = corpus(EXACT_ROWS), f"{EXACT_ROWS:,} rows in buckets"
    groups, _ = benchmark.pedantic(groups_on_disk, (texts, tmp_path, EXACT_ROWS * 175), rounds=1)
    found = share_found(groups, fastsim.duplicate_groups(texts, method="exact"))
    benchmark.extra_info.update(
        drops=check_drops(texts, groups), of_what_exact_drops=f"{found:.1%}"
    )
    assert found >= 0.97


SKEWED = {
    "sentences": corpora.sentences,
    "copies of one row": lambda count: corpora.sentences(1) * count,
    "lines of one template": lambda count: corpora.log_lines(count, corpora.LOG_TEMPLATES[:1]),
}


@pytest.mark.benchmark(timer=time.process_time)
@pytest.mark.parametrize("who", SKEWED)
def test_skew(benchmark, who, tmp_path):
    texts, benchmark.group = SKEWED[who](ROWS // 10), f"{ROWS // 10:,} rows in buckets"
    groups, shuffled = benchmark.pedantic(groups_on_disk, (texts, tmp_path), rounds=1)
    benchmark.extra_info.update(
        is_peer=who == "sentences",
        drops=check_drops(texts, groups),
        bytes_shuffled_a_row=shuffled // len(texts),
    )


def with_groups(rows):
    return integrations.dedupe(rows, "text", output="groups")


@contextlib.contextmanager
def in_memory(_):
    yield lambda path: fastsim.duplicate_groups(pq.read_table(path)["text"], workers=2)


@contextlib.contextmanager
def on_disk(folder):
    yield lambda path: groups_on_disk(pq.read_table(path)["text"], folder, workers=2)[0]


@contextlib.contextmanager
def on_ray(_):
    with ray_cluster() as ray:
        yield lambda path: with_groups(ray.data.read_parquet(path)).to_pandas()["group"].to_numpy()


@contextlib.contextmanager
def on_spark(_):
    with spark_cluster(partitions=8) as spark:
        yield (
            lambda path: (
                with_groups(spark.read.parquet(path)).sort("row").toPandas()["group"].to_numpy()
            )
        )


@pytest.fixture(scope="module")
def engine_rows(tmp_path_factory):
    """A file of them, and the groups that each way has found so far."""
    path = str(tmp_path_factory.mktemp("engines") / "rows.parquet")
    pq.write_table(pa.table({"text": corpora.sentences(ENGINE_ROWS)}), path, row_group_size=1 << 17)
    return path, {}


@pytest.mark.skipif(sys.platform != "linux", reason="reads CPU time from /proc")
@pytest.mark.parametrize("engine", [in_memory, on_disk, on_ray, on_spark])
def test_engines(benchmark, engine, engine_rows, tmp_path):
    """The start of a cluster is not timed."""
    (path, found), benchmark.group = engine_rows, f"{ENGINE_ROWS:,} sentences on two cores"
    with engine(tmp_path) as run:
        start = cpu_seconds_of_the_tree()
        found[engine] = groups = benchmark.pedantic(run, (path,), rounds=1)
        cpu_seconds = round(cpu_seconds_of_the_tree() - start)
    share = share_found(
        groups,
        found[in_memory]
        if in_memory in found
        else fastsim.duplicate_groups(pq.read_table(path)["text"]),
    )
    benchmark.extra_info.update(
        is_peer=engine in (in_memory, on_disk),
        cpu_seconds=cpu_seconds,
        of_what_memory_drops=f"{share:.1%}",
    )
    print(benchmark.name, benchmark.stats.stats.min, benchmark.extra_info)
    assert share >= 0.97
    assert engine is in_memory or np.array_equal(groups, found.get(on_disk, groups))
