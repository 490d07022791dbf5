"""What the index finds of all duplicates, and how `fastsim dedupe` grows with its file.

FASTSIM_RECALL_TEXTS (default 10,000) and FASTSIM_DEDUPE_TEXTS (default 1,000,000) set the sizes.
"""

import os
import random
import sys

import pytest

import fastsim
from benchmarks.processes import cost_of_command, in_new_process
from benchmarks.real_sentences import real_pairs
from fastsim._search import neighbours, search

RECALL_TEXTS = int(os.environ.get("FASTSIM_RECALL_TEXTS", 10_000))
DEDUPE_TEXTS = int(os.environ.get("FASTSIM_DEDUPE_TEXTS", 1_000_000))


@pytest.fixture(scope="module")
def sentences():
    left, right = real_pairs(RECALL_TEXTS // 2)
    return random.Random(0).sample(left + right, 2 * len(left))


def pairs_of(texts, method):
    i, j, _ = fastsim.near_duplicates(texts, threshold=4.0, method=method)
    return set(zip(i.tolist(), j.tolist(), strict=True))


@pytest.fixture(scope="module")
def all_pairs(sentences):
    return pairs_of(sentences, "exact")


@pytest.mark.parametrize("finder", ["scan", "graph"])
def test_recall(benchmark, sentences, all_pairs, finder, monkeypatch):
    """A corpus of this size is scanned. The graph, which larger ones use, is forced on it too."""
    if finder == "graph":
        for module in (neighbours, search):
            monkeypatch.setattr(module, "GRAPH_FROM", 0)
    benchmark.group = f"near_duplicates of {len(sentences):,} real sentences"
    found = benchmark.pedantic(pairs_of, (sentences, "index"), rounds=1)
    recall = len(found & all_pairs) / len(all_pairs)
    benchmark.extra_info["finds"] = f"{recall:.2%} of the {len(all_pairs):,} pairs at 4.0 or more"
    assert found <= all_pairs and recall >= 0.97


def write_corpus(path, count):
    """Runs of words from real sentences, three to a text. A tenth of the texts are near-copies."""
    rng, (left, right) = random.Random(1), real_pairs(5000)
    sources = [sentence.split() for sentence in left + right]

    def run_of_words():
        words = rng.choice(sources)
        start = rng.randrange(max(len(words) - 3, 1))
        return words[start : start + 4]

    texts = []
    for _ in range(count):
        if texts and rng.random() < 0.1:
            words = rng.choice(texts).split()
            words[rng.randrange(len(words))] = rng.choice(run_of_words())
        else:
            words = run_of_words() + run_of_words() + run_of_words()
        texts.append(" ".join(words))
    path.write_text("\n".join(texts) + "\n", encoding="utf-8")


def run_dedupe(path):
    cost = in_new_process(cost_of_command, "dedupe", path, "-o", f"{path}.kept.txt", "--workers=1")
    assert cost.status == 0
    return cost


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_ten_times_the_texts(benchmark, tmp_path):
    files = tmp_path / "small.txt", tmp_path / "large.txt"
    write_corpus(files[0], DEDUPE_TEXTS // 10)
    write_corpus(files[1], DEDUPE_TEXTS)
    benchmark.group = f"fastsim dedupe of {DEDUPE_TEXTS:,} texts, on one thread"
    small, large = run_dedupe(files[0]), benchmark.pedantic(run_dedupe, files[1:], rounds=1)
    benchmark.extra_info.update(
        peak_mb=round(large.peak_mb),
        cpu_seconds=round(large.cpu_seconds),
        cpu_time_against_a_tenth=round(large.cpu_seconds / small.cpu_seconds, 1),
    )
    assert large.peak_mb < 3000
