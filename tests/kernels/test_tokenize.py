import random
import unicodedata

import numpy as np
import pytest

from fastsim import TextError
from fastsim.kernels import tokenize
from tests.reference import tokenizer as twin

PIECES = [
    *["a", "Z", "n", "t", "s", "re", "LL", "7", "00", " ", " ", " ", "'", "'", ".", ",", "-", "_"],
    *["\x7f", "`", "{", "@", "[", "/", ":"],
]
RARE = [
    *["\t", "\n", "\0", "\xa0", "\u2003", "\u200b", "’", "“", "é", "e\u0301", "\u0323", "\u0344"],
    *[
        "İ",
        "ß",
        "Ж",
        "東",
        "한",
        "\u1112\u1161\u11ab",
        "\u0958",
        "٣",
        "𝒜",
        "👍",
        "🏽",
        "\u200d",
        "\u212b",
    ],
]


def words(tokens):
    return tokens["text"].tolist()


def test_splits_clitics_and_keeps_numbers_whole():
    [tokens] = tokenize(["Don’t pay 2,000.5 at five o'clock, she's e-mailing 東京!"])
    assert (
        " ".join(words(tokens)) == "Do n’t pay 2,000.5 at five o'clock , she 's e - mailing 東 京 !"
    )


# With few rare pieces, plain words and others take turns, and each kind has its own path.
@pytest.mark.parametrize(
    "alphabet", [PIECES, [p for p in PIECES if p != " "], PIECES + RARE, 30 * PIECES + RARE]
)
def test_equals_its_twin_with_offsets_into_the_original(alphabet, simd):
    rng = random.Random(1)
    lengths = [0, 1, 2, 5, 20, 55, 63, 64, 65, 130]
    texts = ["".join(rng.choices(alphabet, k=rng.choice(lengths))) for _ in range(1200)]
    for text, tokens in zip(texts, tokenize(texts), strict=True):
        assert [twin.normalize(word) for word in words(tokens)] == twin.tokenize(text), ascii(text)
        assert all(text[start:end] == word for word, start, end in tokens.tolist())


@pytest.mark.parametrize("joint", ["1,2", "a'b", "on't", "a b", "1, 2", "a' b"])
def test_tokens_across_the_64_byte_blocks(joint):
    texts = ["x" * n + joint + tail for n in range(58, 67) for tail in ("", " end")]
    assert [words(tokens) for tokens in tokenize(texts)] == [twin.tokenize(t) for t in texts]


def test_composed_and_decomposed_text_split_alike():
    codes = [c for c in map(chr, range(0x2FA1E)) if unicodedata.decomposition(c)[:1].isalnum()]
    if int(unicodedata.unidata_version.split(".")[0]) > 15:  # it has scripts that our tables lack
        codes = [c for c in codes if c <= "\uffff" or unicodedata.ucd_3_2_0.decomposition(c)]
    composed = ["x" + c + "y" for c in codes if not c.isspace()]
    decomposed = [unicodedata.normalize("NFD", text) for text in composed]
    for a, b in zip(tokenize(composed), tokenize(decomposed), strict=True):
        assert list(map(twin.normalize, words(a))) == list(map(twin.normalize, words(b)))


def test_missing_texts_have_no_tokens_and_surrogates_are_refused():
    assert [len(tokens) for tokens in tokenize([None, " \t", "one"])] == [0, 0, 1]
    with pytest.raises(TextError, match="position 1 holds a lone surrogate"):
        tokenize(["fine", "bad \ud800"])


def test_a_ragged_result_takes_slices_and_numpy_integers():
    tokens = tokenize([f"{n} ." for n in range(200)])
    assert [item["text"][0] for item in tokens[5:0:-2]] == ["5", "3", "1"]
    assert tokens[np.int8(-1)]["text"].tolist() == ["199", "."]
