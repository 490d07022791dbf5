"""`retrieve` beside bm25s: nDCG@10, and queries a second from strings to rows, on one thread."""

import functools
import random

import bm25s
import numpy as np
import pytest
import Stemmer

import fastsim
from benchmarks.rates import seconds_of
from recipes.paths import data_lines

K, ROUNDS = 10, 3


def cisi():
    rows = [line.split("\t") for line in data_lines("retrieval/cisi-queries.tsv")]
    relevant = [set(map(int, wanted.split(","))) for wanted, _ in rows]
    return [query for _, query in rows], data_lines("retrieval/cisi-documents.txt.gz"), relevant


def squad():
    """The part that played no role in choosing the weights, among 25,000 sentences."""
    pairs = [
        line.split("\t") for line in data_lines("training/pairs/squad-sentences.tsv.gz")[9000:]
    ]
    texts = dict.fromkeys(sentence for _, sentence in pairs)
    texts |= dict.fromkeys(data_lines("text/wikipedia.txt.gz"))
    rows = {text: row for row, text in enumerate(list(texts)[:25_000])}
    asked = random.Random(0).sample(pairs, 1000)
    return [query for query, _ in asked], list(rows), [{rows[answer]} for _, answer in asked]


def ours(texts):
    index = fastsim.Index(texts, model="fast")
    return lambda queries: fastsim.retrieve(queries, index, K, workers=1)[0]


def peer(texts):
    how = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    tokenize, index = functools.partial(bm25s.tokenize, **how), bm25s.BM25()
    index.index(tokenize(texts), show_progress=False)
    return lambda queries: index.retrieve(tokenize(queries), k=K, show_progress=False)[0]


def ndcg(found, relevant):
    gains = 1 / np.log2(np.arange(2, K + 2))
    pairs = zip(found, relevant, strict=True)
    return np.mean(
        [gains[np.isin(rows, list(own))].sum() / gains[: len(own)].sum() for rows, own in pairs]
    )


@pytest.mark.parametrize("collection", [cisi, squad])
def test_against_bm25s(benchmark, collection):
    queries, texts, relevant = collection()
    rivals = {"fastsim": ours(texts), "bm25s": peer(texts)}
    quality = {name: ndcg(search(queries), relevant) for name, search in rivals.items()}
    rounds = [[seconds_of(search, queries) for search in rivals.values()] for _ in range(ROUNDS)]
    own, plain = np.min(rounds, axis=0)
    benchmark.group = "retrieve"
    benchmark.pedantic(rivals["fastsim"], (queries,), rounds=1)
    benchmark.extra_info.update(
        name=collection.__name__,
        nDCG=f"{quality['fastsim']:.3f}, and {quality['bm25s']:.3f} for bm25s",
        queries_a_cpu_second=f"{len(queries) / own:,.0f}",
        speed=f"{plain / own:.2f}x bm25s",
    )
    assert quality["fastsim"] > quality["bm25s"] and plain / own >= 0.5
