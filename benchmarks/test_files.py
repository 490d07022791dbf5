"""`fastsim score` from file to file, beside `fastsim.score` on the same pairs in memory.

One scoring thread each. The command runs in this process, so Python's start is not counted. It
reads and writes on two more threads: `share_by_cpu_time` counts their work, as one core would.
"""

import time

import pytest

import fastsim
from benchmarks.pair_files import pair_tables, write_pairs
from fastsim.cli import main

PAIRS = 200_000
ROUNDS = 2


@pytest.fixture(scope="module")
def in_memory():
    tables = list(pair_tables(PAIRS))
    sides = [[text for t in tables for text in t[name].to_pylist()] for name in ("text1", "text2")]
    return lambda: fastsim.score(*sides, workers=1)


def timed(function, times):
    wall, cpu = time.perf_counter(), time.process_time()
    result = function()
    times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return result


@pytest.mark.benchmark(group="file to file")
def test_in_memory(benchmark, in_memory):
    benchmark.pedantic(in_memory, rounds=ROUNDS, warmup_rounds=1)


@pytest.mark.benchmark(group="file to file")
@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "parquet", "tsv.zst", "tsv.gz"])
def test_file_to_file(benchmark, in_memory, tmp_path, suffix):
    source = write_pairs(tmp_path / f"in.{suffix}", PAIRS)
    command = ["score", source, "-o", str(tmp_path / f"out.{suffix}"), "--workers", "1", "-q"]
    ours, peer = [], []
    status = benchmark.pedantic(
        lambda: timed(lambda: main(command), ours),
        setup=lambda: timed(in_memory, peer).fill(0),
        rounds=ROUNDS,
    )
    assert status == 0
    for at, name in enumerate(("share_of_in_memory_rate", "share_by_cpu_time")):
        share = min(times[at] for times in peer) / min(times[at] for times in ours)
        benchmark.extra_info[name] = round(share, 2)
