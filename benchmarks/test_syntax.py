"""The three syntactic feature groups beside WordLlama, from strings, on one thread."""

from pathlib import Path

import pytest

from benchmarks.real_sentences import real_pairs
from fastsim._engine.pipeline import Pipeline

pytestmark = pytest.mark.benchmark(group="syntax, 4,000 pairs", max_time=0.5, min_rounds=3)


@pytest.fixture(scope="module")
def pairs():
    return real_pairs(4000)


@pytest.mark.parametrize("groups", ["shallow", "entities", "reval", "shallow+entities+reval"])
def test_fastsim(benchmark, pairs, groups):
    benchmark(Pipeline(groups.split("+")).features, *pairs, workers=1)


def test_wordllama(benchmark, pairs):
    wordllama = pytest.importorskip("wordllama")
    model = wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )
    texts = pairs[0] + pairs[1]
    benchmark(lambda: model.embed(sorted(texts, key=len), norm=True))
