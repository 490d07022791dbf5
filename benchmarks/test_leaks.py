"""What `find_leaks` finds and flags, on the half of each source that its network never saw."""

import random

import numpy as np
import pytest

import fastsim
from benchmarks.rates import seconds_of
from recipes.leaks.edits import among, renumbered
from recipes.leaks.sources import families
from recipes.paths import data_lines

KINDS = "short questions,written questions,written tasks,database questions,multiple choice"
TARGETS = {"copied": 1, "renumbered": 0.97, "reworded": 0.85}
MOST_FLAGGED = 0.005


def planted(items, rng):
    """For each kind, pairs of an item's position and its leak."""
    numbered = [(at, renumbered(item[0], rng)) for at, item in enumerate(items)]
    return {
        "copied": [(at, item[0]) for at, item in enumerate(items)],
        "renumbered": [(at, text) for at, text in numbered if text != items[at][0]],
        "reworded": [(at, item[1]) for at, item in enumerate(items) if len(item) > 1],
    }


def measure(source, size, words, test_sets=1):
    """Leaks stand among `words` words of other items. Clean rows are other items, one a row."""
    rng, found, flagged = random.Random(0), {kind: [] for kind in TARGETS}, []
    every = sorted(families(source, held_out=True), key=lambda family: len(family) == 1)
    size = min(size, len(every) // 2)
    for start in range(0, size * test_sets, size):
        items, others = every[start : start + size], every[:start] + every[start + size :]
        test, clean = [item[0] for item in items], [item[0] for item in others]
        for kind, leaks in planted(items, rng).items():
            i, j, _ = fastsim.find_leaks(
                test, [among(text, clean, words, rng) for _, text in leaks]
            )
            pairs = set(zip(i, j, strict=True))
            found[kind] += [(at, row) in pairs for row, (at, _) in enumerate(leaks)]
        flagged.append(len(set(fastsim.find_leaks(test, clean)[1])) / len(clean))
    return {kind: hits for kind, hits in found.items() if hits}, np.mean(flagged)


def report(benchmark, *arguments):
    found, flagged = benchmark.pedantic(measure, arguments, rounds=1)
    shares = {kind: f"{np.mean(hits):.1%} of {len(hits)}" for kind, hits in found.items()}
    benchmark.extra_info.update(shares, clean_rows_flagged=f"{flagged:.2%}")
    return found, flagged


@pytest.mark.parametrize("words", [0, 200])
@pytest.mark.parametrize(("size", "test_sets"), [(1300, 1), (5, 12)])
def test_word_problems(benchmark, size, test_sets, words):
    benchmark.group = "find_leaks, GSM8K"
    benchmark.extra_info["name"] = f"{size} items, among {words} words"
    found, flagged = report(benchmark, "word problems", size, words, test_sets)
    assert all(np.mean(found[kind]) >= TARGETS[kind] for kind in ("copied", "renumbered"))
    assert flagged <= MOST_FLAGGED
    if (share := np.mean(found["reworded"])) < TARGETS["reworded"]:
        pytest.xfail(f"{share:.0%} of the rewordings are found, which is under the target")


@pytest.mark.parametrize("source", KINDS.split(","))
def test_other_kinds_of_item(benchmark, source):
    """Some of these sources hold true rewordings of their own, which count as flagged."""
    benchmark.group = "find_leaks, other kinds"
    benchmark.extra_info["name"] = source
    found, _ = report(benchmark, source, 500, 0)
    assert all(found["copied"])


@pytest.mark.parametrize("train", ["medical", "gsm8k"])
def test_speed(benchmark, train):
    test, rows = data_lines("text/gsm8k.txt.gz")[:1300], data_lines(f"text/{train}.txt.gz")[1300:]
    benchmark.group = "find_leaks, 1,300 problems"
    benchmark.pedantic(fastsim.find_leaks, (test, rows), {"workers": 1}, rounds=1)
    seconds = seconds_of(fastsim.find_leaks, test, rows, workers=1)
    megabytes = sum(len(row.encode()) for row in rows) / 1e6
    benchmark.extra_info.update(name=train, mb_a_cpu_second=round(megabytes / seconds, 1))
