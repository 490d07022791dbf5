import random
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist

from fastsim.kernels import levenshtein, levenshtein_matrix, levenshtein_similarity
from tests.reference import kernels as twin

ALPHABETS = {
    "two letters": "ab",
    "ascii": "abcdefgh \0",
    "latin-1": "aéüÿ",
    "mixed": "aЖ東😀𝒜\u0161\u0261",
    "many": "".join(map(chr, range(0x4E00, 0x5000))),
}
LENGTHS = [0, 1, 2, 7, 15, 16, 17, 63, 64, 65, 127, 128, 129, 192, 193, 300]


def random_texts(rng, alphabet, count, lengths=LENGTHS):
    return ["".join(rng.choices(alphabet, k=rng.choice(lengths))) for _ in range(count)]


def edited(rng, text, alphabet):
    for _ in range(rng.randrange(6)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(["", rng.choice(alphabet)]) + text[at + rng.randrange(2) :]
    return text


@pytest.fixture(params=ALPHABETS)
def alphabet(request):
    return ALPHABETS[request.param]


def test_pairs_equal_rapidfuzz_and_the_twin(alphabet, simd):
    rng = random.Random(1)
    left = random_texts(rng, alphabet, 600)
    right = [rng.choice([edited(rng, text, alphabet), rng.choice(left)]) for text in left]
    distances, similarities = levenshtein(left, right), levenshtein_similarity(left, right)
    assert distances.tolist() == cpdist(left, right, scorer=Levenshtein.distance).tolist()
    expected = cpdist(left, right, scorer=Levenshtein.normalized_similarity)
    np.testing.assert_allclose(similarities, expected, atol=1e-6)
    for i in range(12):
        assert distances[i] == twin.levenshtein(left[i], right[i])
        assert similarities[i] == np.float32(twin.levenshtein_similarity(left[i], right[i]))


@pytest.mark.parametrize(("rows", "columns"), [(0, 3), (3, 0), (1, 1), (9, 16), (300, 45)])
def test_all_pairs_equal_rapidfuzz(alphabet, simd, rows, columns):
    rng = random.Random(2)
    lengths = [*range(18), 33, 63, 64, 65, 130]
    left, right = (random_texts(rng, alphabet, count, lengths) for count in (rows, columns))
    expected = cdist(left, right, scorer=Levenshtein.distance)
    np.testing.assert_array_equal(levenshtein_matrix(left, right, workers=2), expected)
    paired = levenshtein_similarity([a for a in left for _ in right], right * rows)
    np.testing.assert_array_equal(levenshtein_matrix(left, right, similarity=True).ravel(), paired)


def test_full_lanes_of_distinct_characters(simd):
    characters = ALPHABETS["many"]
    words = [characters[start : start + 16] for start in range(0, 256, 16)]
    np.testing.assert_array_equal(levenshtein_matrix(words, words), 16 - 16 * np.eye(16))


def test_texts_longer_than_the_models_take():
    left, right = random_texts(random.Random(3), "abc", 2, [70_001])
    assert levenshtein(left, right[:900]) == Levenshtein.distance(left, right[:900])


def test_single_texts_give_plain_numbers_and_broadcast():
    assert levenshtein("kitten", "sitting") == 3
    assert type(levenshtein("a", "b")) is int
    assert levenshtein_similarity("", "") == 1.0
    assert levenshtein("cat", pa.array(["cat", "cart", ""])).tolist() == [0, 1, 3]


def test_nothing_is_normalised():
    assert levenshtein(["é", "A", "a ", "\ud800"], ["e\u0301", "a", "a", "\ud801"]).tolist() == [
        2,
        1,
        1,
        1,
    ]


def test_a_missing_text_has_no_distance_and_a_nan_similarity():
    np.testing.assert_array_equal(levenshtein_similarity(["a", None], ["a", "b"]), [1, np.nan])
    for kernel in (levenshtein, levenshtein_matrix):
        with pytest.raises(ValueError, match="right text at position 1 is missing"):
            kernel(["a", "b"], ["a", None])


def test_a_matrix_too_big_for_memory_is_refused():
    with pytest.raises(MemoryError, match="1,000,000 x 1,000,000"):
        levenshtein_matrix(["a"] * 10**6, ["b"] * 10**6)


@pytest.mark.parametrize("kernel", ["levenshtein", "levenshtein_similarity", "levenshtein_matrix"])
def test_ctrl_c_stops_one_long_pair(kernel):
    """The pair would take hours, so only an interrupt can end the child before its CPU limit."""
    script = f"""
import resource, signal, fastsim.kernels
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
left, right = "ab" * 10**7, "cd" * 10**7
signal.signal(signal.SIGPROF, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_PROF, 0.5)
    fastsim.kernels.{kernel}(left, right)
except KeyboardInterrupt:
    print("stopped")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "stopped\n"
