"""The translation metrics beside their peers, from strings to scores, on one thread."""

import pytest
from nltk.translate.nist_score import sentence_nist
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from benchmarks.real_sentences import real_pairs
from fastsim import metrics
from fastsim._engine.pipeline import Pipeline

pytestmark = pytest.mark.benchmark(max_time=0.4, min_rounds=3)
PAIRS = 1000


@pytest.fixture(scope="module")
def pairs():
    return real_pairs(PAIRS)


def with_sacrebleu(metric, left, right):
    return [metric.sentence_score(a, [b]).score for a, b in zip(left, right, strict=True)]


def with_nltk(left, right):
    tokenize = Tokenizer13a()
    words = [(tokenize(a).split(), tokenize(b).split()) for a, b in zip(left, right, strict=True)]
    return [sentence_nist([b], a, min(5, len(a))) for a, b in words]


# Each round makes a new peer, since sacreBLEU remembers the sentences that it has tokenised.
# No Python library has BEER: chrF is the nearest in kind.
PEERS = {
    "bleu": lambda *sides: with_sacrebleu(
        BLEU(smooth_method="add-k", effective_order=True), *sides
    ),
    "ter": lambda *sides: with_sacrebleu(TER(), *sides),
    "nist": with_nltk,
    "beer": lambda *sides: with_sacrebleu(CHRF(), *sides),
}


@pytest.mark.parametrize("who", ["fastsim", "peer"])
@pytest.mark.parametrize("name", PEERS)
def test_metric(benchmark, pairs, name, who):
    benchmark.group = f"{name.upper()}, {PAIRS:,} pairs"
    if who == "fastsim":
        benchmark(getattr(metrics, name), *pairs, workers=1)
    else:
        benchmark.extra_info["name"] = {"nist": "NLTK", "beer": "chrF"}.get(name, "sacreBLEU")
        benchmark(PEERS[name], *pairs)


@pytest.mark.parametrize("group", ["mt", "meteor", "beer"])
def test_feature_group(benchmark, pairs, group):
    benchmark.group = f"feature groups, {PAIRS} pairs"
    benchmark(Pipeline([group]).features, *pairs, workers=1)


@pytest.mark.parametrize("name", ["bleu", "ter", "nist", "meteor", "beer"])
def test_longest_texts(benchmark, pairs, name):
    benchmark.group = "one pair of 3,000 words a side"
    left, right = (" ".join(" ".join(side).split()[:3000]) for side in pairs)
    benchmark(getattr(metrics, name), left, right)
