"""All pairs under a cutoff, exact best matches, and one query from the shell; on one thread."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest

import fastsim
from benchmarks import corpora
from benchmarks.processes import ROOT

SIDE, QUERIES, CORPUS, K = 10_000, 1000, 100_000, 10
# Scoring every pair would take minutes, so that is timed and compared on this many queries.
FEW_FOR_CDIST, FEW_FOR_TOP_K = 100, 10
pytestmark = pytest.mark.benchmark(timer=time.process_time)


@pytest.mark.parametrize("who", ["fastsim", "RapidFuzz"])
def test_cdist_with_a_cutoff(benchmark, who):
    from rapidfuzz import fuzz, process, utils

    texts = corpora.sentences(2 * SIDE)
    left, right = texts[:SIDE], texts[SIDE:]
    benchmark.group = f"cdist of {SIDE:,} x {SIDE:,} sentences, with a cutoff at four fifths"
    if who == "RapidFuzz":
        options = {"scorer": fuzz.token_set_ratio, "processor": utils.default_process}
        options |= {"score_cutoff": 80, "workers": 1}
        found = benchmark.pedantic(process.cdist, (left[: SIDE // 20], right), options, rounds=1)
    else:
        options = {"score_cutoff": 4, "workers": 1}
        found = benchmark.pedantic(fastsim.cdist, (left, right), options, rounds=3)
        full = fastsim.cdist(left[:FEW_FOR_CDIST], right)
        assert np.array_equal(found[:FEW_FOR_CDIST], np.where(full >= 4, full, 0))
    benchmark.extra_info["pairs"] = found.size


def best_of_all_pairs(queries, corpus):
    return -np.sort(-fastsim.cdist(queries, corpus, workers=1))[:, :K]


RANKINGS = {
    "exact": {"method": "exact"},
    "exact, the best only": {"method": "exact", "k": 1},
    "exact, with a cutoff of 3.5": {"method": "exact", "score_cutoff": 3.5},
    "index": {"method": "index"},
}


@pytest.mark.parametrize("who", [*RANKINGS, "scoring every pair"])
def test_top_k(benchmark, who):
    texts = corpora.sentences(CORPUS + QUERIES)
    queries, corpus = texts[CORPUS:], texts[:CORPUS]
    benchmark.group = f"the {K} best of {CORPUS:,} sentences, for {QUERIES:,} queries"
    if who == "scoring every pair":
        few = queries[:FEW_FOR_TOP_K]
        best = benchmark.pedantic(best_of_all_pairs, (few, corpus), rounds=1)
        benchmark.extra_info.update(is_peer=True, pairs=len(few) * CORPUS)
        assert np.array_equal(best, fastsim.top_k(few, corpus, k=K, method="exact")[1])
        return
    options = {"k": K, "workers": 1} | RANKINGS[who]
    _, scores = benchmark.pedantic(fastsim.top_k, (queries, corpus), options, rounds=1)
    benchmark.extra_info["pairs"] = QUERIES * CORPUS
    if who == "index":
        best = fastsim.top_k(queries[:100], corpus, k=K, method="exact")[1]
        benchmark.extra_info.update(
            finds_the_best=f"{(scores[:100, 0] == best[:, 0]).mean():.1%}",
            finds_of_the_ten=f"{(scores[:100] >= best[:, -1:]).mean():.1%}",
        )


def cpu_time_of_children():
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@pytest.mark.benchmark(timer=cpu_time_of_children)
@pytest.mark.parametrize("who", ["fastsim search", "importing NumPy and PyArrow"])
def test_one_query_on_a_saved_index(benchmark, who, tmp_path):
    arguments = ["-c", "import numpy, pyarrow"]
    if who == "fastsim search":
        fastsim.Index(corpora.sentences(CORPUS)).save(path := tmp_path / "corpus.fsi")
        arguments = ["-m", "fastsim", "search", path, "--query", "Where is the station?"]
    benchmark.group = f"a new process that answers one query from an index of {CORPUS:,} sentences"
    benchmark.extra_info["is_peer"] = who != "fastsim search"
    options = {"check": True, "capture_output": True, "cwd": ROOT}
    options["env"] = os.environ | {"FASTSIM_WORKERS": "1"}
    benchmark.pedantic(subprocess.run, ([sys.executable, *arguments],), options, rounds=5)


@pytest.mark.parametrize("who", ["fastsim", "a float32 product"])
def test_one_query_on_a_loaded_index(benchmark, who):
    texts = corpora.sentences(CORPUS + 100)
    benchmark.group = f"100 queries, one at a time, for the {K} best of {CORPUS:,} sentences"
    benchmark.extra_info["is_peer"] = who != "fastsim"
    if who == "fastsim":
        index = fastsim.Index(texts[:CORPUS])
        benchmark(lambda: [fastsim.top_k(text, index, k=K, workers=1) for text in texts[CORPUS:]])
    else:
        vectors, queries = np.split(fastsim.embed(texts), [CORPUS])
        benchmark(lambda: [np.argpartition(vectors @ query, -K)[-K:] for query in queries])


@pytest.mark.parametrize("method", ["auto", "exact", "index"])
@pytest.mark.parametrize(
    ("queries", "rows", "options"),
    [(10_000, 2000, {}), (1000, CORPUS, {}), (3000, CORPUS, {"score_cutoff": 3.5})],
    ids=["many queries", "many rows", "with a cutoff"],
)
def test_auto_beside_both_methods(benchmark, queries, rows, options, method):
    texts = corpora.sentences(queries + rows)
    job = f"{queries:,} queries in {rows:,} sentences" + ", with a cutoff" * bool(options)
    benchmark.group = f"the methods of top_k, for {job}"
    benchmark.extra_info["is_peer"] = method != "auto"
    options = options | {"method": method, "workers": 1}
    benchmark.pedantic(fastsim.top_k, (texts[rows:], texts[:rows]), options, rounds=1)
