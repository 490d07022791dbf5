import math
import random
from pathlib import Path

import numpy as np
import pytest

import fastsim
from fastsim import coverage
from tests.random_texts import random_pairs

STORY = (
    "The town library reopened on Monday after a long repair. Its roof had leaked for years. "
    "The work cost 40,000 dollars, and a local baker paid for the new windows. "
    "Children can borrow six books at a time. The mayor did not attend the opening."
)


def filler(sentences, seed=0):
    rng = random.Random(seed)
    words = "river stone cloud engine violin garden winter harbour copper meadow lantern".split()
    return " ".join(" ".join(rng.choices(words, k=9)) + "." for _ in range(sentences))


@pytest.mark.parametrize(
    ("part", "whole"),
    [
        ("Paris", "The capital is Paris."),
        ("paris", "It is not Lyon, but Paris."),
        ("Children can borrow six books at a time.", STORY),
        ("Its roof had leaked for years. The mayor did not attend the opening.", STORY),
        (STORY, STORY),
        ("?", "Why?"),
        ("York", "She moved to New York."),
        ("July 1969", "They landed on 20 July 1969."),
        ("Paris", "It is not only Paris."),
        ("Paris", "Some said it was not Paris. It was Paris."),
    ],
)
def test_what_is_said_word_for_word_is_covered_in_full(part, whole):
    assert coverage(part, whole) == 1


@pytest.mark.parametrize(
    "part",
    [
        "The library reopened after a repair.",
        "Kids may borrow 6 books at a time.",
        "A baker paid for the windows, and the roof had leaked.",
    ],
)
def test_a_rewording_is_covered_however_much_else_is_said(part):
    alone, buried = coverage(part, [STORY, f"{filler(400)} {STORY} {filler(400, 1)}"])
    assert alone > 0.6 and buried == pytest.approx(alone, abs=0.05)


@pytest.mark.parametrize(
    ("part", "whole"),
    [
        ("Paris", "The capital is London."),
        ("Paris", "The capital is not Paris."),
        ("1985", "It opened in 1986."),
        ("$5", "It cost $5 million."),
        ("art", "There was a party."),
        ("The mayor attended the opening.", STORY),
        ("Children cannot borrow six books at a time.", STORY),
        ("Children can borrow nine books at a time.", STORY),
        ("The mayor attended.", "The mayor did not attend."),
        ("Take 5 mg daily.", "Take 50 mg daily with food."),
        ("The price of bread fell in May.", "The price of bread rose in May."),
        ("Volcanoes erupt when pressure builds.", STORY),
    ],
)
def test_what_is_contradicted_or_unsaid_is_not(part, whole):
    assert coverage(part, whole) < 0.5


def test_roles_and_rewordings_count_for_more_than_words():
    assert coverage("Acme bought Zenith.", "Zenith bought Acme.") < 0.3
    assert coverage("The meeting was cancelled.", "They called off the meeting.") > 0.8


@pytest.mark.parametrize(
    "part", ["The mayor paid for the new windows.", "The town library can borrow six books."]
)
def test_a_sentence_spliced_from_two_is_not_said(part):
    assert coverage(part, STORY) < 0.5


@pytest.mark.parametrize("model", ["default", Path(__file__).parents[1] / "format2/model.fsm"])
def test_a_model_of_any_release_brings_its_synonyms(model):
    pair = "We ship the blorp today.", "Yes, we ship the gift card today."
    plain = fastsim.load(model)
    assert coverage(*pair, model=plain) < 0.7
    assert coverage(*pair, model=plain.with_synonyms([["blorp", "gift card"]])) == 1


def test_another_name_of_the_answer_passes_and_a_rival_does_not():
    right = coverage(
        ["physician", "United States", "Barack Obama"], ["a doctor", "the USA", "Obama"]
    )
    wrong = coverage(["London", "George Washington"], ["Paris", "Abraham Lincoln"])
    assert right.min() > 0.15 > wrong.max()


def test_scattered_words_are_no_statement():
    part = "the old baker sold fresh bread near the station"
    pieces = [
        f"{filler(1, seed)[:-1]} {word} {filler(1, -seed)}"
        for seed, word in enumerate(part.split())
    ]
    assert coverage(part, " ".join(pieces)) < 0.45


def test_it_is_a_share_and_swapping_gives_precision():
    first, second = "The roof had leaked for years.", "A violinist won the garden prize."
    assert coverage(first, f"{first} {second}") == 1
    assert 0.3 < coverage(f"{first} {second}", first) < 0.7


def test_inputs_are_those_of_score():
    answers = ["It is Paris.", "Rome", None, " "]
    values = coverage([["Lyon", "Paris"], "Paris", "Paris", ["Paris"]], answers)
    assert values.dtype == np.float32 and values[0] == 1 and values[1] < 0.5
    np.testing.assert_array_equal(values, coverage("Paris", answers))
    assert type(coverage("a", "b")) is float and math.isnan(coverage(None, "b"))
    with pytest.raises(fastsim.TextError, match="right text at position 1 .*1,000,000 characters"):
        coverage("a", ["a", "a" * 1_000_001])
    assert math.isnan(coverage("a", "a" * 1_000_001, on_error="nan"))
    assert coverage("Paris", "It is Paris.", model="saarsheff-linear") == 1


def test_long_texts_on_both_sides():
    whole = filler(3000)
    sentences = whole.split(". ")
    assert coverage(". ".join(sentences[::-2]), whole) > 0.99
    assert coverage(whole.replace(".", "")[20_000:60_000], whole.replace(".", "")) > 0.95


def test_same_bits_on_every_path_and_in_any_batch(simd):
    parts, wholes = random_pairs(random.Random(0), 150)
    values = coverage(parts, wholes, workers=3, on_error="nan")
    alone = [coverage(*pair, on_error="nan") for pair in zip(parts, wholes, strict=True)]
    np.testing.assert_array_equal(values, np.float32(alone))
    assert np.nanmin(values) >= 0 and np.nanmax(values) <= 1


def test_explain_shows_what_is_missing_and_what_is_contradicted():
    part = "A local baker paid for the windows and the piano. The mayor attended the opening."
    found = fastsim.explain(part, STORY, coverage=True)
    assert found.score == coverage(part, STORY)
    assert sum(found.contributions.values()) == pytest.approx(found.score, abs=1e-5)
    missing = [word.text for word in found.unaligned_left]
    assert "piano" in missing and "baker" not in missing
    assert [(c.kind, c.right.text) for c in found.conflicts] == [("negation", "not")]
    assert all(
        STORY[link.right.start : link.right.end] == link.right.text for link in found.alignment
    )
    assert "missing: " in found.to_text() and "coverage" in found.to_html()
    assert math.isnan(fastsim.explain("", STORY, coverage=True).score)


@pytest.mark.parametrize(
    ("part", "whole", "clash"),
    [
        ("The bus left with 12 people.", "The bus left with 40 people.", ("number", "12", "40")),
        ("Acme bought Zenith.", "Zenith bought Acme.", ("role", "Acme", "Acme")),
        ("Ana sold the piano today.", "Ana sold the boat today.", ("replacement", "piano", "boat")),
    ],
)
def test_explain_names_the_clash(part, whole, clash):
    conflicts = fastsim.explain(part, whole, coverage=True).conflicts
    assert [(c.kind, c.left.text, c.right.text) for c in conflicts] == [clash]


@pytest.mark.parametrize(
    ("part", "whole"),
    [
        ("We refund within 50 days.", "We refund within 5 days. Shipping takes 50 days."),
        ("The room costs $80.", "The suite is $80 more. The room costs $120."),
        ("The bridge is closed.", "It is false that the bridge is closed."),
        ("The firm paid a bribe.", "Its lawyer denied that the firm paid a bribe."),
    ],
)
def test_words_that_stand_in_the_whole_may_still_be_contradicted(part, whole):
    assert fastsim.coverage(part, whole) < 0.7
