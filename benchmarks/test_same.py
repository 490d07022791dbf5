"""The rate of `same` beside `score`, and how its time grows with length."""

import pytest

import fastsim
from benchmarks.rates import seconds_of
from benchmarks.scorers import pairs_a_round
from benchmarks.workload import REAL_PAIRS, fresh_pairs
from recipes.paths import data_lines


@pytest.mark.parametrize("measure", [fastsim.score, fastsim.same], ids=["score", "same"])
def test_sentences(benchmark, measure):
    benchmark.group = "same beside score"
    benchmark.extra_info["pairs"] = REAL_PAIRS
    pairs = fresh_pairs(REAL_PAIRS)
    benchmark.pedantic(measure, pairs, {"workers": 1}, rounds=5, warmup_rounds=1)


@pytest.mark.parametrize("measure", [fastsim.score, fastsim.same], ids=["score", "same"])
def test_the_cascade(benchmark, measure):
    benchmark.group = "accurate"
    benchmark.extra_info["pairs"] = count = pairs_a_round("accurate")
    options = {"model": fastsim.load("accurate"), "workers": 1}
    benchmark.pedantic(measure, fresh_pairs(count), options, rounds=3)


def test_time_is_linear_in_length():
    prose = " ".join(data_lines("text/medical.txt.gz"))

    def seconds(characters):
        text = prose[:characters]
        pair = text, text.replace(" the ", " teh ").replace(". ", ".\n")
        return min(seconds_of(fastsim.same, *pair) for _ in range(3))

    assert seconds(800_000) < 16 * seconds(100_000)
