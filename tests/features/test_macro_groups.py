import functools
import random

import numpy as np
import pytest

from fastsim import ModelFileError
from fastsim._engine.pipeline import Pipeline
from fastsim._native import _core
from fastsim.resources import Resource, bundled
from fastsim.resources._stopwords import bundled_stopwords
from tests.reference import macro

GROUPS = ["dense", "count", "paraphrase", "topics"]
PIECES = [
    *["the", "The", "of", "a", "is", "cat", "cats", "kitten", "car", "Automobile", "vehicles"],
    *["buys", "purchased", "don’t", "man's", "o'clock", "2,000.5", "12", "21", ",", ".", "—", "。"],
    *["unputdownable", "zorblaxian", "naïve", "Straße", "Москва", "東京", "😀", "€", "x" * 49],
    *["।", "؟", "，", "¿", "£"],
]
# The twin does not round a vector that is summed from pieces.
TOLERANCE = {"dense": 5e-3, "count": 1e-5, "paraphrase": 1e-5, "topics": 1e-5}


@functools.cache
def pipeline(group, stop_words=False):
    return Pipeline([group], {"stop_words": stop_words})


@functools.cache
def twin(group):
    if group == "topics":
        return macro.Topics(bundled(group), set(bundled_stopwords()))
    return getattr(macro, group.title())(bundled(group))


def features(group, a, b, **options):
    return pipeline(group, **options).features([a], [b])[0]


def random_texts(seed, count=150):
    rng = random.Random(seed)
    return [" ".join(rng.choices(PIECES, k=rng.choice([1, 2, 5, 12, 40]))) for _ in range(count)]


@pytest.mark.parametrize("stop_words", [False, True])
@pytest.mark.parametrize("group", GROUPS)
def test_equals_its_twin(group, stop_words):
    left, right = random_texts(1), random_texts(2)
    skipped = set(bundled_stopwords()) if stop_words else ()
    expected = [
        twin(group).features(macro.compared_words(a, skipped), macro.compared_words(b, skipped))
        for a, b in zip(left, right, strict=True)
    ]
    rows = pipeline(group, stop_words).features(left, right)
    np.testing.assert_allclose(rows, expected, atol=TOLERANCE[group])


@pytest.mark.parametrize("group", GROUPS)
def test_rows_depend_on_neither_simd_nor_order(group, simd):
    left, right = random_texts(3), random_texts(4)
    rows = pipeline(group).features(left, right, workers=2)
    _core.select_simd("portable")
    np.testing.assert_array_equal(rows[::-1], pipeline(group).features(left[::-1], right[::-1]))


def test_columns():
    columns = Pipeline(GROUPS).columns
    assert len(set(columns)) == 33
    assert {f"topics_{count}" for count in (5, 525, 600, 675, 800)} < set(columns)


@pytest.mark.parametrize("group", GROUPS)
def test_related_words_beat_unrelated_ones(group):
    related = features(group, "She plays guitar and drives a car.", "A banjo in the automobile.")
    unrelated = features(group, "She plays guitar and drives a car.", "A glacier in the orchard.")
    assert related.mean() > unrelated.mean() + 0.02


@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Кошка спит дома", "Завтра будет дождь"),
        ("猫が寝る", "明日は雨"),
        ("😀 🎉", "🚗"),
        ("12345", "54321"),
    ],
)
def test_unknown_words_match_only_themselves(group, text, other):
    np.testing.assert_allclose(features(group, text, text + "!"), 1, atol=1e-5)
    assert features(group, text, other).max() < 0.2


@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.parametrize("text", ["?!", "it is the"])
def test_a_text_with_no_content_words_is_still_compared(group, text):
    np.testing.assert_allclose(features(group, text, text, stop_words=True), 1, atol=1e-5)
    assert features(group, text, "glacier", stop_words=True).max() < 0.3


def test_the_average_maximum_is_over_the_longer_text():
    _, forward, backward = features("dense", "cat", "cat cat cat cat")
    assert (forward, backward) == pytest.approx((0.25, 1))


@pytest.mark.parametrize("group", GROUPS)
def test_the_longest_texts(group):
    distinct = " ".join(word for word in list(twin("count").terms)[:8000] if word.isalpha())
    many = " ".join(distinct.split()[:4096])
    left, right = ["cat " * 4096, "a" * 60_000, many], ["cat " * 4095 + "dog", "b" * 60_000, many]
    rows = pipeline(group).features(left, right)
    np.testing.assert_allclose(rows, np.broadcast_to([[1], [0], [1]], rows.shape), atol=0.2)


def changed(group, name, change):
    arrays = dict(bundled(group).arrays)
    arrays[name] = np.asarray(change(arrays[name].copy()), arrays[name].dtype)
    return {group: Resource(group, arrays)}


@pytest.mark.parametrize(
    ("group", "name", "change"),
    [
        ("dense", "vectors", lambda x: x[1:]),
        ("dense", "vectors", lambda x: x[:, 1:]),
        ("dense", "vectors", lambda x: np.where(x == 127, -128, x)),
        ("dense", "scales", lambda x: x * 1e20),
        ("count", "entries", lambda x: x[::-1]),
        ("count", "entries", lambda x: x | 1 << 31),
        ("count", "entries", lambda x: x >> 8 << 8),
        ("count", "offsets", lambda x: x[:-1]),
        ("count", "terms", lambda x: x + 1),
        ("paraphrase", "entries", lambda x: x[::-1]),
        ("paraphrase", "offsets", lambda x: x[:0]),
        ("paraphrase", "terms", lambda x: x[1:]),
        ("topics", "slots", lambda x: x[1:]),
        ("topics", "topic_counts", lambda x: x[1:]),
    ],
)
def test_inconsistent_arrays_are_refused(group, name, change):
    with pytest.raises(ModelFileError, match=f"resource '{group}'"):
        Pipeline([group], resources=changed(group, name, change))
