"""The translation metrics beside their peers, from strings to scores, on one thread."""

from functools import partial

import pytest
from nltk.translate.nist_score import sentence_nist
from rouge_score.rouge_scorer import RougeScorer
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
    "chrf": lambda *sides: with_sacrebleu(CHRF(), *sides),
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


def with_sacrebleu_corpus(metric, options, outputs, references):
    return metric(**options).corpus_score(outputs, list(zip(*references, strict=True)))


def with_rouge_score(variant, stem, outputs, references):
    return list(map(RougeScorer([variant], stem).score_multi, references, outputs))


# Each of ours, and its reference tool.
WITH_REFERENCES = {
    "corpus BLEU": (metrics.corpus_bleu, partial(with_sacrebleu_corpus, BLEU, {})),
    "corpus chrF": (metrics.corpus_chrf, partial(with_sacrebleu_corpus, CHRF, {})),
    "corpus chrF++": (
        partial(metrics.corpus_chrf, word_order=2),
        partial(with_sacrebleu_corpus, CHRF, {"word_order": 2}),
    ),
    "corpus TER": (metrics.corpus_ter, partial(with_sacrebleu_corpus, TER, {})),
    **{
        variant + ", stemmed" * stem: (
            partial(metrics.rouge, variant=variant, stem=stem),
            partial(with_rouge_score, variant, stem),
        )
        for variant in ("rouge1", "rouge2", "rougeL", "rougeLsum")
        for stem in ((False, True) if variant == "rougeL" else (False,))
    },
}


@pytest.mark.parametrize("who", ["fastsim", "peer"])
@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("name", WITH_REFERENCES)
def test_references(benchmark, name, count, who):
    """The first reference is the output's own partner, and the others are other sentences."""
    left, right = real_pairs(3 * PAIRS)
    references = [right[at::PAIRS][:count] for at in range(PAIRS)]
    benchmark.group = f"{name}, {PAIRS:,} outputs, references for each: {count}"
    ours, peer = WITH_REFERENCES[name]
    if who == "fastsim":
        benchmark(ours, left[:PAIRS], references, workers=1)
    else:
        benchmark.extra_info["name"] = "rouge-score" if "rouge" in name else "sacreBLEU"
        benchmark.pedantic(peer, (left[:PAIRS], references), rounds=2)


@pytest.mark.parametrize("group", ["mt", "meteor", "beer"])
def test_feature_group(benchmark, pairs, group):
    benchmark.group = f"feature groups, {PAIRS} pairs"
    benchmark(Pipeline([group]).features, *pairs, workers=1)


@pytest.mark.parametrize("name", ["bleu", "chrf", "rouge", "ter", "nist", "meteor", "beer"])
def test_longest_texts(benchmark, pairs, name):
    benchmark.group = "one pair of 3,000 words a side"
    left, right = (" ".join(" ".join(side).split()[:3000]) for side in pairs)
    benchmark(getattr(metrics, name), left, right)
