"""What all the metrics, and their feature groups, have in common."""

import random
from functools import partial

import numpy as np
import pyarrow as pa
import pytest

from fastsim import TextError
from fastsim._engine.pipeline import Pipeline
from fastsim.metrics import beer, bleu, chrf, meteor, nist, rouge, ter

METRICS = [bleu, ter, meteor, nist, beer, chrf, rouge]
LEFT = ["The ferry left the harbour at dawn.", "She doesn't own a car.", "Prices rise quickly."]
RIGHT = [
    "At dawn the ferry leaves the port.",
    "She does not have a car.",
    "Prices are rising fast.",
]

each_metric = pytest.mark.parametrize("metric", METRICS)


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(["mt", "meteor", "beer"])


@pytest.mark.parametrize(
    ("hypothesis", "reference", "expected"),
    [
        ("", "", [0, 0, 0, 0, 0, 0, 0]),
        (" \n", "\t", [0, 0, 0, 0, 0, 0, 0]),
        ("", "cat", [0, 1, 0, 0, 0, 0, 0]),
        ("cat", "", [0, 1, 0, 0, 0, 0, 0]),
        ("cat", "cat", [1, 0, 1, 0, 1, 1, 1]),
        ("a", "a", [1, 0, 1, 0, 1, 1, 1]),
        ("cat", "dog", [0, 1, 0, 0, 0, 0, 0]),
    ],
)
def test_empty_and_one_word_texts_have_the_stated_values(hypothesis, reference, expected):
    assert [metric(hypothesis, reference) for metric in METRICS] == pytest.approx(expected)


@each_metric
def test_takes_batches_columns_and_single_texts(metric):
    scores = metric(LEFT, RIGHT)
    assert scores.dtype == np.float64
    assert scores.tolist() == [metric(a, b) for a, b in zip(LEFT, RIGHT, strict=True)]
    assert metric(pa.array(LEFT), np.array(RIGHT)).tolist() == scores.tolist()
    assert metric(LEFT, RIGHT[0]).tolist() == [metric(a, RIGHT[0]) for a in LEFT]
    assert metric([], []).shape == (0,)


@each_metric
def test_a_score_depends_on_neither_batch_nor_threads(metric):
    rng = random.Random(0)
    words = " ".join(LEFT + RIGHT).split()
    texts = [" ".join(rng.choices(words, k=rng.choice([0, 2, 9, 30, 90]))) for _ in range(600)]
    alone = [metric(a, b) for a, b in zip(texts[:300], texts[300:], strict=True)]
    assert metric(texts[:300], texts[300:], workers=3).tolist() == alone


@each_metric
def test_missing_text_gives_nan(metric):
    assert np.isnan(metric([None, "a", "a"], ["a", np.nan, "a"])).tolist() == [True, True, False]


@each_metric
def test_bad_input_names_its_place(metric):
    with pytest.raises(ValueError, match="hypotheses has 3 texts and references has 1"):
        metric(LEFT, RIGHT[:1])
    with pytest.raises(TypeError, match="hypotheses: expected a str at position 1, got list"):
        metric(["a", ["b"]], ["a", "b"])
    with pytest.raises(TypeError, match=r"references: .* position 1, got int in a list"):
        metric(["a", "b"], ["a", ["b", 1]])
    with pytest.raises(ValueError, match=r"pass list\(zip\(\*references\)\)"):
        metric(LEFT, [RIGHT, RIGHT])


@each_metric
def test_a_list_of_references_passes_over_the_missing_and_the_refused(metric):
    alone = metric(LEFT[0], RIGHT[0])
    rows = [[None, RIGHT[0]], RIGHT[0], ("\ud800", RIGHT[0]), [None], []]
    np.testing.assert_array_equal(metric(LEFT[0], rows, on_error="nan"), [alone] * 3 + [np.nan] * 2)
    with pytest.raises(TextError, match="right text at position 2"):
        metric(LEFT[0], rows)


@pytest.mark.parametrize("metric", [meteor, beer])
def test_meteor_and_beer_take_the_best_reference(metric):
    assert metric(LEFT, [RIGHT] * 3).tolist() == [max(metric(text, RIGHT)) for text in LEFT]


@each_metric
@pytest.mark.parametrize(
    ("text", "reason"), [("x" * 65_537, "65,536 characters"), ("\ud800", "surrogate")], ids=[0, 1]
)
def test_refused_text_is_an_error_or_nan(metric, text, reason):
    with pytest.raises(TextError, match=f"right text at position 1 .*{reason}"):
        metric(["a", "a"], ["a", text])
    assert np.isnan(metric(["a", "a"], ["a", text], on_error="nan")).tolist() == [False, True]


@pytest.mark.parametrize("metric", [ter, beer, partial(rouge, variant="Lsum")])
def test_the_costly_metrics_limit_the_number_of_words(metric):
    with pytest.raises(TextError, match="4,096 tokens"):
        metric("a " * 4097, "a")


def test_groups_give_the_public_metrics(pipeline):
    modules = ["exact", "stem", "synonym", "paraphrase"]
    expected = {
        "BLEU": bleu(LEFT, RIGHT),
        "TER": ter(LEFT, RIGHT),
        "METEOR-all": meteor(LEFT, RIGHT),
        **{f"METEOR-{module}": meteor(LEFT, RIGHT, modules=module) for module in modules},
        "BEER": beer(LEFT, RIGHT),
    }
    assert pipeline.columns == list(expected)
    rows = pipeline.features(LEFT, RIGHT)
    np.testing.assert_array_equal(rows, np.array(list(expected.values()), np.float32).T)
    assert (rows.std(axis=0) > 0).all()


def test_groups_ignore_spacing_composition_and_curly_quotes(pipeline):
    texts = ['The café isn\'t "open".', " The\u00a0cafe\u0301  isn’t “open”.\n"]
    plain, fancy = pipeline.features(texts, "The café isn't open today.")
    assert plain.tolist() == fancy.tolist()


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("break " * 4000, "breaks " * 2000 + "break " * 2000),
        ("a b " * 2048, "b b a " * 1365),
        ("y" * 60_000, "y" * 59_999),
        ("ω" * 60_000, "ωψ" * 30_000),
        ("a\0b", "a\0c"),
        ("a " * 4096, "a"),
    ],
    ids=range(6),
)
def test_extreme_texts_get_bounded_scores(pipeline, left, right):
    rows = pipeline.features([left, right], [right, left])
    assert np.isfinite(rows).all() and (rows >= 0).all()
    assert (np.delete(rows, pipeline.columns.index("TER"), axis=1) <= 1).all()
    assert (rows[:, pipeline.columns.index("BEER")] > 0).all()
