import itertools
import random

import numpy as np
import pytest

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim.resources import Resource, bundled, paper_word_regression
from tests.reference.micro import micro_features

SENTENCES = [
    "The children were playing with two dogs in a muddy field.",
    "A child plays with the puppies, and the puppies don't mind!",
    "Oh, there is a car that Maria bought in 2019.",
    "Maria has purchased an automobile; who would sell it?",
    "Prices rose sharply after the banks had closed — again.",
    "The bank closed and the price of the trucks increased quickly.",
    "Café naïve 東京 Москва 😀 zzqxv blorfs",
    "the of and",
    "?!",
]


def regression(*coefficients):
    return Resource("word_regression", {"coefficients": np.array(coefficients, np.float32)})


REGRESSIONS = {
    "refit": bundled("word_regression"),
    "paper": paper_word_regression(),
    "mostly wordnet": regression(0.2, 0.3, 0.4, 4, 0.1),
    "equal words lose": regression(1.1, -2, 3, -0.5, 1),
    "nothing aligns": regression(0, 0.1, 0.1, 0.1, 0.1),
}


def mixed_pairs(count):
    rng = random.Random(0)
    pool = " ".join(SENTENCES).split()
    shuffled = [" ".join(rng.choices(pool, k=rng.randint(1, 12))) for _ in range(2 * count)]
    return [*itertools.product(SENTENCES, repeat=2), *zip(shuffled, shuffled[count:], strict=False)]


def assert_equals_twin(name, options):
    pipeline = Pipeline(["micro"], options, {"word_regression": REGRESSIONS[name]})
    pairs = mixed_pairs(30)
    for (a, b), row in zip(pairs, pipeline.features(*zip(*pairs, strict=True)), strict=True):
        expected = micro_features(a, b, REGRESSIONS[name], **options)
        assert pipeline.columns == list(expected)
        assert dict(zip(expected, row, strict=True)) == pytest.approx(expected, rel=1e-5), (a, b)


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(["micro"])


def row_of(pipeline, a, b):
    return dict(zip(pipeline.columns, pipeline.features([a], [b])[0], strict=True))


@pytest.mark.parametrize("name", REGRESSIONS)
def test_equals_its_twin(name):
    assert_equals_twin(name, {})


@pytest.mark.parametrize(
    "names", ["stop_words", "importance_weights", "tag_weights", "importance_weights tag_weights"]
)
def test_options_equal_their_twin(names):
    assert_equals_twin("refit", dict.fromkeys(names.split(), 1))


def test_long_texts_equal_the_twin():
    rng, model = random.Random(0), REGRESSIONS["mostly wordnet"]
    a = " ".join(rng.choices(["run", "cars", "bought", "house", "big"], k=140))
    b = " ".join(rng.choices(["walked", "truck", "take", "cabin", "owl"], k=140))
    row = row_of(Pipeline(["micro"], resources={"word_regression": model}), a, b)
    assert row == pytest.approx(micro_features(a, b, model), rel=1e-5)


def test_a_worked_pair():
    paper = Pipeline(["micro"], resources={"word_regression": paper_word_regression()})
    row = row_of(paper, "The dog chased the cat.", "The cat chased the dog yesterday")
    assert row["mean_similarity"] == pytest.approx(-0.3285 + 1.3343 + 0.8625 + 0.9875 + 2.1496)
    assert row["aligned_ratio"] == pytest.approx((18 / 18 + 18 / 27) / 2)
    assert row["crossings"] == 5  # the order 0 4 2 3 1
    assert (row["aligned_DET"], row["aligned_N"], row["unaligned_DET"]) == (12, 12, 0)


def test_unknown_words_align_only_with_themselves(pipeline):
    assert row_of(pipeline, "zzqxv 東京 😀", "😀 東京 zzqxv")["aligned_ratio"] == 1
    for a, b in [("東京大学", "我喜欢猫"), ("😀 🎉", "🚗 🌧"), ("ხელი წიგნი", "ድመት ውሻ")]:
        assert row_of(pipeline, a, b)["aligned_ratio"] == 0


def test_every_simd_path_and_batch_gives_the_same_bits(pipeline, simd):
    left, right = zip(*mixed_pairs(100), strict=True)
    batch = pipeline.features(left, right, workers=2)
    fastsim._native._core.select_simd("portable")
    singles = [pipeline.features([a], [b])[0] for a, b in zip(left, right, strict=True)]
    np.testing.assert_array_equal(batch, singles)


def test_extreme_texts_give_finite_values(pipeline):
    texts = ["?", "a" * 60_000, "word " * 4000, "😀"]
    rows = pipeline.features([a for a in texts for _ in texts], texts * len(texts))
    assert np.isfinite(rows).all()


@pytest.mark.parametrize(
    "kind, name",
    [
        (k, name)
        for k in ("probabilities", "norms", "word_regression")
        for name in bundled(k).arrays
    ],
)
def test_a_short_array_is_refused(kind, name):
    arrays = bundled(kind).arrays
    with pytest.raises(fastsim.ModelFileError, match=kind):
        Pipeline(["micro"], resources={kind: Resource(kind, {**arrays, name: arrays[name][:-1]})})
