import pickle
import random
import textwrap
from pathlib import Path

import numpy as np
import pytest

import fastsim
from fastsim._explain.records import DIFFERENCES
from fastsim._scoring.same import SAME_FROM, SAME_RADIUS
from tests.long_texts import town
from tests.needs import accurate_model

pytestmark = pytest.mark.filterwarnings("ignore::fastsim.LanguageWarning")


def listed_pairs():
    for line in Path(__file__).with_name("same_pairs.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            expected = line[1:-1]
        elif " | " in line:
            yield expected, *line.replace("\\n", "\n").split(" | ")


PAIRS = list(listed_pairs())
_, LEFT, RIGHT = zip(*PAIRS, strict=True)


def reason(left, right, model="default"):
    difference = fastsim.explain(left, right, model=model).difference
    return difference.kind if difference else "merges"


@pytest.mark.parametrize(("expected", "left", "right"), PAIRS)
def test_a_pair_gets_its_verdict(expected, left, right):
    allowed = {"merges", "meaning"} if expected == "unguarded" else {expected}
    assert reason(left, right) in allowed
    assert (fastsim.same(left, right) >= SAME_FROM) == (reason(left, right) == "merges")


@pytest.mark.parametrize("name", ["fast", "multilingual", "macro", "accurate"])
def test_every_model_keeps_what_a_guard_stops(name):
    model = accurate_model() if name == "accurate" else fastsim.load(name)
    stopped = [e not in ("merges", "unguarded", "meaning", "unreadable") for e, _, _ in PAIRS]
    assert model.same(LEFT, RIGHT)[stopped].max() < SAME_FROM
    assert model.same("It costs 10k dollars.", "it costs 10,000 dollars") >= SAME_FROM


@pytest.mark.parametrize(
    "pair",
    [
        ("They argued over time.", "They argued over overtime."),
        ("Buy a book case.", "Buy a bookcase case."),
        ("Pay for the work shop", "Pay for the work workshop"),
    ],
)
def test_a_word_that_is_joined_does_not_also_stand_alone(pair):
    assert fastsim.same(*pair) < 0.5


def test_it_takes_the_inputs_of_score():
    chances = fastsim.same(["Hello there", "Hello there", None], ["hello  there", "Bye", "Hello"])
    assert chances.dtype == np.float32
    assert chances[0] > 0.9 and chances[1] < 0.1 and np.isnan(chances[2])
    assert fastsim.same("Hello there", ["hello  there", "Bye"]).tolist() == chances[:2].tolist()
    assert fastsim.same(["Hello there"], [["Bye", "hello  there"]])[0] == chances[0]
    assert fastsim.same("Hello", "Hello") == 1 and len(fastsim.same([], [])) == 0
    with pytest.raises(fastsim.TextError):
        fastsim.same("\ud800", "Hello")
    assert np.isnan(fastsim.same("\ud800", "Hello", on_error="nan"))
    with pytest.raises(ValueError, match=r"0\.\.1"):
        fastsim.same("a", "b", score_cutoff=4)


def test_every_way_to_ask_gives_the_same_bits():
    model, count = fastsim.load(), len(PAIRS)
    chances = model.same(LEFT, RIGHT, workers=1)
    rows = np.arange(count)
    assert np.array_equal(model.same(RIGHT, LEFT, workers=3), chances)
    assert np.array_equal(model._same_indexed(LEFT + RIGHT, rows, rows + count), chances)
    assert [fastsim.explain(*pair[1:]).same for pair in PAIRS[::9]] == chances[::9].tolist()
    for cutoff in (0.001, 0.02, 0.5, 1):
        cut = model.same(LEFT, RIGHT, score_cutoff=cutoff)
        assert np.array_equal(cut, np.where(chances < cutoff, 0, chances))


@pytest.mark.parametrize("name", ["default", "multilingual", "micro"])
def test_search_finds_every_pair_that_merges(name):
    model = fastsim.load(name)
    every = [text for pair in PAIRS if pair[0] in ("merges", "unguarded") for text in pair[1:]]
    i, j = np.triu_indices(len(every), 1)
    merges = model._same_indexed(every, i, j, score_cutoff=SAME_FROM) > 0
    vectors = model.embed(every)
    assert np.einsum("ij,ij->i", vectors[i[merges]], vectors[j[merges]]).min() < SAME_RADIUS
    found = fastsim.near_duplicates(every, model=model, method="exact")
    assert (found[0].tolist(), found[1].tolist()) == (i[merges].tolist(), j[merges].tolist())


SPELT = ["BA 117", "Acme Ltd", "Suite 200", "+1 555 010 4477", "Zürich", "BA 118", "x + 1"]
RESPELT = ["BA117", "ACME LIMITED", "#200", "(555) 010-4477", "Zurich", "BA181", "x - 1"]


@pytest.mark.parametrize("method", ["exact", "index"])
def test_other_spellings_are_found_outside_the_radius(method):
    def pairs(texts, **options):
        i, j, _ = fastsim.near_duplicates(texts, method=method, **options)
        return list(zip(i.tolist(), j.tolist(), strict=True))

    within = [(row, row + len(SPELT)) for row in range(5)]
    assert pairs(SPELT + RESPELT) == within
    assert pairs(SPELT, against=RESPELT) == [(row, row) for row in range(5)]
    assert pairs({"name": SPELT + RESPELT, "city": ["Oslo"] * 7 + ["OSLO"] * 7}) == within
    assert pairs({"name": SPELT + RESPELT, "city": ["Oslo"] * 7 + ["Lima"] * 7}) == []
    groups = fastsim.duplicate_groups(SPELT + RESPELT, method=method)
    assert (groups[:7] == groups[7:]).tolist() == [True] * 5 + [False] * 2


def test_scraps_of_marks_and_words_get_a_chance():
    rng = random.Random(0)
    scraps = [
        *"#*_`\"'()[]<>/\\-+=!?.,:;|$% \n\n  é東",
        "a",
        "not",
        "5",
        "1.5",
        "Ann",
        "<b>",
        "x_y",
    ]
    left = ["".join(rng.choices(scraps, k=rng.choice([2, 5, 20, 200]))) + "z" for _ in range(1500)]
    right = [
        text[: (at := rng.randrange(len(text)))] + rng.choice(scraps) + text[at:] for text in left
    ]
    for name in ("default", "multilingual"):
        chances = fastsim.same(left, right, model=name)
        assert ((chances >= 0) & (chances <= 1)).all()


def long_text(sentence):
    sentences = town(800)
    return " ".join([*sentences[:500], sentence, *sentences[500:]])


@pytest.mark.parametrize(
    ("expected", "changed"),
    [
        ("value", "Give Ann 50 mg of the syrup at night."),
        ("negation", "Do not give Ann 5 mg of the syrup at night."),
        ("name", "Give Eva 5 mg of the syrup at night."),
        ("meaning", "Give Ann 5 mg of the powder at night."),
        ("meaning", "Give Ann 5 mg of the syrup at night. Then call the doctor."),
        ("limit", "Give Ann up to 5 mg of the syrup at night."),
        ("merges", "Give Ann 5mg of the syrup at nihgt."),
    ],
)
def test_one_change_decides_in_ten_thousand_words(expected, changed):
    left, right = long_text("Give Ann 5 mg of the syrup at night."), long_text(changed)
    chance, kind, _, _ = fastsim.load()._same_engine.explain(left, right)
    assert chance == fastsim.same(left, right)
    assert (chance >= SAME_FROM) == (expected == "merges")
    assert expected == "merges" or list(DIFFERENCES)[kind - 1] == expected


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("No, refunds are given.", "No refunds are given."),
        ("Buy Polish wax.", "Buy polish wax."),
        ("Stop, now go.", "Stop now, go."),
    ],
)
def test_a_comma_or_a_capital_decides_in_ten_thousand_words(left, right):
    assert fastsim.same(long_text(left), long_text(right)) < SAME_FROM


@pytest.mark.parametrize(
    "lay_out",
    [
        lambda sentences: textwrap.fill(" ".join(sentences), 50),
        lambda sentences: "\r\n".join(f"- {sentence}" for sentence in sentences),
        lambda sentences: "".join(f"<p>{sentence}</p>" for sentence in sentences),
        lambda sentences: "\n\n".join(f"> **{sentence}**" for sentence in sentences),
        lambda sentences: f"# {sentences[0]}\n\n## " + "\n\n---\n\n".join(sentences[1:]),
    ],
)
def test_layout_decides_nothing_in_ten_thousand_words(lay_out):
    assert fastsim.same(" ".join(town(800)), lay_out(town(800))) >= SAME_FROM


def test_a_long_text_in_another_order_is_kept():
    assert fastsim.same(" ".join(town(800)), " ".join(reversed(town(800)))) < SAME_FROM


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Он придёт завтра утром.", "Он не придёт завтра утром."),
        ("Er kommt morgen mit dem Zug.", "Er kommt morgen nicht mit dem Zug."),
        ("Le colis pèse 3,5 kg.", "Le colis pèse 35 kg."),
        ("Il a pris le pain sur la table.", "Il a pris la main sur la table."),
        ("我明天去上班。", "我明天不去上班。"),
    ],
)
@pytest.mark.parametrize("model", ["default", "multilingual"])
def test_other_languages_keep_their_differences(left, right, model):
    assert fastsim.same(left, right, model=model) < SAME_FROM
    assert fastsim.same(left, f" {left.lower()} ", model=model) >= SAME_FROM


def test_a_saved_model_keeps_its_synonyms(tmp_path):
    pair = "How do I book QPTO?", "How do I book a day of leave?"
    fastsim.load().with_synonyms([["QPTO", "a day of leave"]]).save(tmp_path / "own.fsm")
    model = fastsim.load(tmp_path / "own.fsm")
    assert fastsim.same(*pair) < SAME_FROM <= model.same(*pair)
    assert pickle.loads(pickle.dumps(model)).same(*pair) == model.same(*pair)


def test_explain_points_at_the_difference():
    why = fastsim.explain("Café: send it to  Oslo.", "Café: send it to Lima.")
    assert (why.difference.left.text, why.difference.right.text) == ("Oslo", "Lima")
    assert why.to_dict()["difference"]["kind"] == "name"
    for shown in (why.to_text(), why.to_html()):
        assert "a name differs (left[18] Oslo, right[17] Lima)" in shown
