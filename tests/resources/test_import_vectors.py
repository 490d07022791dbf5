import gzip
import os
import struct

import numpy as np
import pytest

from fastsim._engine.pipeline import Pipeline
from fastsim._storage import array_words
from fastsim.resources import import_vectors
from tests.needs import library

WORDS = ["Cat", "kitten", "cat", "New_York", "ΟΔΟΣ", "7"]
KEPT = {"cat": 0, "kitten": 1, "οδοσ": 4, "7": 5}
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 50)).astype(np.float32)


@pytest.fixture
def keyed():
    vectors = library("gensim.models", "resources").KeyedVectors(50)
    vectors.add_vectors(WORDS, VECTORS)
    return vectors


def cosine(resource, a, b):
    return Pipeline(["dense"], resources={"dense": resource}).features([a], [b])[0, 0]


def assert_holds_the_vectors(resource):
    assert array_words(resource.arrays["words"]) == list(KEPT)
    for word in ["kitten", "ΟΔΟΣ"]:
        a, b = VECTORS[0] + VECTORS[5], VECTORS[WORDS.index(word)]
        expected = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
        assert cosine(resource, "CAT 7", word) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("layout", [{}, {"binary": True}, {"write_header": False}])
def test_word2vec_and_glove_files(tmp_path, keyed, layout, suffix):
    keyed.save_word2vec_format(str(tmp_path / f"vectors{suffix}"), **layout)
    assert_holds_the_vectors(import_vectors(tmp_path / f"vectors{suffix}"))


def test_keyed_vectors(tmp_path, keyed):
    assert_holds_the_vectors(import_vectors(keyed))
    keyed.save(str(tmp_path / "vectors.kv"))
    with pytest.raises(ValueError, match="pickle"):
        import_vectors(tmp_path / "vectors.kv")
    assert_holds_the_vectors(import_vectors(tmp_path / "vectors.kv", format="keyedvectors"))


def in_first_layout(model):
    """Without the magic number, the count of pruned n-grams, and the two flags of quantisation."""
    settings, dictionary = model[8:84], model[92:]
    end = dictionary.index(struct.pack("<?2q", False, 3 + 50, 20))
    words, inputs = dictionary[:end], dictionary[end + 1 : end + 17 + 53 * 20 * 4]
    return settings + words + inputs + dictionary[end + len(inputs) + 2 :]


@pytest.mark.parametrize("is_old", [False, True])
def test_fasttext_model(tmp_path, is_old):
    fasttext, words = library("gensim.models.fasttext", "resources"), ["red", "green", "blue"]
    model = fasttext.FastText([words], vector_size=20, min_count=1, bucket=50, workers=1)
    fasttext.save_facebook_model(model, str(tmp_path / "model.bin"))
    if is_old:
        (tmp_path / "model.bin").write_bytes(in_first_layout((tmp_path / "model.bin").read_bytes()))
    resource = import_vectors(tmp_path / "model.bin")
    expected = model.wv.similarity("red", "blue")
    assert cosine(resource, "red", "blue") == pytest.approx(expected, abs=0.01)


def test_words_without_a_vector_match_only_themselves(keyed):
    resource = import_vectors(keyed, limit=2)
    assert array_words(resource.arrays["words"]) == ["cat", "kitten"]
    assert cosine(resource, "cats", "Cats.") == pytest.approx(1)
    assert abs(cosine(resource, "cats", "cat")) < 0.4


def test_a_pipe_loses_no_row():
    reading, writing = os.pipe()
    with open(reading), open(writing, "w") as pipe:
        pipe.write("a 1 0\nb 0 1\n")
        pipe.close()
        assert array_words(import_vectors(f"/dev/fd/{reading}").arrays["words"]) == ["a", "b"]


def test_a_word_cut_in_the_middle_of_a_character_is_left_out(tmp_path):
    (tmp_path / "a.vec").write_bytes(b"3 2\ncaf\xc3 1 0\nna\xc3\xafve 1 1\ndog 0 1\n")
    assert array_words(import_vectors(tmp_path / "a.vec").arrays["words"]) == ["naïve", "dog"]


def test_odd_rows_of_published_files(tmp_path):
    (tmp_path / "glove").write_bytes(gzip.compress("a 1 0 \n. . . 1 1\n\xa0 2 2\nb 0 0\n".encode()))
    resource = import_vectors(tmp_path / "glove")
    assert array_words(resource.arrays["words"]) == ["a", "b"]
    assert cosine(resource, "a", "b") == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        (b"a 1 2\nb 1 2 3\n", "line 2: expected a word and 2 numbers"),
        (b"a 1 2\nb 1 2,5\n", "line 2: .*'2,5'"),
        (b"a 1 2\nb 1 1e99\n", "line 2: .* not finite"),
        (b"3 2\na 1 2\nb 1 2\n", "line 3: .* header gives 3"),
        (b"3 2\na \0\0\0\0\0\0\0\0", "not a valid word2vec-binary file"),
        (b"PK\3\4\0", "zip archive"),
        (b"", "holds no word vectors"),
    ],
)
def test_a_malformed_file_is_named(tmp_path, content, message):
    if "binary" in message:
        library("gensim", "resources")
    (tmp_path / "mine.vec").write_bytes(content)
    with pytest.raises(ValueError, match=f"mine.vec.*{message}"):
        import_vectors(tmp_path / "mine.vec")
