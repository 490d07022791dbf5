"""sacreBLEU and NLTK are the twins of these three."""

import random

import numpy as np
import pytest
from nltk.translate.nist_score import sentence_nist
from sacrebleu.metrics import BLEU, TER

from fastsim.metrics import bleu, nist, ter
from recipes.sts_data import load_year
from tests.metrics.samples import AWKWARD

PEERS = {bleu: BLEU(smooth_method="add-k", effective_order=True), ter: TER()}


def assert_equals_sacrebleu(metric, pairs):
    expected = [PEERS[metric].sentence_score(h, [r]).score / 100 for h, r in pairs]
    np.testing.assert_allclose(metric(*zip(*pairs, strict=True)), expected, rtol=0, atol=1e-9)


def random_words(rng, size, kinds):
    return [f"w{rng.randrange(kinds)}" for _ in range(size)]


def edited(rng, words, edits):
    words = list(words)
    for _ in range(edits):
        start = rng.randrange(len(words) + 1)
        end = start + rng.randint(1, 4)
        phrase, words[start:end] = words[start:end], []
        at = rng.randrange(len(words) + 1)
        words[at:at] = rng.choice([phrase, phrase, ["new"]])
    return words


@pytest.mark.parametrize("metric", PEERS)
def test_equals_sacrebleu_on_all_sts_test_pairs(metric, data_dir):
    subsets = load_year(2015) + load_year(2016)
    assert_equals_sacrebleu(metric, [pair for subset in subsets for pair in subset.pairs])


@pytest.mark.parametrize("metric", PEERS)
def test_splits_awkward_text_as_sacrebleu_does(metric):
    rng = random.Random(0)
    texts = ["".join(rng.choices(AWKWARD, k=rng.choice([3, 12, 70]))) for _ in range(1500)]
    texts += ["ΟΔΟΣ ΣΟΦΟΣ. Σ", "x" * 63 + "1.5", "x" * 62 + "1...5", "end-\n"]
    # Against sacreBLEU's own tokens, any difference in splitting changes the score.
    assert_equals_sacrebleu(metric, [(text, PEERS[metric].tokenizer(text)) for text in texts])


@pytest.mark.parametrize("metric", PEERS)
def test_equals_sacrebleu_on_edited_and_repetitive_text(metric):
    rng, pairs = random.Random(1), []
    for size, kinds, count in [(6, 3, 200), (14, 6, 80), (30, 40, 12), (64, 300, 3), (80, 300, 3)]:
        for _ in range(count):
            words = random_words(rng, size, kinds)
            pairs.append((" ".join(edited(rng, words, rng.randint(1, 4))), " ".join(words)))
    assert_equals_sacrebleu(metric, pairs)


def test_ter_keeps_to_the_same_band_when_lengths_differ_widely():
    rng, pairs = random.Random(2), []
    for size in [26, 33, 40, 55, 64, 65, 130]:
        words = random_words(rng, size, 500)
        for part in (words[:1], words[:2], words[-3:], words[:12], words[-12:], words[25:]):
            pairs += [(" ".join(part), " ".join(words)), (" ".join(words), " ".join(part))]
    assert_equals_sacrebleu(ter, pairs)


def test_ter_gives_up_after_as_many_shifts_as_sacrebleu():
    rng = random.Random(3)
    texts = [" ".join(random_words(rng, 28, 2)) for _ in range(8)]
    assert_equals_sacrebleu(ter, list(zip(texts[:4], texts[4:], strict=True)))


def test_ter_counts_a_moved_phrase_as_one_edit():
    assert ter("this morning we fed the goats", "we fed the goats this morning") == 1 / 6


@pytest.mark.parametrize("order", range(1, 6))
def test_nist_equals_nltk(order):
    rng = random.Random(order)
    for kinds in [2, 4, 20] * 20:
        hypothesis, reference = (random_words(rng, rng.randint(5, 90), kinds) for _ in range(2))
        texts = " ".join(hypothesis), " ".join(reference)
        expected = sentence_nist([reference], hypothesis, order)
        assert nist(*texts, order=order) == pytest.approx(expected, abs=1e-9)
        lower_orders = sentence_nist([reference], hypothesis, order - 1) if order > 1 else 0
        alone = nist(*texts, order=order, cumulative=False)
        assert alone == pytest.approx(expected - lower_orders, abs=1e-9)


def test_nist_skips_the_orders_where_nltk_divides_by_zero():
    expected = sentence_nist([["red", "kite", "red", "sky"]], ["red", "kite"], 2)
    assert nist("red kite", "red kite red sky") == pytest.approx(expected)


@pytest.mark.parametrize("order", [0, 6, True])
def test_nist_refuses_other_orders(order):
    with pytest.raises(ValueError, match="order must be from 1 to 5"):
        nist("a", "a", order=order)
