import functools

import numpy as np
import pytest

from fastsim._engine.syntax import annotate, annotator
from fastsim._native import _core
from fastsim._storage import Resource, bundled_resource
from tests.reference import syntax as twin
from tests.reference.entity_rules import apply_rules
from tests.reference.tokenizer import tokenize

TASKS = ["tagger", "chunker", "recogniser", "parser"]


@functools.cache
def twin_labels(text, task):
    names, tags = _core.syntax_label_names(task), [twin.PENN[word.tag] for word in twin.tag(text)]
    if task == "recogniser":
        return apply_rules(tokenize(text), tags, [names[label] for label in twin.recognise(text)])
    if task == "chunker":
        return [names[label] for label in twin.chunk(text)]
    return tags if task == "tagger" else twin.parse(text)


def segments(text, task):
    found = []
    for token, label in zip(tokenize(text), annotate([text], task)[0], strict=True):
        if label.startswith("B-"):
            found.append(f"{label[2:]}: {token}")
        elif label != "O":
            found[-1] += f" {token}"
    return found


@pytest.mark.parametrize("task", TASKS)
def test_equals_its_twin(task, texts, simd):
    assert annotate(texts, task) == [twin_labels(text, task) for text in texts]


@pytest.mark.parametrize(
    ("text", "word", "tag"),
    [
        ("She will book a table.", "book", "VB"),
        ("She read the book.", "book", "NN"),
        ("He opened the can.", "can", "NN"),
        ("He can open it.", "can", "MD"),
        ("They have painted it.", "painted", "VBN"),
        ("They painted it.", "painted", "VBD"),
        ("The glorp is snorfling.", "glorp", "NN"),
        ("The glorp is snorfling.", "snorfling", "VBG"),
        ("Two Dogs Chase A Ball", "Dogs", "NNS"),
        ("we flew to paris", "paris", "NNP"),
    ],
)
def test_tags_depend_on_context(text, word, tag):
    assert annotate([text])[0][tokenize(text).index(word)] == tag


def test_chunks():
    chunks = segments("The old man has been sitting on a bench.", "chunker")
    assert chunks == ["NP: The old man", "VP: has been sitting", "PP: on", "NP: a bench"]


@pytest.mark.parametrize("recase", [str, str.lower, str.title])
def test_entities_need_no_capitals(recase):
    found = segments(recase("Maria Lopez flew to Paris on Monday"), "recogniser")
    assert [entity.lower() for entity in found] == [
        "per: maria lopez",
        "loc: paris",
        "date: monday",
    ]


def test_capitals_alone_make_no_entity():
    assert segments("Small Dogs Chase Balls Across The Yard", "recogniser") == []


@pytest.mark.parametrize(
    ("phrase", "kind"),
    [
        ("45 degrees", "ANGLE_QUANTITY"),
        ("2.5km", "DISTANCE_QUANTITY"),
        ("twenty miles", "DISTANCE_QUANTITY"),
        ("3 square miles", "SIZE_QUANTITY"),
        ("90km/h", "SPEED_QUANTITY"),
        ("30 miles an hour", "SPEED_QUANTITY"),
        ("20°C", "TEMPERATURE_QUANTITY"),
        ("5 million tons", "WEIGHT_QUANTITY"),
        ("12 volts", "MEASURE"),
        ("€40", "MONEY"),
        ("7 per cent", "PERCENT"),
        ("Monte Carlo method", "METHOD"),
        ("Manhattan Project", "PROJECT"),
        ("Linux system", "SYSTEM"),
    ],
)
def test_rules(phrase, kind):
    assert f"{kind}: {' '.join(tokenize(phrase))}" in segments(f"We used {phrase}", "recogniser")


def test_content_words_are_the_heads():
    assert annotate(["A cat sat on the mat"], "parser") == [[1, 2, -1, 5, 5, 2]]


def test_every_parse_is_one_tree(texts):
    for heads in annotate([*texts, "word " * 4096, ". " * 4096], "parser"):
        assert heads.count(-1) == 1
        ancestors = np.array([*heads, -1])
        for _ in range(13):
            ancestors = ancestors[ancestors]
        assert (ancestors == -1).all()


@pytest.mark.parametrize("task", TASKS)
def test_a_blank_text_has_no_labels(task):
    assert annotate(["", " "], task) == [[], []]


def test_the_learner_equals_its_twin(texts):
    trainer = _core.SyntaxTrainer("tagger", bundled_resource("tagger"), 3000, 5)
    reference = twin.Perceptron(3000, 5)
    for text in texts[:20]:
        gold = annotator("tagger").labels(text)
        trainer.learn(text, gold)
        twin.tag(text, reference.chooser(gold))
    np.testing.assert_allclose(trainer.averaged_weights(), reference.total / reference.time, 1e-5)


@pytest.mark.parametrize("task", ["chunker", "parser"])
def test_the_learner_fits_what_it_is_shown(task, texts):
    tagger = bundled_resource("tagger")
    gold = [annotator(task).labels(text) for text in texts[:8]]
    trainer = _core.SyntaxTrainer(task, tagger, 100_000, 20)
    for text, labels in 30 * list(zip(texts, gold, strict=False)):
        trainer.learn(text, labels)
    weights = trainer.averaged_weights()
    student = Resource(task, {"weights": np.int8(weights * 127 / np.abs(weights).max())})
    model = _core.SyntaxAnnotator(task, [tagger, student])
    assert [model.labels(text) for text in texts[:8]] == gold


@pytest.mark.parametrize(
    ("task", "gold"),
    [("tagger", [0]), ("tagger", [0, 45]), ("chunker", [-1, 0]), ("parser", [2, -1])],
)
def test_the_learner_refuses_bad_labels(task, gold):
    with pytest.raises(ValueError, match="label"):
        _core.SyntaxTrainer(task, bundled_resource("tagger"), 1000, 0).learn("two words", gold)
