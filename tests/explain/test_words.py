import pytest

import fastsim


def units(text):
    trace = fastsim.load()._inspector.trace(text, "x")[0]
    return [text[start:end] for side, start, end in trace[["side", "start", "end"]] if side == 0]


def source(left, right):
    return [link.source for link in fastsim.explain(left, right).alignment]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('The "team" (still) e-mails.', ["The", "team", "still", "e-mails"]),
        ("two hundred and five and six", ["two hundred and five", "and", "six"]),
        ("one two, twenty-one thirty", ["one", "two", "twenty-one", "thirty"]),
        ("from -4 to 10-12", ["from", "-4", "to", "10", "12"]),
        ("  cafe\u0301  5km away", ["cafe\u0301", "5km", "away"]),
        ('"!', ['"!']),
    ],
)
def test_units_and_their_places(text, expected):
    assert units(text) == expected


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("2,000", "two thousand"),
        ("2000", "2,000.0"),
        ("1.5 million", "1,500,000"),
        ("three million four hundred thousand and twelve", "3400012"),
        ("two dozen", "twenty-four"),
        ("nineteen hundred", "1900"),
    ],
)
def test_numbers_match_by_value(left, right):
    assert source(left, right) == ["same number"]


@pytest.mark.parametrize(
    ("left", "right"),
    [("1.5", "15"), ("1,5", "15"), ("-4", "4"), ("12345678901234567890", "12345678901234567891")],
)
def test_other_values_do_not(left, right):
    assert not {"same number", "same word"} & set(source(left, right))


def test_unknown_words_match_by_identity_spelling_and_parts():
    assert source("Zorblatt", "zorblatt") == ["same word"]
    assert source("government", "govermnent") == ["spelling"]
    assert fastsim.score("kitchenware", "kitchenwarez") > fastsim.score("kitchenware", "plorvistan")


def test_an_acronym_is_one_word_with_or_without_its_stops():
    assert units("The U.S. team") == ["The", "U.S.", "team"]
    assert source("U.N.", "UN") == ["same word"]
