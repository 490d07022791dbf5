import csv
import random
import re

import numpy as np
import pytest

from fastsim._engine.pipeline import Pipeline
from tests.reference.ngram_features import ngram_features

PLAIN = re.compile(r"[A-Za-z]+(?:,? [A-Za-z]+)*[.?!]?")
PIECES = [
    *["the", "The", "cats", "catsup", "Cat's", "don’t", "2,000.5", "e-mail", ",", ".", "—", "«"],
    *["Москва", "москвич", "東京", "。", "😀", "naïve", "nai\u0308f", "𝒜𝒜𝒜𝒜𝒜", "a" * 63, " "],
]


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(["ngram"])


def test_equals_its_twin(pipeline, simd):
    rng = random.Random(1)
    left = [" ".join(["a", *rng.choices(PIECES, k=rng.randrange(14))]) for _ in range(200)]
    right = [text[rng.randrange(30) :] + rng.choice(PIECES[:-1]) for text in left]
    for a, b, row in zip(left, right, pipeline.features(left, right), strict=True):
        assert dict(zip(pipeline.columns, row, strict=True)) == pytest.approx(ngram_features(a, b))


def test_equals_the_authors_values_on_plain_pairs(pipeline, data_dir):
    with open(data_dir / "saarsheff" / "features-2016.tsv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert pipeline.columns == [name for name in rows[0] if name.startswith("NGRAM-")]
    rows = [row for row in rows if PLAIN.fullmatch(row["Sent1"]) and PLAIN.fullmatch(row["Sent2"])]
    ours = pipeline.features([row["Sent1"] for row in rows], [row["Sent2"] for row in rows])
    theirs = [[float(row[name]) for name in pipeline.columns] for row in rows]
    assert len(rows) == 4453
    assert (np.abs(ours - theirs) <= 1e-6).mean(axis=0).min() >= 0.985


def test_spaces_quotes_and_composition_change_nothing(pipeline):
    rows = pipeline.features(["It's a café.", "  It’s\xa0a  cafe\u0301. "], "It is the café.")
    np.testing.assert_array_equal(rows[0], rows[1])


def test_extreme_texts_give_finite_values(pipeline):
    texts = ["?", "a" * 60_000, "word " * 4000, "😀"]
    rows = pipeline.features([a for a in texts for _ in texts], texts * len(texts))
    assert ((rows >= 0) & (rows <= 1)).all()
