"""Macro's four word-resource groups beside WordLlama: strings to values, on one thread."""

import functools
from pathlib import Path

import numpy as np
import pytest
import wordllama

from benchmarks.real_sentences import real_pairs
from fastsim._engine.pipeline import Pipeline

pytestmark = pytest.mark.benchmark(group="macro groups", max_time=0.5, min_rounds=3)
pairs = functools.cache(lambda: real_pairs(4000))


@pytest.mark.parametrize(
    "groups", ["dense", "count", "paraphrase", "topics", "dense+count+paraphrase+topics"]
)
def test_groups(benchmark, groups):
    benchmark(Pipeline(groups.split("+")).features, *pairs(), workers=1)


def test_wordllama(benchmark):
    model = wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )
    left, right = zip(*sorted(zip(*pairs(), strict=True), key=lambda p: len(p[0])), strict=True)

    def cosines():
        vectors = [model.embed(list(side), norm=True) for side in (left, right)]
        return np.einsum("ij,ij->i", *vectors)

    benchmark(cosines)
