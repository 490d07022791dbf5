"""Tokeniser 2."""

import random
import unicodedata

import pytest

from fastsim._engine.texts import as_batch
from fastsim._native import _core
from tests.reference import folding as twin
from tests.reference import tokenizer

PIECES = [
    *"aZn17 .,-'&;#/\n\t\0é東क\u094dی٣１ﬁ𝐀²³⁺⁻ⁿᵈ₂½⁄①㎡™—–…″’«µ👩🏽\u0301",
    *"\xa0\xad\u200b\u200c\u200d\ufe0f\u2064",
    *["  ", "amp;", "&amp;", "&lt;", "&#8212;", "&#x41;", "&#150;", "&#0;", "&nvlt;", "&sup2;"],
]


def normal(*texts, version=2):
    return _core.normal_forms(as_batch(texts), 1, version)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Ｏｒｄｅｒ\u3000１２ ﬁles, 𝐛𝐨𝐥𝐝\xa0ｶﾞｽ", "Order 12 files, bold ガス"),
        ("10² 10⁻³ xⁿ⁺¹ x²3 Ca²⁺ 5 ㎡ 2ⁿᵈ", "10^2 10^-3 x^(n+1) x^2 3 Ca^2+ 5 m^2 2nd"),
        ("H₂O C₁₂ log₂8 101₂", "H2O C12 log2 8 101 2"),
        ("1½ ½¼ 3¹⁄₂ ①②", "1 1/2 1/2 1/4 3 1/2 1 2"),
        ("5 µg ٣٫٥ १२", "5 μg 3.5 12"),
        ("\ufeffhy\xadphen zero\u200bwidth \u200eon\u200de ❤\ufe0f", "hyphen zerowidth one ❤"),
        ("R&amp;D &lt;b&gt; caf&eacute; &#39;&#x41;&#146; &amp;quot;", "R&D <b> café 'A' \""),
        ("a&nbsp;b&mdash;c", "a b - c"),
        ("so—then 1–2 −5 re‑do…", "so - then 1-2 -5 re-do..."),
        ("5′10″ «oui» don´t", '5\'10" "oui" don\'t'),
        ("\n one\r\n\ttwo  three ", "one two three"),
        ("\u200b\xad&nbsp;", ""),
    ],
)
def test_reads_as_a_person_does(written, read):
    assert normal(written) == [read] == [twin.normalize(written)]


def test_what_may_differ_in_meaning_stays():
    texts = [
        "Résumé STRASSE Straße 20º Acme™ 2×3",
        "?a=1&copy=2 AT&T &nothing; &#; &#xD800; &#99999999999; &",
        "نامه\u200cای क्\u200dष 👩\u200d🔬 ㅋㅏ",
    ]
    assert normal(*texts) == texts


@pytest.mark.parametrize(
    "alphabet",
    [
        PIECES,
        [p for p in PIECES if p.isascii()],
        PIECES + 9 * [" ", "it's a long run of 2 plain words"],
    ],
)
def test_equals_its_twin(alphabet):
    rng = random.Random(2)
    texts = ["".join(rng.choices(alphabet, k=rng.choice([1, 3, 8, 70]))) for _ in range(1000)]
    expected = [twin.normalize(text) for text in texts]
    assert normal(*texts) == expected
    assert normal(*texts, version=1) == [tokenizer.normalize(text) for text in texts]
    counts = _core.tokenize(as_batch(texts), 1, 2)[2]
    assert (counts[1:] - counts[:-1]).tolist() == [len(tokenizer.spans(e)) for e in expected]


def test_folding_twice_or_after_decomposing_changes_nothing():
    texts = [f"x{c}y" for c in map(chr, range(0x10000)) if unicodedata.ucd_3_2_0.decomposition(c)]
    once = normal(*texts)
    assert normal(*once) == once == normal(*(unicodedata.normalize("NFD", t) for t in texts))


def test_tokens_lead_back_to_the_users_text():
    words, _, _ = _core.tokenize(as_batch(["ﬁ\xadne — R&amp;D™ 1½ ｘ²—"]), 1, 2)
    assert "|".join(words) == "ﬁ\xadne|—|R|&amp;|D|™|1|½|½|½|ｘ|²|²|—"


def test_accents_are_stripped_from_latin_letters_only():
    words = "café straße œuvre ærø łódź việt İzmir q\u0301 йод plain"
    assert _core.strip_accents(words) == "cafe strasse oeuvre aero lodz viet izmir q йод plain"
