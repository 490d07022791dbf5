import enum
import json
from xml.etree import ElementTree

import numpy as np
import pytest

import fastsim
from fastsim.cli import main

LEFT, RIGHT = "The old  ferry carries 2,000 cars.", "The boat carries two thousand cars each day."


@pytest.mark.parametrize("model", ["default", "hybrid", "saarsheff-linear"])
@pytest.mark.parametrize("right", [RIGHT, LEFT, "Violins need tuning."])
def test_contributions_add_up_to_the_raw_score(model, right):
    explanation = fastsim.explain(LEFT, right, model=model)
    assert explanation.score == fastsim.score(LEFT, right, model=model)
    assert sum(explanation.contributions.values()) == pytest.approx(explanation.raw_score, abs=1e-4)
    assert min(max(explanation.raw_score, 0), 5) == pytest.approx(explanation.score, abs=1e-5)
    assert (
        explanation.has_alignment == (model == "default") == ("topic" in explanation.contributions)
    )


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


def test_a_rewording_has_no_conflict():
    assert fastsim.explain(LEFT, RIGHT).conflicts == []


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
