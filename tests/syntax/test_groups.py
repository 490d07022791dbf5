import re
from collections import Counter

import numpy as np
import pytest
from nltk.translate.nist_score import sentence_nist

from fastsim import ModelFileError
from fastsim._engine.pipeline import Pipeline
from fastsim._engine.syntax import annotate
from fastsim._native import _core
from fastsim._storage import Resource, bundled_resource
from tests.reference.lemmatizer import lemma
from tests.reference.tokenizer import lower, tokenize
from tests.reference.tree_lstm import encode

GROUPS = ["shallow", "entities", "reval"]
RESOURCES = ["tagger", "chunker", "recogniser", "parser", "reval"]


@pytest.fixture(scope="module")
def pairs(texts):
    """Pairs that share much, little and everything."""
    edited = [f"{text[len(text) // 3 :]} {texts[i - 1][:20]}" for i, text in enumerate(texts)]
    return [*zip(texts, edited, strict=True), *zip(texts, texts[:8], strict=False), texts[:2]]


def rows(group, pairs):
    pipeline = Pipeline([group])
    values = pipeline.features(*map(list, zip(*pairs, strict=True)))
    return [dict(zip(pipeline.columns, row, strict=True)) for row in values]


def typed_words(text, task):
    labels = annotate([text], task)[0]
    return [
        (label.split("-")[-1], lower(t)) for label, t in zip(labels, tokenize(text), strict=True)
    ]


def whole_entities(text):
    labels, found = annotate([text], "recogniser")[0], []
    for label, (kind, word) in zip(labels, typed_words(text, "recogniser"), strict=True):
        if label != "O":
            found.append((kind, word) if label[0] == "B" else (*found.pop(), word))
    return found


def overlap(a, b, types):
    a, b = (Counter(item for item in side if re.fullmatch(types, item[0])) for side in (a, b))
    return (a & b).total() / max((a | b).total(), 1)


def sequences(text):
    tags, labels = annotate([text])[0], annotate([text], "chunker")[0]
    return {
        "l": [lemma(lower(token), tag) for token, tag in zip(tokenize(text), tags, strict=True)],
        "p": tags,
        "c": [label.split("-")[-1] for label in labels if label[0] != "I"],
        "iob": labels,
    }


def test_widths_and_names():
    shallow, entities, reval = (Pipeline([group]).columns for group in GROUPS)
    assert (len(set(shallow)), len(set(entities)), reval) == (53, 44, ["REVAL"])
    assert {"SP-Oc(*)", "SP-Oc(UCP)", "SP-lNIST", "SP-pNIST-1", "SP-iobNISTi-5"} <= set(shallow)
    assert {"NE-Me(*)", "NE-Me(WEIGHT_QUANTITY)", "NE-Oe(**)", "NE-Oe(O)"} <= set(entities)


def test_chunk_overlaps(pairs):
    for pair, row in zip(pairs, rows("shallow", pairs), strict=True):
        words = [typed_words(text, "chunker") for text in pair]
        for name, value in list(row.items())[:13]:
            assert value == pytest.approx(overlap(*words, name[6:-1].replace("*", ".*"))), name


def test_nist_columns_equal_nltk(pairs):
    for (a, b), row in zip(pairs, rows("shallow", pairs), strict=True):
        for (key, hypothesis), reference in zip(
            sequences(a).items(), sequences(b).values(), strict=True
        ):
            name, shorter = f"SP-{key}NIST", 0
            for n in range(1, min(len(hypothesis), 5) + 1):
                wanted = sentence_nist([reference], hypothesis, n)
                assert row[f"{name}-{n}"] == pytest.approx(wanted, abs=1e-5)
                if n > 1:
                    assert row[f"{name}i-{n}"] == pytest.approx(wanted - shorter, abs=1e-5)
                shorter = wanted
            assert row[name] == row[f"{name}-5"]


def test_entity_overlaps(pairs):
    for pair, row in zip(pairs, rows("entities", pairs), strict=True):
        items = {
            "Me": [whole_entities(text) for text in pair],
            "Oe": [typed_words(text, "recogniser") for text in pair],
        }
        for name, value in row.items():
            types = {"*": "..+", "**": ".+"}.get(name[6:-1], name[6:-1])
            assert value == pytest.approx(overlap(*items[name[3:5]], types)), name


def test_part_of_a_name_overlaps_but_does_not_match():
    [row] = rows("entities", [("We met Maria Lopez in Paris.", "We met Maria Smith in Paris.")])
    assert (row["NE-Me(PER)"], row["NE-Me(LOC)"], row["NE-Me(ORG)"]) == (0, 1, 0)
    assert row["NE-Oe(PER)"] == pytest.approx(1 / 3)


def test_reval_equals_its_twin(pairs):
    wanted = [np.dot(*map(encode, pair, annotate(pair, "parser"))) for pair in pairs]
    # The compiled model rounds hidden states to eight bits.
    np.testing.assert_allclose([row["REVAL"] for row in rows("reval", pairs)], wanted, atol=0.01)


def test_reval_reads_meaning_and_structure():
    reval, others = Pipeline(["reval"]), ["A puppy sleeps on a rug.", "Prices fell in March."]
    close, far = reval.features("A dog sleeps on a carpet.", others)[:, 0]
    assert close > far + 0.3
    # The sum over a word's children hides their order, but not whose child a word is.
    moved = reval.features("The dog chased the old man.", ["The old dog chased the man."])[0, 0]
    assert moved < 0.999  # a bag of words would give 1


def test_reval_tells_unknown_words_apart():
    same, other = Pipeline(["reval"]).features(
        "кошка спит дома", ["Кошка спит дома", "цены растут быстро"]
    )
    assert same == pytest.approx(1, abs=0.1)
    assert other < 0.5


def test_every_simd_path_gives_the_same_bits(pairs, simd):
    left, right = map(list, zip(*pairs, strict=True))
    values = Pipeline(GROUPS).features(left, right)
    _core.select_simd("portable")
    np.testing.assert_array_equal(values, Pipeline(GROUPS).features(left, right))


def test_a_row_does_not_depend_on_earlier_rows(pairs):
    left, right = map(list, zip(*pairs, strict=True))
    pipeline = Pipeline(GROUPS)
    backwards = pipeline.features(left[::-1], right[::-1], workers=2)
    np.testing.assert_array_equal(pipeline.features(left, right, workers=1), backwards[::-1])


def test_extreme_texts_give_finite_values():
    texts = [
        "?",
        "a" * 60_000,
        "word " * 4096,
        "5 " * 4096,
        "😀",
        "\0",
        "9" * 60_000,
        "of a " * 2048,
    ]
    assert np.isfinite(
        Pipeline(GROUPS).features([a for a in texts for _ in texts], texts * 8)
    ).all()


def with_array(kind, name, array):
    return {kind: Resource(kind, {**bundled_resource(kind).arrays, name: array})}


@pytest.mark.parametrize("kind", RESOURCES)
def test_a_resource_of_the_wrong_size_or_type_is_refused(kind):
    for name, array in bundled_resource(kind).arrays.items():
        for damaged in (array[: min(len(array) - 1, 10)], array.astype(np.int64)):
            with pytest.raises(ModelFileError, match=kind):
                Pipeline(GROUPS, resources=with_array(kind, name, damaged))


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [("tagger", "lexicon", 45), ("reval", "vectors", -128), ("reval", "from_word_scales", 1e30)],
)
def test_a_value_out_of_range_is_refused(kind, name, value):
    damaged = np.full_like(bundled_resource(kind).arrays[name], value)
    with pytest.raises(ModelFileError, match=kind):
        Pipeline(GROUPS, resources=with_array(kind, name, damaged))


@pytest.mark.parametrize("kind", RESOURCES[:4])
def test_any_weights_give_finite_values(kind, texts):
    for size in (65, 1000):
        weights = np.random.default_rng(size).integers(-128, 128, size, np.int8)
        pipeline = Pipeline(GROUPS, resources=with_array(kind, "weights", weights))
        assert np.isfinite(pipeline.features(texts, texts[::-1])).all()
