"""`default` on other languages, beside itself on English and a transformer, by CPU time.

Each round reads sentences that no earlier round read.
"""

import itertools
import random
import time
from functools import cache

import pytest

import fastsim
from fastsim._engine.texts import as_batch
from recipes.paths import data_lines

EUROPEAN = "bg cs da de el es fi fr hu it nb nl pl pt ro ru sv uk".split()
KINDS = {"European": EUROPEAN, "Chinese, Japanese, Korean, Thai": ["zh", "ja", "ko", "th"]}
PAIRS, TRANSFORMER_PAIRS, ROUNDS = 8000, 40, 3
by_cpu_time = pytest.mark.benchmark(timer=time.process_time)


@cache
def sentences(kind, column):
    """Three everyday sentences to one of news."""
    rng, pairs = random.Random(0), []
    for language in KINDS[kind]:
        for corpus, most in (("tatoeba", 4000), ("ntrex", 1300)):
            lines = data_lines(f"parallel/{corpus}/{language}.tsv.gz")
            texts = [line.split("\t")[column] for line in rng.sample(lines, min(most, len(lines)))]
            pairs += zip(texts[::2], texts[1::2], strict=False)
    rng.shuffle(pairs)
    return pairs


def scorer(who):
    if who == "MiniLM":
        from recipes.multilingual.teacher import embed

        return lambda left, right: embed([*left, *right], quantized=True)
    return lambda left, right: fastsim.score(left, right, workers=1)


@by_cpu_time
@pytest.mark.parametrize("who", ["default", "default, in English", "MiniLM"])
@pytest.mark.parametrize("kind", KINDS)
def test_rate(benchmark, kind, who):
    pairs = sentences(kind, 0 if who == "default, in English" else 1)
    count = min(TRANSFORMER_PAIRS if who == "MiniLM" else PAIRS, len(pairs) // (ROUNDS + 1))
    benchmark.group = f"languages: {kind}"
    benchmark.extra_info.update(pairs=count, is_peer=who != "default")
    starts, score = itertools.cycle(range(0, len(pairs) - count + 1, count)), scorer(who)

    def fresh():
        start = next(starts)
        return tuple(map(list, zip(*pairs[start : start + count], strict=True))), {}

    score(*fresh()[0])
    benchmark.pedantic(score, setup=fresh, rounds=ROUNDS)


@by_cpu_time
@pytest.mark.parametrize("who", ["scoring", "the check of the language"])
def test_language_check(benchmark, who):
    benchmark.group = "languages: 1,000 English pairs"
    benchmark.extra_info["is_peer"] = who == "scoring"
    model = fastsim.load("default")
    left, right = map(list, zip(*sentences("European", 0)[:1000], strict=True))
    if who == "scoring":
        benchmark.pedantic(model.score, (left, right), {"workers": 1}, rounds=ROUNDS)
    else:
        batches = as_batch(left), as_batch(right)
        benchmark.pedantic(model._watch.batches, batches, rounds=ROUNDS, iterations=100)
