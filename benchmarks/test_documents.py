"""Whole documents: the rate beside WordLlama, and how time and memory grow with length."""

import gzip
import json
import random
import time
from functools import partial

import pytest

import fastsim
from benchmarks.rates import seconds_of
from benchmarks.scorers import scorer
from recipes.paths import data_file, data_lines

MOST_CHARACTERS = 1_000_000


@pytest.fixture(scope="module")
def articles():
    """Each article at three reading levels."""
    lines = gzip.decompress(data_file("documents/onestop.jsonl.gz").read_bytes()).splitlines()
    levels = "advanced", "intermediate", "elementary"
    return [[row[level] for level in levels] for row in map(json.loads, lines)]


@pytest.mark.benchmark(timer=time.process_time)
@pytest.mark.parametrize("who", ["default", "fast", "WordLlama"])
@pytest.mark.parametrize("kind", ["two levels of an article", "two articles"])
def test_news(benchmark, articles, kind, who):
    shift = kind == "two articles"
    left = [levels[at % 3] for at, levels in enumerate(articles)]
    right = [articles[at - shift][(at + 1) % 3] for at in range(len(articles))]
    benchmark.group = f"news, {kind}"
    benchmark.extra_info["pairs"] = len(left)
    # WordLlama pads each batch, so it is quickest on one document at a time.
    score = partial(scorer(who), batch_size=1) if who == "WordLlama" else scorer(who)
    benchmark.pedantic(score, (left, right), rounds=5, warmup_rounds=1)


def repeated(text):
    return (text * (MOST_CHARACTERS // len(text) + 1))[:MOST_CHARACTERS]


def long_text(kind):
    rng = random.Random(0)
    if kind == "log lines":
        lines = (f"INFO request {rng.randrange(10**6)} took {n % 90} ms" for n in range(40_000))
        return "\n".join(lines)
    if kind in ("prose", "no punctuation"):
        prose = " ".join(data_lines("text/medical.txt.gz")[:2000])
        return prose if kind == "prose" else prose.translate(dict.fromkeys(map(ord, ".,;:?!")))
    return repeated({"one sentence": "The cat sat on the mat. ", "one word": "the "}[kind])


def edited(text):
    """Without every eleventh word, so that few passages are equal."""
    return " ".join(word for at, word in enumerate(text.split()) if at % 11)


@pytest.mark.parametrize("measure", ["score", "coverage"])
@pytest.mark.parametrize(
    "kind", ["prose", "no punctuation", "log lines", "one sentence", "one word"]
)
def test_ten_times_the_length(benchmark, kind, measure):
    text, function = long_text(kind), getattr(fastsim, measure)
    pairs = [(edited(text[:size]), text[:size]) for size in (10_000, 100_000, MOST_CHARACTERS)]
    benchmark.group = f"{measure} of a million characters"
    benchmark.pedantic(function, pairs[-1], rounds=1)
    # Each size does the same work in all, so that a drift in speed hits them alike.
    seconds = [
        min(seconds_of(function, [a] * count, [b] * count, workers=1) for _ in range(2)) / count
        for (a, b), count in zip(pairs, (100, 10, 1), strict=True)
    ]
    benchmark.extra_info.update(
        name=kind,
        cpu_seconds=round(seconds[2], 3),
        against_a_tenth=round(seconds[2] / seconds[1], 1),
        a_tenth_against_a_hundredth=round(seconds[1] / seconds[0], 1),
    )


@pytest.mark.parametrize("words", [100, 1000, 10_000])
@pytest.mark.parametrize("order", ["in order", "reversed", "unrelated"])
def test_ten_times_the_words(benchmark, articles, order, words):
    news = " ".join(levels[0] for levels in articles).split()
    medical = " ".join(data_lines("text/medical.txt.gz")).split()

    def other(start, size):
        if order == "unrelated":
            return " ".join(medical[start : start + size])
        parts = edited(" ".join(news[start : start + size])).split(". ")
        return ". ".join(parts[::-1] if order == "reversed" else parts)

    def seconds_a_pair(size):
        starts = range(0, 100_000, size)
        left = [" ".join(news[start : start + size]) for start in starts]
        right = [other(start, size) for start in starts]
        return min(seconds_of(fastsim.score, left, right, workers=1) for _ in range(3)) / len(left)

    benchmark.group = "time for ten times the words"
    ratio = benchmark.pedantic(lambda: seconds_a_pair(10 * words) / seconds_a_pair(words), rounds=1)
    benchmark.extra_info.update(name=f"{order}, from {words:,}", ratio=round(ratio, 1))
