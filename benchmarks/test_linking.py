"""Linking made-up tables on one thread: F1 and speed beside TF-IDF, and the cost of large ones.

FASTSIM_LINK_ROWS (default 100,000) sets the size of those.
"""

import os
import time
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsim
from benchmarks.processes import cost_of_command, in_new_process
from recipes.linking.cases import cases
from recipes.linking.tables import Case, f1, make_tables

ROWS = int(os.environ.get("FASTSIM_LINK_ROWS", 100_000))
pytestmark = pytest.mark.benchmark(timer=time.process_time)


def mutual_best_by_tf_idf(left, right):
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [list(map(" ".join, zip(*table.values(), strict=True))) for table in (left, right)]
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), sublinear_tf=True)
    vectors = vectorizer.fit_transform(texts[0] + texts[1])
    cosines = (vectors[: len(texts[0])] @ vectors[len(texts[0]) :].T).toarray()
    best = cosines.argmax(axis=1)
    i = np.flatnonzero(cosines.argmax(axis=0)[best] == np.arange(len(best)))
    return i, best[i]


def pairs(i, j):
    return set(zip(i.tolist(), j.tolist(), strict=True))


@pytest.mark.parametrize("who", ["fastsim", "TF-IDF"])
def test_made_up_tables(benchmark, who):
    """With another seed than the starting weights were fitted on."""
    made = [(shape, make_tables(case)) for shape, case in cases(seed=1)]

    def link(left, right):
        if who == "fastsim":
            return fastsim.link(left, right, workers=1)[:2]
        return mutual_best_by_tf_idf(left, right)

    benchmark.group = f"linking {len(made)} pairs of small tables; F1, or links where none is true"
    found = benchmark.pedantic(lambda: [link(*tables[:2]) for _, tables in made], rounds=1)
    figures = defaultdict(list)
    for (shape, tables), links in zip(made, found, strict=True):
        true = tables.links()
        figures[shape].append(f1(pairs(*links), true) if true else len(links[0]))
    benchmark.extra_info.update({name: round(float(np.mean(v)), 3) for name, v in figures.items()})
    benchmark.extra_info["is_peer"] = who != "fastsim"


def test_large_tables(benchmark, tmp_path):
    tables = make_tables(Case("people", ROWS, seed=1))
    left, right, out = (tmp_path / f"{name}.parquet" for name in ("left", "right", "links"))
    pq.write_table(pa.table(tables.left), left)
    pq.write_table(pa.table(tables.right), right)
    benchmark.group = f"fastsim link, {ROWS:,} people with {ROWS:,}"
    command = cost_of_command, "link", left, right, "-o", out, "--workers", 1, "-q"
    cost = benchmark.pedantic(in_new_process, command, rounds=1)
    assert cost.status == 0
    links = pq.read_table(out)
    found = pairs(*(links[name].to_numpy() - 1 for name in ("left_row", "right_row")))
    benchmark.extra_info.update(
        CPU_seconds=round(cost.cpu_seconds, 1),
        peak_MB=round(cost.peak_mb),
        F1=round(f1(found, tables.links()), 3),
    )
