import random

import numpy as np
import pytest

from fastsim._storage import array_words, bundled_resource
from fastsim.metrics import meteor
from fastsim.resources._meteor import dictionary, with_table
from tests.reference import meteor as twin
from tests.reference.meteor_words import meteor_words

MODULES = tuple(twin.WEIGHTS)
LEXICON = twin.Lexicon(
    function_words={"the", "a", "of", "."},
    synsets={"boat": [0], "ship": [0, 1], "send": [1], "see": [2], "saw": [3], "watch": [2, 300]},
    bases={"saw": ["see"], "sent": ["send"]},
    table={
        "boat": ["ship", "small ship", "the ship"],
        "ship": ["boat"],
        "a lot of": ["many", "many a"],
        "many": ["a lot", "a lot of the"],
        "of the": ["of a", "the"],
    },
)
TEXT = """the the a of . boat boats ship ships shipping sent saw saws see watches watched many
small_ship a_lot_of owl"""
PIECES = TEXT.split()


@pytest.fixture(scope="module")
def toy():
    words = sorted({*LEXICON.function_words, *LEXICON.synsets, *LEXICON.bases})
    base = dictionary(words, LEXICON.function_words, LEXICON.synsets, LEXICON.bases)
    return with_table(base, LEXICON.table, source="toy")


def assert_equals_the_twin(texts, modules, resource):
    left, right = texts[::2], texts[1::2]
    expected = [
        twin.meteor(a.split(), b.split(), LEXICON, modules)
        for a, b in zip(left, right, strict=True)
    ]
    scores = meteor(left, right, modules=modules, resource=resource)
    np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    "modules", [MODULES, MODULES[:2], MODULES[1:], *zip(MODULES)], ids="+".join
)
def test_equals_the_twin(modules, toy):
    rng = random.Random(0)
    sizes = [rng.choice([1, 3, 6, 12, 25]) for _ in range(300)]
    texts = [" ".join(rng.choices(PIECES, k=size)).replace("_", " ") for size in sizes]
    assert_equals_the_twin(texts, modules, toy)


def test_equals_the_twin_across_blocks_of_64_words(toy):
    rng = random.Random(1)
    pieces = PIECES + [f"w{i}" for i in range(60)]
    texts = [" ".join(rng.choices(pieces, k=rng.randint(55, 140))) for _ in range(12)]
    straddling = " ".join(f"w{i}" for i in range(63)) + " a_lot_of owl"
    texts += [straddling, "w62 many owl", "w62 many owl", straddling]
    assert_equals_the_twin([text.replace("_", " ") for text in texts], MODULES, toy)


def test_normalises_as_the_twin_does():
    rng = random.Random(2)
    pieces = [*"abAs34..,,''`--–“’\"$éЖω\t\u00a0   ", "No", "Mr", "vs", "pp"]
    texts = ["".join(rng.choices(pieces, k=rng.choice([4, 12, 50]))) + "z" for _ in range(4000)]
    once = [" ".join(meteor_words(text)) for text in texts]
    twice = [" ".join(meteor_words(text)) for text in once]
    # The two sides share most words, so any difference in splitting changes the score.
    expected = meteor(once, twice, modules="exact", normalize=False)
    assert meteor(texts, once, modules="exact").tolist() == expected.tolist()


def test_stems_group_words_as_snowball_does():
    vocabulary = array_words(bundled_resource("meteor").arrays["words"])[:20_000]
    words = sorted(word for word in vocabulary if word.isascii() and word.isalpha())
    stems = np.array([twin.stem(word) for word in words])
    matched = meteor(words[:-1], words[1:], modules="stem") > 0
    # NLTK departs from Snowball on a few words in "-ization" and "-ator".
    assert np.mean(matched == (stems[:-1] == stems[1:])) > 0.999


@pytest.mark.parametrize(
    ("module", "hypothesis", "reference"),
    [
        ("stem", "generously", "generous"),
        ("synonym", "sofas", "couch"),
        ("synonym", "bought", "purchase"),
        ("paraphrase", "a lot of money", "much money"),
    ],
)
def test_each_module_finds_its_own_kind_of_match(module, hypothesis, reference):
    without = meteor(hypothesis, reference, modules="exact")
    assert meteor(hypothesis, reference, modules=["exact", module]) > without


def test_long_texts_still_find_distant_matches():
    words = [f"w{i}" for i in range(4000)]
    score = meteor(" ".join(words[2000:] + words[:2000]), " ".join(words))
    assert score == pytest.approx(1 - twin.GAMMA * (2 / 4000) ** twin.BETA)


def test_without_normalising_case_and_marks_matter():
    assert meteor("Owls hunt.", "owls hunt .") == 1
    assert meteor("Owls hunt.", "owls hunt .", modules="exact", normalize=False) == 0
    capitals = meteor("The owls hunt", "The owls sleep", normalize=False)
    assert capitals == meteor("the owls hunt", "the owls sleep", normalize=False)


def test_a_lone_word_with_rival_matches_stays_unaligned_as_in_the_original():
    assert meteor("cat", "cats") == 0
    assert meteor("cat", "cats", modules=["exact", "stem"]) == pytest.approx(0.6)


@pytest.mark.parametrize("modules", ["", [], ["exact", "lemma"]])
def test_unknown_modules_are_refused(modules):
    with pytest.raises(ValueError, match="modules must be among exact, stem"):
        meteor("a", "a", modules=modules)


@pytest.mark.parametrize("module", ["exact", "stem", "synonym"])
def test_word_modules_equal_the_authors_values(module, authors):
    ours = meteor(authors.left, authors.right, modules=module)
    assert np.mean(abs(ours - authors.columns[f"METEOR-{module}"]) <= 1e-4) >= 0.98


def test_all_modules_follow_the_authors_values(authors):
    ours = meteor(authors.left, authors.right)
    assert np.corrcoef(ours, authors.columns["METEOR-all"])[0, 1] >= 0.99
