import random

import numpy as np
import pytest

import fastsim
from fastsim import find_contained
from fastsim._leaks import streaming

QUESTION = (
    "Mara buys 12 pencils and gives 5 of them to her brother. How many pencils does Mara keep?"
)
AROUND = "The harbour was quiet that winter. {} Nobody had expected the ferry to return so early."


def pairs(*arguments, **options):
    i, j, _ = find_contained(*arguments, **options)
    return list(zip(i.tolist(), j.tolist(), strict=True))


def test_copies_rewordings_and_changed_details():
    forms = [
        QUESTION.upper().replace(" ", "\n"),
        QUESTION.replace("buys", "purchases").replace("of them ", ""),
        QUESTION.replace("12", "30").replace("5", "8").replace("Mara", "Tessa"),
        "Tom walks 3 miles to school. How many miles does he walk in a week?",
    ]
    texts = [AROUND.format(form) for form in forms]
    i, j, values = find_contained([None, QUESTION], texts)
    assert (i.tolist(), j.tolist()) == ([1, 1], [0, 1])
    assert values.tolist() == [1, fastsim.coverage(QUESTION, texts[1])]
    assert pairs(QUESTION, texts, threshold=0.25) == [(0, 0), (0, 1), (0, 2)]


def test_no_copy_is_missed_however_short_long_or_repetitive():
    rng = random.Random(0)
    words = ["a", "ab", "b", "?", "7", "é", "東", "ไทย", "not"]
    texts = [" ".join(rng.choices(words, k=size)) for size in (1, 5, 60, 60, 3000)]
    parts = [texts[-1]]
    for text in texts:
        for size in (1, 2, 3, 5, 9, 40, 900):
            start = rng.randrange(len(text.split()))
            parts.append(" ".join(text.split()[start : start + size]))
    copies = {
        (i, j)
        for i, part in enumerate(parts)
        for j, text in enumerate(texts)
        if f" {part} " in f" {text} "
    }
    assert copies <= set(pairs(parts, texts, threshold=1))


def test_only_a_long_copy_may_start_inside_a_word():
    assert pairs(["art", QUESTION], ["a party", "(Art)", f"Q:\\n{QUESTION}7"]) == [(0, 1), (1, 2)]


def test_a_prompt_that_all_parts_share_is_no_match():
    prompt = (
        "Answer the following question step by step, and give the final result on its own line:"
    )
    parts = [f"{prompt} what is item{n} times thing{n} plus part{n}?" for n in range(60)]
    assert pairs(parts, [f"{prompt} name a river.", AROUND.format(parts[7])]) == [(7, 1)]


def test_a_shared_prompt_does_not_make_up_for_another_question():
    prompt = (
        "You are a careful tutor. Read the question below, work through it step by step, check "
        "each step twice, and give the final result on a line of its own, with no other remarks."
    )
    parts = [f"{prompt} Add item{n} to thing{n}." for n in range(20)]
    parts += [f"{prompt} Who was the first king of the old island of Malta?"]
    other = f"{prompt} Who was the first coach of the old football team in Leeds?"
    reworded = f"{prompt} Who was the very first king of the old island of Malta?"
    assert fastsim.coverage(parts[20], other) > 0.7
    assert pairs(parts, [other, reworded]) == [(20, 1)]


def test_a_stream_is_read_in_batches(monkeypatch):
    monkeypatch.setattr(streaming, "_TEXTS_AT_ONCE", 2)
    parts = [QUESTION.replace("keep", word) for word in ("keep", "have", "own", "retain")]
    texts = ["", AROUND.format(QUESTION), None, "nothing", parts[2].replace("buys", "gets")]
    expected = find_contained(parts, texts)
    assert len(expected[0]) == 8
    np.testing.assert_array_equal(find_contained(parts, iter(texts), workers=2), expected)
    assert pairs(parts, iter([])) == pairs([], texts) == []
    with pytest.raises(fastsim.TextError, match="right text at position 5 holds a lone surrogate"):
        find_contained(parts, iter([*texts, "\ud800"]))
    assert pairs(QUESTION, iter(["\ud800", QUESTION]), on_error="nan") == [(0, 1)]


@pytest.mark.parametrize("threshold", [0, 4.0, float("nan"), "0.5"])
def test_the_threshold_is_a_coverage(threshold):
    with pytest.raises(ValueError, match="above 0 and up to 1"):
        find_contained("a", "a", threshold=threshold)
