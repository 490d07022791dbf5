import random

import numpy as np
import pytest

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._engine.texts import as_batch
from fastsim._native import _core
from fastsim._storage import Resource, array_words, bundled_resource
from tests.random_texts import random_pairs


@pytest.fixture(scope="module")
def matcher():
    return Pipeline(["matcher"])


def units(matcher, text):
    """The names of the records that make up each unit."""
    names = array_words(matcher.resources["matcher"].arrays["words"])
    parts = _core.matcher_units(matcher.plan, as_batch([text]), False)[1]["parts"]
    return [[names[k] for k in unit if k and "noise" not in names[k]] for unit in parts]


def test_phrases_values_and_acronyms_are_one_unit_each(matcher):
    assert units(matcher, "They called off the talks.") == [
        ["they"],
        ["called off"],
        ["the"],
        ["talks"],
    ]
    assert [unit[0] for unit in units(matcher, "$1,200 on 3 May")] == ["<money>", "on", "<date>"]
    assert units(matcher, "the WHO and who") == [["the"], ["WHO"], ["and"], ["who"]]
    assert units(matcher, "SO WHO CAME")[1] == ["who"]


def test_an_unknown_word_is_made_of_its_pieces(matcher):
    assert units(matcher, "thunderteapot") == [["thunder", "teapot"]]
    assert units(matcher, "Ελλάδα") == [[]] == units(matcher, "...")


def test_a_slip_an_accent_and_markup_are_read_past(matcher):
    typos = "definately resturant recieve libary"
    assert units(matcher, typos) == [["definitely"], ["restaurant"], ["receive"], ["library"]]
    assert units(matcher, "a <b>naïve</b> [plan](docs/x.md)") == [["a"], ["naive"], ["plan"]]
    assert units(matcher, "a manger") != [["a"], ["manager"]]
    assert units(matcher, "the U.S. by Wed.")[1:] == [["US"], ["by"], ["wednesday"]]
    assert ["div"] in units(matcher, "what is a <div>")


def test_swapping_the_texts_swaps_only_the_coverages(matcher):
    left, right = random_pairs(random.Random(0), 300)
    forwards = matcher.features(left, right, on_error="nan")
    backwards = matcher.features(right, left, on_error="nan")
    np.testing.assert_array_equal(forwards, backwards[:, [0, 1, 3, 2]])
    assert np.isfinite(forwards).all(1).mean() > 0.8


def test_every_simd_path_gives_the_same_bits():
    matcher = Pipeline(["matcher", "matcher_fast"])
    left, right = random_pairs(random.Random(1), 300)
    left, right = [*left, " ".join(left[:30])], [*right, " ".join(right[:30])]
    best, rows = _core.simd_level(), []
    try:
        for level in ("portable", "neon", "avx2", "avx512"):
            if _core.select_simd(level):
                rows.append(matcher.features(left, right, on_error="nan"))
    finally:
        _core.select_simd(best)
    for other in rows[1:]:
        np.testing.assert_array_equal(rows[0], other)


def test_it_tells_which_text_says_more(matcher):
    [row] = matcher.features(
        ["The boiler is leaking."], ["The boiler is leaking and makes a noise."]
    )
    _, same, left_covered, right_covered = row
    assert left_covered > 0 > right_covered and same < 0


def test_training_starts_from_the_score(matcher):
    left, right = random_pairs(random.Random(2), 300)
    left, right = [*left, " ".join(left[:30])], [*right, " ".join(right[:30])]
    expected = matcher.features(left, right, on_error="nan")[:, 0]
    found = Pipeline(["matcher_details"]).features(left, right, on_error="nan")[:, 0]
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("model", ["default", "fast"])
@pytest.mark.parametrize(
    ("text", "respelt", "reworded"),
    [
        ("The red box!", "The red box.", "That red box!"),
        ("We walked 3 km home.", "we walked 3 km home", "We walked 3 km to home."),
        ("What a big café", "What a BIG Café !", "What a large café"),
    ],
)
def test_one_wording_outscores_any_other(model, text, respelt, reworded):
    scores = fastsim.load(model).score([text] * 2, [respelt, reworded])
    assert 5 > scores[0] > 4.95 > scores[1]


@pytest.mark.parametrize("model", ["default", "fast"])
def test_marks_and_tags_that_units_leave_out_get_no_top_score(model):
    pairs = [
        ("return a - b;", "return a * b;"),
        ("if (!valid) return;", "if (valid) return;"),
        ("No, smoking is allowed.", "No smoking is allowed."),
        ("<min>5</min>", "<max>5</max>"),
        ("Get it [here](a/v1.zip)", "Get it [here](b/v2.zip)"),
        ("He will re-sign today", "He will resign today"),
        ("Password: abCD12xy", "Password: ABcd12XY"),
        ("You left.", "You left?"),
    ]
    assert fastsim.load(model).score(*zip(*pairs, strict=True)).max() < 4.9


def test_no_run_of_a_layer_can_overflow():
    """csrc/matcher/layers.inc adds 16 inputs without saturation, two of each four in a lane."""
    arrays = bundled_resource("matcher").arrays
    # The judge's last inputs are its evidence, whose sums are looked up.
    layers = [arrays["judge/0/weights"][:-4], arrays["judge/1/weights"]]
    for weights in [*layers, arrays["head/hidden/weights"], arrays["fast_head/hidden/weights"]]:
        runs = weights.astype(int).reshape(-1, 4, weights.shape[1], 2, 2)
        for sign in (1, -1):
            assert 127 * (sign * runs).clip(0).sum((1, 4)).max() <= 32767


def test_a_text_is_read_alike_alone_and_in_a_pair():
    unknown = " ".join(f"{start}{end}ish" for start in "bcdfgh" for end in ("olt", "urb", "ask"))
    left, right = random_pairs(random.Random(3), 40)
    left, right = [*left, unknown + " recieve"], [*right, "recieve " + unknown]
    paired = fastsim.score(left, right, on_error="nan")
    np.testing.assert_array_equal(paired, fastsim.cdist(left, right, on_error="nan").diagonal())


@pytest.mark.parametrize(
    "damage",
    [
        {"records": lambda records: records[:-1]},
        {"records": lambda records: records * 0},
        {"relations": lambda entries: entries | 1},
        {"relations": lambda entries: entries[-8:]},
        {"judge/0/weights": lambda weights: weights[1:]},
        {"head/hidden/bias": lambda bias: bias[1:]},
        {"head/outputs/weights": lambda weights: weights * np.float32(1e30)},
    ],
)
def test_a_damaged_resource_is_refused(damage):
    arrays = bundled_resource("matcher").arrays
    damaged = {name: damage.get(name, np.asarray)(array) for name, array in arrays.items()}
    with pytest.raises(fastsim.ModelFileError):
        Pipeline(["matcher"], resources={"matcher": Resource("matcher", damaged)})
