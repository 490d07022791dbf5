import random

import numpy as np
import pytest

import fastsim
from fastsim._storage import Resource, array_words, bundled_resource, word_array
from fastsim.kernels import jiang_conrath
from tests.reference import wordnet as twin


def sample_pairs(count, seed):
    """Random lemmas, words drawn by their number of senses, inflections, and near relatives."""
    wordnet, _ = twin.nltk_corpora()
    rng = random.Random(seed)
    arrays = bundled_resource("wordnet").arrays
    words = array_words(arrays["words"])
    senses = arrays["sense_counts"].reshape(-1, 2).sum(axis=1)
    common = rng.choices(words, weights=(senses * (senses > 3)).tolist(), k=3000)
    inflected = [word + rng.choice(["s", "es", "ed", "ing"]) for word in common]

    def relative(word):
        parents = [up for sense in wordnet.synsets(word) for up in sense.hypernyms()]
        family = [rng.choice(parents)] if parents else []
        family += [child for parent in family for child in parent.hyponyms()]
        names = sorted(name for sense in family for name in sense.lemma_names() if "_" not in name)
        return rng.choice(names or [word])

    pools = [words, common, inflected]
    pairs = [[rng.choice(rng.choice(pools)) for _ in "ab"] for _ in range(count * 7 // 10)]
    pairs += [(word, relative(word)) for word in rng.choices(words, k=count - len(pairs))]
    return pairs


def test_equals_nltk_on_10000_pairs():
    pairs = sample_pairs(10_000, seed=0)
    expected = np.array([twin.jiang_conrath(a, b) for a, b in pairs])
    assert np.count_nonzero((expected > 0.01) & (expected < 1)) > 4000
    np.testing.assert_allclose(jiang_conrath(*zip(*pairs, strict=True)), expected, atol=2e-6)


def test_equals_nltk_at_the_root_and_for_irregular_forms():
    words = ["entity", "entities", "thing", "geese", "is", "axes", "was", "inhibit", "restrain"]
    for word in words:
        expected = [twin.jiang_conrath(word, other) for other in words]
        np.testing.assert_allclose(jiang_conrath(word, words), expected, atol=2e-6)


def test_synonyms_relatives_and_strangers():
    same, near, far, none = jiang_conrath("Cars", ["automobile", "truck", "idea", "the"])
    assert same == 1 > near > far > none == 0


def test_unknown_and_missing_words():
    values = jiang_conrath(["zzqx", "猫", "a" * 60_000, None, " "], "dog")
    np.testing.assert_equal(values, [0, 0, 0, np.nan, np.nan])


@pytest.mark.parametrize("name", bundled_resource("wordnet").arrays)
def test_a_short_array_is_refused(name):
    arrays = bundled_resource("wordnet").arrays
    with pytest.raises(fastsim.ModelFileError):
        jiang_conrath("a", "b", wordnet=Resource("wordnet", {**arrays, name: arrays[name][:-1]}))


def ring(size):
    """Two words in a hierarchy that is one cycle."""
    arrays = {
        "words": word_array(["a", "b"]),
        "information_content": np.full(size, 3, np.float32),
        "senses": np.array([0, 1], np.uint32),
        "sense_counts": np.array([1, 0, 1, 0], np.uint8),
        "bases": np.array([], np.uint32),
        "base_counts": np.zeros(4, np.uint8),
        "hypernyms": np.roll(np.arange(size, dtype=np.uint32), 1),
        "hypernym_counts": np.ones(size, np.uint8),
    }
    return Resource("wordnet", arrays)


def test_cycles_end_and_depth_is_bounded():
    assert jiang_conrath("a", "b", wordnet=ring(5)) == 1
    with pytest.raises(fastsim.ModelFileError, match="too deep"):
        jiang_conrath("a", "b", wordnet=ring(10_000))


def test_two_words_give_a_float():
    value = jiang_conrath("car", "automobile")
    assert type(value) is float and value == 1
