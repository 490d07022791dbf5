"""What the index finds of all duplicates, and how `fastsim dedupe` grows with its file.

FASTSIM_RECALL_TEXTS (default 10,000) and FASTSIM_DEDUPE_TEXTS (default 1,000,000) set the sizes.
Run with -s to see the figures.
"""

import os
import random
import sys

import pytest

import fastsim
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
    recall = benchmark.extra_info["recall"] = len(found & all_pairs) / len(all_pairs)
    print(f"\n{finder}: found {recall:.2%} of {len(all_pairs):,} pairs at 4.0 or more")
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
    """CPU seconds and peak bytes of the command, on one thread."""
    command = [sys.executable, "-m", "fastsim", "dedupe", str(path), "-o", f"{path}.kept.txt"]
    _, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, command[0], [*command, "--workers=1"]), 0)
    assert status == 0
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak


def test_ten_times_the_texts(benchmark, tmp_path):
    small, large = tmp_path / "small.txt", tmp_path / "large.txt"
    write_corpus(small, DEDUPE_TEXTS // 10)
    write_corpus(large, DEDUPE_TEXTS)
    benchmark.group = f"fastsim dedupe of {DEDUPE_TEXTS:,} texts"
    small_seconds, _ = run_dedupe(small)
    seconds, peak = benchmark.pedantic(run_dedupe, (large,), rounds=1)
    growth = seconds / small_seconds
    benchmark.extra_info.update(cpu_seconds=seconds, peak_gb=peak / 1e9, growth=growth)
    print(
        f"\n{DEDUPE_TEXTS:,} texts: {seconds:.0f} s of CPU, {growth:.1f} times that of a tenth as "
        f"many ({small_seconds:.1f} s), in {peak / 1e9:.2f} GB"
    )
