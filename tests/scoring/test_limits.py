"""Every model on the hardest texts under the limits, and on those that it must refuse."""

import math
import random
import string

import pyarrow as pa
import pytest

import fastsim
from fastsim._storage import array_words, bundled_resource

rng = random.Random(0)


def shuffled_pair(words):
    return " ".join(words), " ".join(rng.sample(words, len(words)))


def letters(count):
    return "".join(rng.choices(string.ascii_lowercase, k=count))


KNOWN = [w for w in array_words(bundled_resource("wordnet").arrays["words"]) if w.isalpha()]
AMBIGUOUS = "break cut run set make play take give get go".split()
VALID = {
    "4,096 known words": shuffled_pair(rng.sample(KNOWN, 4096)),
    "4,096 new words": shuffled_pair([letters(15) for _ in range(4096)]),
    "ten words with many senses": shuffled_pair(rng.choices(AMBIGUOUS, k=4096)),
    "4,096 marks": ("(.-" * 1365 + ")", "-(" * 2048),
    "one word 4,000 times": ("the " * 4000, "the " * 3999 + "dog"),
    "one word of 60,000 characters": (letters(60_000), letters(60_000)),
    "65,536 astral characters": ("𐐷" * 65_536, "𐐷" * 65_535 + "a"),
    "65,535 accents": ("a" + "\u0301\u0323" * 32_767, "o" + "\u0323\u0301" * 32_767),
    "60,000 digits": ("9" * 60_000, "1," * 30_000),
    "4,096 tokens against one": ("no " * 4096, "no"),
    "NULs": ("a\0b \0\0", "\0"),
}


def score_pair(model, left, right, on_error="raise"):
    return model.score(left, right, on_error=on_error)


@pytest.mark.parametrize("pair", VALID.values(), ids=VALID)
def test_a_valid_text_gets_a_score(any_model, child, pair):
    if any_model.name == "accurate":
        pair = pair[0], "A short text."  # its encoder reads each alone, and slowly
    assert 0 <= child.call(score_pair, *pair) <= 5


BROKEN = [
    ("a\udc80", "lone surrogate"),
    (pa.array([b"caf\xe9"]).view(pa.string()), "not valid UTF-8"),
]


def too_long(model):
    if model._rules.documents:
        return [(letter * 1_000_001, "1,000,000 characters") for letter in "a𐐷"]
    by_tokens = [(token * 4097, "4,096 tokens") for token in ("a ", "\0")]
    return by_tokens + [(letter * 65_537, "65,536 characters") for letter in "a𐐷"]


def test_another_is_refused_or_nan(any_model, child):
    for text, reason in BROKEN + too_long(any_model):
        with pytest.raises(fastsim.TextError, match=f"right text at position 0 .*{reason}"):
            child.call(score_pair, ["fine"], text)
        assert math.isnan(child.call(score_pair, ["fine"], text, "nan")[0])


def score_a_gigabyte(model):
    return model.score("a" * 2**30, "fine")


def test_a_gigabyte_is_refused_without_a_copy(child):
    with pytest.raises(fastsim.TextError, match="left text at position 0 .* characters"):
        child.call(score_a_gigabyte)
