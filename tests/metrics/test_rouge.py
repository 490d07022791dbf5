"""rouge-score is the twin."""

import itertools

import numpy as np
import pytest
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from fastsim.metrics import rouge
from recipes.sts_data import load_year
from tests.metrics.samples import awkward_rows, repetitive_rows

VARIANTS = ["rouge1", "rouge2", "rougeL", "rougeLsum"]


def assert_equals_rouge_score(rows, stem=False):
    scorer = RougeScorer(VARIANTS, use_stemmer=stem)
    expected = [scorer.score_multi(references, hypothesis) for hypothesis, references in rows]
    for variant in VARIANTS:
        for at, measure in enumerate(["precision", "recall", "f"]):
            found = rouge(*zip(*rows, strict=True), variant, measure=measure, stem=stem)
            np.testing.assert_allclose(found, [row[variant][at] for row in expected], atol=1e-12)


@pytest.mark.parametrize("stem", [False, True])
def test_real_text_in_lines(stem, data_dir):
    pairs = [pair for subset in load_year(2016) for pair in subset.pairs[:15]]
    rows = [(a, [b]) for a, b in pairs]
    for start in range(0, len(pairs), 5):
        left, right = zip(*pairs[start : start + 5], strict=True)
        rows.append(("\n".join(left), ["\n".join(right[::-1]), " ".join(right[:3])]))
    assert_equals_rouge_score(rows, stem)


def test_awkward_text_and_words_across_blocks():
    long_words = [("x" * n + " y z", ["z " + "x" * n]) for n in (62, 63, 64, 65, 128, 200)]
    assert_equals_rouge_score(awkward_rows(300) + long_words)


def test_repetitive_text_longer_than_a_strip():
    rows = repetitive_rows(24, [3, 20, 70, 140])
    one_long_line = [(h, [r.replace("\n", " ") for r in rs]) for h, rs in rows[:10]]
    assert_equals_rouge_score(rows + one_long_line)


def test_two_words_match_exactly_when_nltk_stems_them_alike():
    roots = "hop hopp fil fall sky cr d tr agre rel gener form geo sens contro ow say ya"
    endings = """s ies sses ed eed ied ing y e ll ational tional enci izer bli alli ally entli eli
        ization ator alism iveness fulli logi logy icate ative ical ful ness al ance ement sion"""
    parts = itertools.product(roots.split(), ["", *endings.split()], ["", "s", "ed", "ly"])
    words = sorted({"".join(word) for word in parts} | {"dying", "die", "innings", "inning"})
    stemmer = PorterStemmer()
    stems = {word: stemmer.stem(word) if len(word) > 3 else word for word in words}
    words.sort(key=stems.get)
    expected = [stems[a] == stems[b] for a, b in itertools.pairwise(words)]
    assert rouge(words[:-1], words[1:], 1, stem=True).tolist() == expected


def test_variants_go_by_several_names():
    texts = "we fed the goats today", "today we fed goats"
    assert [rouge(*texts, name) for name in (2, "2", "rouge2", "ROUGE-2")] == pytest.approx(
        [2 / 7] * 4
    )
    assert rouge(*texts) == rouge(*texts, variant="rougeL")
    with pytest.raises(ValueError, match="variant must be"):
        rouge(*texts, "W")
    with pytest.raises(ValueError, match="measure must be"):
        rouge(*texts, measure="mean")
