import enum
import json
import random
from xml.etree import ElementTree

import numpy as np
import pytest

import fastsim
from fastsim.cli import main
from tests.format2.make_model import MODEL as RELEASED
from tests.random_texts import random_pairs

LEFT, RIGHT = "The old  ferry carries 2,000 cars.", "The boat carries two thousand cars each day."


@pytest.mark.parametrize("model", ["default", "fast", RELEASED, "hybrid", "saarsheff-linear"])
@pytest.mark.parametrize("right", [RIGHT, LEFT, "Violins need tuning."])
def test_contributions_add_up_to_the_raw_score(model, right):
    explanation = fastsim.explain(LEFT, right, model=model)
    assert explanation.score == fastsim.score(LEFT, right, model=model)
    assert sum(explanation.contributions.values()) == pytest.approx(explanation.raw_score, abs=1e-4)
    assert min(max(explanation.raw_score, 0), 5) == pytest.approx(explanation.score, abs=1e-5)
    assert explanation.has_alignment == (model not in ("hybrid", "saarsheff-linear"))


def test_the_loss_is_charged_to_the_words_that_cause_it():
    pair = "We planted 12 trees in the yard today.", "Today we planted 40 trees in the garden."
    parts = fastsim.explain(*pair).contributions
    assert set(parts) == {"baseline", "word order and form", "12 / 40", "yard / garden"}
    assert min(parts, key=parts.get) == "12 / 40"
    added = fastsim.explain("The door is open.", "The door is not open.")
    assert added.contributions["only right: not"] == pytest.approx(added.score - 5)


def test_many_changes_are_charged_together():
    why = fastsim.explain(
        "Violins need tuning before every concert, as cold air tightens their thin steel strings.",
        "Farmers harvest wheat in late August, when warm winds have dried its golden ears.",
    )
    assert "other words" in why.contributions and len(why.contributions) <= 19
    assert sum(why.contributions.values()) == pytest.approx(why.score, abs=1e-4)


def test_a_model_that_a_release_saved_is_explained_by_its_own_features():
    why = fastsim.explain("The door is open.", "The door is not open.", model=RELEASED)
    assert why.alignment and {"topic", "negation conflict"} <= set(why.contributions)


def test_every_word_is_aligned_or_not_with_its_place_and_weight():
    explanation = fastsim.explain(LEFT, RIGHT)
    links = {(link.left.text, link.right.text): link.source for link in explanation.alignment}
    assert links["2,000", "two thousand"] == "same number"
    assert links["cars", "cars"] == "same word" and links["ferry", "boat"] == "word vectors"
    assert "day" in [word.text for word in explanation.unaligned_right]
    for side, text in (("left", LEFT), ("right", RIGHT)):
        words = {getattr(link, side) for link in explanation.alignment}
        words = [*words, *getattr(explanation, f"unaligned_{side}")]
        assert all(text[word.start : word.end] == word.text for word in words)
        assert sum(word.weight for word in words) == pytest.approx(1)


@pytest.mark.parametrize(
    ("left", "right", "kind", "word"),
    [
        ("The museum is open today.", "The museum is not open today.", "negation", "open"),
        ("We planted 12 trees in the yard.", "We planted 40 trees in the yard.", "number", "40"),
        ("The soup was too hot to eat.", "The soup was too cold to eat.", "antonym", "cold"),
        ("The farmer followed the goat.", "The goat followed the farmer.", "role", None),
        ("I can't open the file.", "I can open the file.", "negation", "open"),
        ("How do I pin the channel?", "How do I unpin the channel?", "antonym", "unpin"),
        ("Send it from Leeds to York.", "Send it from York to Leeds.", "direction", "York"),
        ("Pour 2 litres in.", "Pour 2 gallons in.", "unit", "2 gallons"),
    ],
)
def test_conflicts_are_named(left, right, kind, word):
    [conflict] = fastsim.explain(left, right).conflicts
    assert conflict.kind == kind and word in (None, conflict.right.text)


def test_a_conflict_inside_a_rewording_is_named():
    left = "The ferry takes 2,000 cars a day to the island."
    right = "Each day the boat carries two hundred cars to the island."
    assert [conflict.kind for conflict in fastsim.explain(left, right).conflicts] == ["number"]


@pytest.mark.parametrize("model", ["default", "fast"])
def test_contributions_have_readable_names(model):
    assert [
        name for name in fastsim.explain(LEFT, RIGHT, model=model).contributions if "_" in name
    ] == []


@pytest.mark.parametrize(
    "pair",
    [
        (LEFT, RIGHT),
        ("The shop isn't open.", "The shop is closed."),
        ("The ticket is not refundable.", "The ticket is nonrefundable."),
        ("The cat chased the mouse.", "The mouse was chased by the cat."),
        ("Fly from Rome to Oslo.", "Fly to Oslo from Rome."),
        ("We sell tea and juice.", "We sell juice and tea."),
        ("The path is 5 miles long.", "The path is 8 km long."),
        ("Violins have 4 strings.", "The ferry is not here on day 5."),
    ],
)
def test_a_rewording_or_another_subject_has_no_conflict(pair):
    assert fastsim.explain(*pair).conflicts == []


def test_each_conflict_of_a_pair_is_named():
    why = fastsim.explain(
        "Ann paid $5 for 2 pears and did not eat.", "Ann paid $6 for 3 pears and ate."
    )
    assert [(conflict.kind, conflict.right.text) for conflict in why.conflicts] == [
        ("number", "$6"),
        ("number", "3"),
        ("negation", "ate"),
    ]


def test_any_pair_adds_up_and_has_conflicts_only_if_it_is_not_the_same():
    for left, right in zip(*random_pairs(random.Random(0), 150), strict=True):
        if np.isnan(fastsim.score(left, right, on_error="nan")):
            continue
        why = fastsim.explain(left, right)
        assert sum(why.contributions.values()) == pytest.approx(why.score, abs=1e-4)
        assert "cross-encoder" not in why.contributions and (why.same < 0.5 or not why.conflicts)


def test_user_text_is_escaped():
    hostile = '<script>alert("x")</script> & \x1b[2J\0 \uffff </svg>'
    explanation = fastsim.explain(hostile, "a <b> script")
    for markup in (explanation.to_html(), explanation._repr_html_()):
        assert "<script" not in markup and "<b>" not in markup and markup.count("</svg>") == 1
        ElementTree.fromstring(markup[markup.index("<svg") : markup.index("</svg>") + 6])
    assert "\x1b" not in explanation.to_text() and "\x1b[3" in explanation.to_text(color=True)
    assert json.loads(explanation.to_json())["left"] == hostile


def test_missing_text_has_no_score_and_a_batch_is_refused():
    explanation = fastsim.explain(None, "text")
    assert json.loads(explanation.to_json())["score"] is None and "blank" in explanation.to_html()
    with pytest.raises(TypeError, match="left"):
        fastsim.explain(["a"], ["b"])


def test_a_subclass_of_str_is_read_as_its_text():
    label = enum.Enum("Label", {"BOAT": RIGHT}, type=str).BOAT
    assert fastsim.explain(np.array([LEFT])[0], label) == fastsim.explain(LEFT, RIGHT)


def test_the_keys_of_the_json_are_kept():
    found = fastsim.explain("We planted 12 trees.", "We planted 40 trees.").to_dict()
    assert list(found["alignment"][0]) == ["left", "right", "similarity", "source"]
    assert list(found["conflicts"][0]) == ["kind", "probability", "left", "right"]
    assert list(found["conflicts"][0]["left"]) == ["text", "start", "end", "weight"]


def test_the_command_writes_each_format(tmp_path, capfd):
    assert main(["explain", LEFT, RIGHT, "--json"]) == 0
    assert json.loads(capfd.readouterr().out) == fastsim.explain(LEFT, RIGHT).to_dict()
    assert main(["explain", LEFT, RIGHT]) == 0
    assert "ferry ~ boat" in capfd.readouterr().out
    assert main(["explain", LEFT, RIGHT, "-o", str(tmp_path / "why.html")]) == 0
    assert (tmp_path / "why.html").read_text() == fastsim.explain(LEFT, RIGHT).to_html()
