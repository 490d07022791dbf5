import random

import numpy as np
import pytest

import fastsim
from fastsim._leaks import streaming

HIVES = (
    "Noor keeps 14 hives, and each gives 35 jars of honey. "
    "She sells a jar for $6. What does she earn?"
)
FERRY = "A ferry carries 40 cars on each trip across the bay. How many trips do 200 cars need?"
TASK = "Write a python function to reverse the words in a given string."
CHOICE = (
    "Which layer of the atmosphere holds most of its ozone?\n"
    "A. Troposphere\nB. Stratosphere\nC. Mesosphere"
)
BEFORE, AFTER = "The harbour was quiet that winter. " * 30, " Nobody had expected the snow." * 30


def kind_of(item, text):
    kinds = fastsim.find_leaks([item], [text])[2]
    return kinds[0] if len(kinds) else None


@pytest.mark.parametrize("frame", ["{}", BEFORE + "{}" + AFTER, "Question: {}\nAnswer: see below"])
@pytest.mark.parametrize(
    ("item", "text", "kind"),
    [
        (FERRY, FERRY, "copied"),
        (FERRY, FERRY.upper().replace(" TRIP ", "\n trip  "), "copied"),
        (FERRY, FERRY.replace("40", "forty"), "copied"),
        (FERRY, FERRY.replace("40", "1,250").replace("200", "7.5"), "renumbered"),
        (HIVES, HIVES.replace("Noor", "Carl").replace("35", "20"), "renumbered"),
        (
            HIVES,
            "At $6 a jar, how much does Carl make from the honey "
            "of 14 hives that yield 35 jars apiece?",
            "reworded",
        ),
        (
            FERRY,
            "To move 200 cars over the bay, 40 at a time, how many ferry crossings are needed?",
            "reworded",
        ),
        (TASK, "Given a string, reverse its words using a Python function.", "reworded"),
        (
            CHOICE,
            "Most ozone lies in which atmospheric layer? "
            "(a) Mesosphere (b) Troposphere (c) Stratosphere",
            "reworded",
        ),
        ("What is 12 times 7?", "What is 13 times 9?", "renumbered"),
        (
            "小明有12个苹果，吃了5个。他还剩几个苹果？",
            "小明有30个苹果，吃了8个。他还剩几个苹果？",
            "renumbered",
        ),
        (FERRY, "A bus carries 52 people. How many buses do 3 classes of 30 pupils need?", None),
        (HIVES, "Noor buys 3 jars of jam at $4 each and pays with $20. What is her change?", None),
        (TASK, TASK.replace("reverse", "count"), None),
        (
            CHOICE,
            CHOICE.replace("holds most of its ozone", "burns up the meteors that we see"),
            None,
        ),
        ("What is the capital of Peru?", "What is the capital of Chile?", None),
        ("what is the time", "Tell me what is the time in Lima.", None),
        ("Paris", "We flew to Paris, and then home.", None),
    ],
)
def test_the_kind_of_a_leak_whole_or_inside_a_text(item, text, kind, frame):
    assert kind_of(item, frame.format(text)) == kind


def test_a_very_short_item_is_found_as_a_line_of_its_own():
    assert kind_of("Paris", "Where?\nparis\nThanks") == "copied"
    assert kind_of("1998", "2002") is None


@pytest.mark.parametrize("frame", ["{}", BEFORE + "\n{}\n" + AFTER])
@pytest.mark.parametrize(
    ("item", "text", "kind"),
    [
        ("Factor 91.", "Factor 77.", "renumbered"),
        ("12*7", "13 * 9", "renumbered"),
        ("12 - 7", "15 - 9", "renumbered"),
        ("12 - 7", "10:30", None),
        ("Solve 3x2", "Solve 14x25", "renumbered"),
        ("The 1st prime?", "The 12th prime?", "renumbered"),
        ("Convert 1 mile", "Convert 3 miles", "renumbered"),
        ("Sum A1:B9", "Sum A2:B14", "renumbered"),
        ("Sum A1:B9", "Sum C1:D9", None),
        ("Sum A1:B9", "sum a1:b9", "copied"),
    ],
)
def test_a_renumbered_item_is_found_however_short(item, text, kind, frame):
    assert kind_of(item, frame.format(text)) == kind


def test_a_prompt_that_the_items_share_is_no_leak():
    prompt = "You are a careful tutor. Work through this exercise slowly, showing each step: "
    test = [prompt + text for text in (HIVES, FERRY, TASK)]
    i, j, _ = fastsim.find_leaks(test, [prompt + "Why do leaves turn red in autumn?", FERRY])
    assert (i.tolist(), j.tolist()) == ([1], [1])


def test_each_copy_of_an_item_is_reported_in_order():
    i, j, kind = fastsim.find_leaks(
        [FERRY, None, HIVES, " ", FERRY], [HIVES, "", f"{FERRY} {HIVES}", None]
    )
    assert list(zip(i, j, strict=True)) == [(0, 2), (2, 0), (2, 2), (4, 2)]
    assert kind.tolist() == ["copied"] * 4 and i.dtype == j.dtype == np.int64


@pytest.mark.parametrize(("test", "train"), [([], [FERRY]), ([FERRY], []), (["?!"], iter([]))])
def test_nothing_to_find(test, train):
    assert [len(column) for column in fastsim.find_leaks(test, train)] == [0, 0, 0]


def test_a_rows_result_depends_on_no_other_row(monkeypatch):
    rng, test = random.Random(0), [HIVES, FERRY, TASK, CHOICE]
    words = " ".join(test).split()

    def worn(text):
        return " ".join(w if rng.random() < 0.8 else rng.choice(words) for w in text.split())

    train = [" ".join(map(worn, rng.sample(test, rng.randint(1, 3)))) for _ in range(150)]
    whole = list(zip(*fastsim.find_leaks(test, train, workers=3), strict=True))
    alone = [fastsim.find_leaks(test, [text]) for text in train]
    assert len(whole) > 100
    assert whole == sorted(
        (i, j, k) for j, (at, _, kinds) in enumerate(alone) for i, k in zip(at, kinds, strict=True)
    )
    monkeypatch.setattr(streaming, "PAIRS_AT_ONCE", 7)
    monkeypatch.setattr(streaming, "_TEXTS_AT_ONCE", 40)
    assert whole == list(zip(*fastsim.find_leaks(test, iter(train)), strict=True))


def test_items_of_one_template_are_each_reported_once_for_a_text():
    sums = [f"What is {n} plus 7?" for n in range(40)]
    i, _, kind = fastsim.find_leaks(sums[:10], ["\n".join(sums[5:])])
    assert i.tolist() == list(range(10)) and kind.tolist() == ["renumbered"] * 5 + ["copied"] * 5


def test_a_text_of_any_length_is_searched():
    assert kind_of(FERRY, BEFORE * 1200 + FERRY) == "copied"


def test_a_text_that_cannot_be_read_is_named():
    with pytest.raises(fastsim.TextError, match="left text at position 2 holds a lone surrogate"):
        fastsim.find_leaks([FERRY, FERRY, "a \ud800"], [FERRY])
    with pytest.raises(fastsim.TextError, match="right text at position 1"):
        fastsim.find_leaks([FERRY], [FERRY, "a \ud800"])
    assert fastsim.find_leaks([FERRY], ["a \ud800", FERRY], on_error="nan")[1].tolist() == [1]
