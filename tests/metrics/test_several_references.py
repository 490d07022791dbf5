"""One reference or several, for a sentence and for a corpus, against sacreBLEU and NLTK."""

from functools import partial
from itertools import zip_longest

import numpy as np
import pytest
from nltk.translate.nist_score import sentence_nist
from sacrebleu.metrics import BLEU, CHRF, TER

from fastsim.metrics import bleu, chrf, corpus_bleu, corpus_chrf, corpus_ter, nist, ter
from recipes.sts_data import load_year
from tests.metrics.samples import awkward_rows, repetitive_rows

# A sentence's metric and its peer, then the corpus's.
METRICS = {
    "bleu": (bleu, BLEU(smooth_method="add-k", effective_order=True), corpus_bleu, BLEU()),
    "ter": (ter, TER(), corpus_ter, TER()),
    "chrf": (chrf, CHRF(), corpus_chrf, CHRF()),
    "chrf++": (
        partial(chrf, word_order=2, beta=3),
        CHRF(word_order=2, beta=3),
        partial(corpus_chrf, word_order=2, beta=3),
        CHRF(word_order=2, beta=3),
    ),
}
each_metric = pytest.mark.parametrize("name", METRICS)


def assert_equals_sacrebleu(name, rows, corpus_size):
    metric, peer, corpus_metric, corpus_peer = METRICS[name]
    expected = [peer.sentence_score(*row).score / 100 for row in rows]
    np.testing.assert_allclose(metric(*zip(*rows, strict=True)), expected, rtol=0, atol=1e-9)
    for start in range(0, len(rows), corpus_size):
        hypotheses, references = zip(*rows[start : start + corpus_size], strict=True)
        whole = corpus_peer.corpus_score(hypotheses, list(zip_longest(*references))).score / 100
        assert corpus_metric(hypotheses, references) == pytest.approx(whole, abs=1e-9)


@each_metric
def test_real_sentences(name, data_dir):
    pairs = [pair for subset in load_year(2016) for pair in subset.pairs[:30]]
    rows = [(a, [b, *pairs[i - 1]][: i % 3 + 1]) for i, (a, b) in enumerate(pairs)]
    assert_equals_sacrebleu(name, rows, 50)


@each_metric
def test_awkward_text_in_corpora_so_small_that_orders_are_empty(name):
    assert_equals_sacrebleu(name, awkward_rows(200), 2)


@each_metric
def test_repetitive_text(name):
    sizes = [3, 8] if name == "ter" else [3, 8, 20, 100]
    assert_equals_sacrebleu(name, repetitive_rows(80, sizes), 4)


@pytest.mark.parametrize("order", [1, 3, 5])
def test_nist_equals_nltk(order):
    rows = repetitive_rows(60, [10, 20, 100])
    expected = [sentence_nist([r.split() for r in rs], h.split(), order) for h, rs in rows]
    np.testing.assert_allclose(nist(*zip(*rows, strict=True), order=order), expected, atol=1e-9)


@pytest.mark.parametrize("metric", [corpus_bleu, corpus_chrf, corpus_ter])
def test_a_missing_hypothesis_counts_against_a_corpus(metric):
    texts = ["The ferry left at dawn.", "She does not own a car."]
    assert metric([texts[0], None], texts) == metric([texts[0], ""], texts) != metric(texts, texts)
    with pytest.raises(ValueError, match="position 1 has no reference"):
        metric(texts, [texts[0], None])
    with pytest.raises(ValueError, match="at least one hypothesis"):
        metric([], [])
    with pytest.raises(ValueError, match="equally long"):
        metric(texts[0], texts)


@pytest.mark.parametrize("options", [{"word_order": 7}, {"beta": -1}, {"beta": float("nan")}])
def test_chrf_names_a_bad_option(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        chrf("a", "a", **options)
