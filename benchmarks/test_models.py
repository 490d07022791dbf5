"""Every bundled model beside its peers, from Python strings to scores.

One thread is timed by CPU time, so its ratios hold on a busy machine. Two need an idle one.
"""

import sys
import time

import pytest

import fastsim
from benchmarks import processes
from benchmarks.rates import seconds_of
from benchmarks.scorers import OURS, PEERS, pairs_a_round, scorer
from benchmarks.workload import fresh_pairs, with_a_few_long_texts
from fastsim._engine.texts import as_aligned_batches

ROUNDS = 5
by_cpu_time = pytest.mark.benchmark(timer=time.process_time)
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")


def time_pairs(benchmark, function, make_pairs, count):
    benchmark.extra_info["pairs"] = count
    function(*fresh_pairs(4))
    benchmark.pedantic(function, setup=lambda: (make_pairs(count), {}), rounds=ROUNDS)


@by_cpu_time
@pytest.mark.parametrize("who", [*PEERS, *OURS])
@pytest.mark.parametrize("words", [None, (50, 100)], ids=["sentences", "passages"])
def test_rate(benchmark, words, who):
    benchmark.group = "models, 50 to 100 words" if words else "models, sentences"
    count = pairs_a_round(who, words)
    time_pairs(benchmark, scorer(who), lambda count: fresh_pairs(count, words), count)


@by_cpu_time
@pytest.mark.parametrize("who", ["one batch", "one pair a call"])
def test_one_pair_a_call(benchmark, who):
    def one_by_one(left, right):
        return list(map(fastsim.score, left, right))

    benchmark.group = "default, one pair a call"
    benchmark.extra_info["is_peer"] = is_batch = who == "one batch"
    time_pairs(benchmark, scorer("default") if is_batch else one_by_one, fresh_pairs, 8000)


@pytest.mark.parametrize("who", ["one thread", "two threads"])
@pytest.mark.parametrize("lengths", ["sentences", "a few very long texts"])
@pytest.mark.parametrize("name", [name for name in ("default", "hybrid") if name in OURS])
def test_threads(benchmark, name, lengths, who):
    def score(left, right):
        return fastsim.score(left, right, model=name, workers=1 if who == "one thread" else 2)

    benchmark.group = f"{name} on threads, {lengths}"
    benchmark.extra_info["is_peer"] = who == "one thread"
    make_pairs = fresh_pairs if lengths == "sentences" else with_a_few_long_texts
    time_pairs(benchmark, score, make_pairs, 50_000 if name == "default" else 8000)


@by_cpu_time
@pytest.mark.parametrize("name", ["default", "fast"])
def test_serial_share(benchmark, name):
    """What bounds the gain from threads, measured in a way that holds on a busy machine."""
    model, pairs = fastsim.load(name), fresh_pairs(50_000)

    def take_in_and_let_go():
        model._watch.batches(*as_aligned_batches(*pairs))

    benchmark.group = "the part of a call that only one thread can do"
    benchmark.pedantic(take_in_and_let_go, rounds=ROUNDS)
    whole = min(seconds_of(scorer(name), *pairs) for _ in range(3))
    share = benchmark.stats.stats.min / whole
    benchmark.extra_info.update(
        name=name, share=round(share, 4), most_from_two_threads=round(2 / (1 + share), 2)
    )


@pytest.mark.parametrize("who", ["numpy", "fastsim"])
def test_start_up(benchmark, who):
    benchmark.group = "import fastsim and score one pair, beside import numpy"
    code = "import numpy" if who == "numpy" else processes.FIRST_SCORE
    benchmark.pedantic(processes.run_python, (code,), rounds=2 * ROUNDS, warmup_rounds=1)


@needs_linux
@pytest.mark.parametrize("name", [*PEERS, *OURS])
def test_peak_memory(benchmark, name):
    benchmark.group = "peak memory of a process that loads a scorer and scores a batch"
    call = processes.peak_of_scoring, name, *fresh_pairs(pairs_a_round(name))
    peak = benchmark.pedantic(processes.in_new_process, call, rounds=1)
    benchmark.extra_info["peak_mb"] = round(peak)


@needs_linux
@pytest.mark.parametrize(
    ("name", "count"),
    [("default", 20_000_000), ("hybrid", 1_000_000), ("saarsheff-xgboost", 1_000_000)],
)
def test_memory_over_ever_new_words(benchmark, name, count):
    benchmark.group = "memory over pairs of ever-new words"
    call = processes.memory_over_new_words, name, count
    early, late = benchmark.pedantic(processes.in_new_process, call, rounds=1)
    benchmark.extra_info.update(mb_after_a_tenth=round(early), mb_at_the_end=round(late))
    assert late < 1.05 * early
