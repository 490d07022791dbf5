"""De-duplication on one thread: its speed beside SemHash, how it grows, and which rows it drops.

FASTSIM_DEDUPE_TEXTS (default 100,000) sets the size. The other corpora are scaled with it.
"""

import os
import sys
import time

import numpy as np
import pytest

import fastsim
from benchmarks import corpora
from benchmarks.processes import cost_of_command, in_new_process
from benchmarks.scorers import wordllama_model

TEXTS = int(os.environ.get("FASTSIM_DEDUPE_TEXTS", 100_000))
pytestmark = pytest.mark.benchmark(timer=time.process_time)


def groups_of(texts, method="auto"):
    return fastsim.duplicate_groups(texts, method=method, workers=1)


def is_dropped(groups):
    return groups != np.arange(len(groups))


def semhash_drops(texts):
    from semhash import SemHash

    class Encoder:
        def encode(self, texts, **_):
            return wordllama_model().embed(list(texts), batch_size=1024)

    return len(SemHash.from_records(texts, model=Encoder()).self_deduplicate().filtered)


@pytest.mark.parametrize("who", ["fastsim", "SemHash"])
def test_sentences(benchmark, who):
    texts = corpora.sentences(TEXTS)
    benchmark.group = f"duplicates among {TEXTS:,} short sentences"
    if who == "SemHash":
        wordllama_model()
        benchmark.extra_info["drops"] = benchmark.pedantic(semhash_drops, (texts,), rounds=1)
        return
    found = is_dropped(benchmark.pedantic(groups_of, (texts,), rounds=1))
    start = time.process_time()
    exact = is_dropped(groups_of(texts, "exact"))
    benchmark.extra_info.update(
        drops=int(found.sum()),
        of_what_exact_drops=f"{found[exact].mean():.2%}",
        seconds_of_exact=round(time.process_time() - start, 1),
    )
    assert found[exact].mean() >= 0.98


def cost_of_dedupe(texts, path):
    path.write_text("\n".join(texts) + "\n", encoding="utf-8")
    cost = in_new_process(cost_of_command, "dedupe", path, "-o", f"{path}.kept.txt", "--workers=1")
    assert cost.status == 0
    return cost


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
@pytest.mark.benchmark(timer=time.perf_counter)
def test_ten_times_the_sentences(benchmark, tmp_path):
    small = cost_of_dedupe(corpora.sentences(TEXTS), tmp_path / "small.txt")
    benchmark.group = f"fastsim dedupe of {10 * TEXTS:,} sentences"
    arguments = corpora.sentences(10 * TEXTS), tmp_path / "large.txt"
    large = benchmark.pedantic(cost_of_dedupe, arguments, rounds=1)
    benchmark.extra_info.update(
        peak_mb=round(large.peak_mb),
        cpu_seconds=round(large.cpu_seconds),
        cpu_time_against_a_tenth=round(large.cpu_seconds / small.cpu_seconds, 1),
    )
    kept = (tmp_path / "large.txt.kept.txt").read_text("utf-8").splitlines()
    drops, misses = 10 * TEXTS - len(kept), len(kept) * share_with_an_earlier_match(kept)
    benchmark.extra_info.update(drops=drops, of_what_could_go=f"{drops / (drops + misses):.1%}")


def share_with_an_earlier_match(texts):
    """From a sample, since the exact method would take a quarter of an hour."""
    rows = np.random.default_rng(0).choice(len(texts), 3000)
    i, j, _ = fastsim.near_duplicates([texts[row] for row in rows], against=texts, method="exact")
    return len(set(i[j < rows[i]])) / len(rows)


@pytest.mark.parametrize("who", ["log lines", "prose"])
def test_log_lines(benchmark, who):
    texts = (corpora.sentences if who == "prose" else corpora.log_lines)(TEXTS)
    benchmark.group = f"duplicates among {TEXTS:,} lines"
    groups = benchmark.pedantic(groups_of, (texts,), rounds=1)
    benchmark.extra_info.update(is_peer=who == "prose", drops=int(is_dropped(groups).sum()))


@pytest.mark.parametrize("who", ["documents", "sentences"])
def test_documents(benchmark, who):
    benchmark.group = f"duplicates among {TEXTS // 10:,} documents, or {2 * TEXTS:,} sentences"
    if who == "sentences":
        benchmark.extra_info["is_peer"] = True
        benchmark.pedantic(groups_of, (corpora.sentences(2 * TEXTS),), rounds=1)
        return
    texts, originals = corpora.news(TEXTS // 10)
    groups, is_copy = benchmark.pedantic(groups_of, (texts,), rounds=1), is_dropped(originals)
    benchmark.extra_info.update(
        edited_copies_dropped=f"{is_dropped(groups)[is_copy].mean():.1%}",
        other_rows_dropped=int(is_dropped(groups)[~is_copy].sum()),
    )


def test_intents_of_merged_requests(benchmark):
    rows = [line.split("\t") for line in corpora.lines_of("text/banking77.tsv")]
    intents, texts = map(np.array, zip(*rows, strict=True))
    benchmark.group = "duplicates among the requests of BANKING77"
    groups = benchmark.pedantic(groups_of, (texts,), rounds=1)
    dropped = is_dropped(groups)
    benchmark.extra_info.update(
        drops=f"{dropped.mean():.1%}",
        of_those_for_another_intent=f"{(intents != intents[groups])[dropped].mean():.1%}",
    )
