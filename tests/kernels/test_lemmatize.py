import random

import numpy as np
import pytest

import fastsim
from fastsim._storage import Resource, bundled_resource
from fastsim.kernels import lemmatize
from recipes.lemma_accuracy import accuracy
from tests.reference import lemmatizer as twin


@pytest.mark.parametrize(
    "word, tag, expected",
    [
        ("Geese", "NNS", "goose"),
        ("boxes", "NNS", "box"),
        ("cities", "NNS", "city"),
        ("saw", "VBD", "see"),
        ("saw", "NN", "saw"),
        ("saw", "VB", "saw"),
        ("hoping", "VBG", "hope"),
        ("hopping", "VBG", "hop"),
        ("better", "JJR", "good"),
        ("better", "RBR", "well"),
        ("faster", "RBR", "fast"),
        ("’s", "VBZ", "be"),
        ("'s", "POS", "'s"),
        ("n't", "RB", "not"),
        ("us", "PRP", "we"),
        ("US", "NNP", "us"),
        ("blorfs", "NNS", "blorf"),
        ("blorfized", "VBD", "blorfize"),
        ("s", "NNS", "s"),
        ("ing", "VBG", "ing"),
        ("猫", "NNS", "猫"),
        (None, "NNS", ""),
        ("dogs", None, "dogs"),
    ],
)
def test_examples(word, tag, expected):
    assert lemmatize([word], [tag]) == [expected]


def test_equals_the_twin():
    rng = random.Random(0)
    classes, irregular = twin.tables()
    stems = [*rng.sample(sorted(classes), 3000), *(form for form, _ in irregular), "é", "zq", "x"]
    endings = ["", "", "s", "es", "ies", "ed", "ing", "er", "est", "men", "ized", "sses"]
    words = [rng.choice(stems) + rng.choice(endings) for _ in range(20_000)]
    tags = rng.choices([*twin.INFLECTION, "NN"], k=len(words))
    assert lemmatize(words, tags) == list(map(twin.lemma, words, tags))


def test_accuracy_on_a_treebank(data_dir):
    ours, unchanged = accuracy(data_dir / "ud-ewt" / "en_ewt-ud-test.conllu")
    assert ours > 0.975 > unchanged


def test_unequal_lengths_are_refused():
    with pytest.raises(ValueError, match="words has 2 texts and tags has 1"):
        lemmatize(["a", "b"], ["DT"])


@pytest.mark.parametrize("name", ["words", "classes", "irregular_forms", "irregular_lemmas"])
def test_a_short_array_is_refused(name):
    arrays = bundled_resource("lemmas").arrays
    with pytest.raises(fastsim.ModelFileError):
        lemmatize("a", "DT", lemmas=Resource("lemmas", {**arrays, name: arrays[name][:-1]}))


def test_a_lemma_outside_the_dictionary_is_refused():
    arrays = bundled_resource("lemmas").arrays
    far = np.full_like(arrays["irregular_lemmas"], 10**9)
    with pytest.raises(fastsim.ModelFileError, match="outside"):
        lemmatize("a", "DT", lemmas=Resource("lemmas", {**arrays, "irregular_lemmas": far}))


def test_one_word_gives_a_str():
    assert lemmatize("Geese", "NNS") == "goose"
    assert lemmatize("saw", ["VBD", "NN"]) == ["see", "saw"]
