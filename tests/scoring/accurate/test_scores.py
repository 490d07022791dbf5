"""What every model promises holds for `accurate` too."""

import multiprocessing
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastsim
from fastsim._scoring.catalog import bundled_path
from fastsim._storage import read_container
from fastsim.cli import main
from tests.docs.sections import run_example

LEFT = [
    "The café doesn't open on Sundays.",
    'She said "no" to the offer.',
    "How do I get rid of mice?",
    "Rain",
    "Shares fell 3% after the bank cut its forecast, and they have not recovered since.",
    "東京 is large 👍🏽",
]
RIGHT = [
    "The coffee shop is closed at the end of the week.",
    "She turned the job down.",
    "What is the best way to deal with rodents in a house?",
    "A violinist tunes her instrument.",
    "The lender's stock dropped on a weaker outlook.",
    "Tokyo is big",
]


def assert_close(scores, expected):
    np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-3)


@pytest.fixture(scope="module")
def expected(model):
    return model.score(LEFT, RIGHT, workers=1)


def test_range_symmetry_and_equal_texts(model, expected):
    assert expected.dtype == np.float32 and 0 <= expected.min() < 1 and 2 < expected.max() < 5
    assert np.abs(expected - fastsim.score(LEFT, RIGHT)).max() > 0.1
    np.testing.assert_array_equal(model.score(RIGHT, LEFT), expected)
    assert (model.score(LEFT, LEFT) == 5).all()


def test_every_way_of_calling_agrees(model, expected):
    assert_close(model.score(LEFT[::-1] * 9, RIGHT[::-1] * 9, workers=3)[5::-1], expected)
    with ThreadPoolExecutor(3) as pool:
        assert_close(list(pool.map(model.score, LEFT, RIGHT)), expected)
    assert_close(model.cdist(LEFT[:3], RIGHT).diagonal(), expected[:3])
    assert_close(model.score(LEFT, RIGHT[2])[2], expected[2])
    assert_close(model.score_indexed(LEFT + RIGHT, range(6), range(6, 12)), expected)
    assert_close(list(fastsim.iter_scores(zip(LEFT, RIGHT, strict=True), model=model)), expected)
    assert model.score([], []).shape == (0,) and model.cdist(LEFT, []).shape == (6, 0)


def test_spaces_composition_and_quotes_change_no_score(model, expected):
    curly = str.maketrans({"'": "’", '"': "“", " ": "\xa0\u200b"})
    respelt = [f" {unicodedata.normalize('NFD', text).translate(curly)}\n" for text in LEFT]
    assert_close(model.score(respelt, RIGHT), expected)
    assert (model.score(respelt, LEFT) == 5).all()


def test_missing_and_refused_texts(model, expected):
    left = [None, " ", LEFT[0], "a" * 1_000_001, "a\udc80", "\0"]
    scores = model.score(left, [RIGHT[0]] * 6, on_error="nan")
    assert np.flatnonzero(np.isfinite(scores)).tolist() == [2, 5]
    assert_close(scores[2], expected[0])
    with pytest.raises(fastsim.TextError, match="left text at position 3 .*1,000,000 characters"):
        model.score(left, RIGHT)


@pytest.mark.parametrize(
    ("text", "unrelated"),
    [
        ("Сегодня утром в городе шёл сильный дождь.", "Моя сестра купила новую книгу."),
        ("今天早上城里下了一场大雨。", "我姐姐买了一本新的书。"),
        ("ฝนตกหนักในเมือง เมื่อเช้านี้ ตลอดเวลา", "พี่สาวของฉัน ซื้อหนังสือเล่มใหม่"),
        ("هطل مطر غزير على المدينة هذا الصباح", "اشترت أختي كتابا جديدا"),
        ("🌧 ☔ 🏙 🌅 🚕", "📚 👩 🛒 🎉"),
    ],
)
def test_unrelated_texts_in_unknown_scripts_score_low(model, text, unrelated):
    assert model.score(text, unrelated) < 1.5


def test_the_end_of_a_long_text_is_read(model):
    start = "The committee met again and went over the budget. " * 60
    texts = [start, start + "Dolphins hunt fish in the warm sea. " * 60, "Dolphins hunt fish."]
    without, with_end, dolphins = model._transformers._encoder.read(texts, 2)["vector"]
    assert with_end @ dolphins > without @ dolphins + 0.3


def test_a_forked_child_scores_the_same(model, expected):
    model.score(LEFT, RIGHT, workers=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_close(pool.apply_async(model.score, (LEFT, RIGHT)).get(60), expected)


def test_saving_and_pickling_keep_every_score(model, expected, tmp_path):
    model.save(tmp_path / "pinned.fsm")
    pinned = fastsim.load(tmp_path / "pinned.fsm")
    for copy in (pinned, pickle.loads(pickle.dumps(model)), pickle.loads(pickle.dumps(pinned))):
        assert copy.signature == model.signature
        assert_close(copy.score(LEFT, RIGHT), expected)


def test_it_was_fitted_to_the_default_that_ships():
    accurate, default = (read_container(bundled_path(n), "model") for n in ("accurate", "default"))
    for key in ("bundled", "ceiling", "groups"):
        assert accurate.meta[key] == default.meta[key], "run recipes.accurate"


def test_an_explanation_adds_up_and_credits_the_cross_encoder(model, expected):
    explanation = fastsim.explain(LEFT[2], RIGHT[2], model=model)
    assert_close([explanation.raw_score, sum(explanation.contributions.values())], expected[2])
    moved = expected[2] - fastsim.score(LEFT[2], RIGHT[2])
    assert_close(explanation.contributions["cross-encoder"], moved)
    assert_close(explanation.same, model.same(LEFT[2], RIGHT[2]))


@pytest.mark.parametrize("method", ["exact", "index"])
def test_a_search_finds_the_pairs_that_the_cascade_lifts(model, expected, passed_on, method):
    lifted = np.argmax(expected - fastsim.score(LEFT, RIGHT))
    threshold = float(expected[lifted]) - 0.01
    assert fastsim.score(LEFT[lifted], RIGHT[lifted]) < threshold
    options = {"threshold": threshold, "model": model, "method": method}
    i, j, _ = fastsim.near_duplicates(LEFT, against=RIGHT, **options)
    assert i.tolist() == j.tolist() == np.flatnonzero(expected >= threshold).tolist()
    assert len(passed_on) == len(set(passed_on))


def test_a_saved_index_keeps_the_model_and_asks_about_a_pair_once(
    model, expected, passed_on, tmp_path
):
    fastsim.Index(RIGHT, model=model).save(tmp_path / "index.fsi")
    index = fastsim.Index.load(tmp_path / "index.fsi")
    for at in (1, 2, 1):
        found, scores = fastsim.top_k(LEFT[at], index, k=1)
        assert found.item() == at
        assert_close(scores.item(), expected[at])
    assert len(passed_on) == len(set(passed_on)) > 0


def test_the_documented_example(model):
    assert 1 < run_example("accurate.md", "The `accurate` model")["score"] < 5


def test_the_command(model, expected, tmp_path, capfd):
    rows = "".join(f"{a}\t{b}\n" for a, b in zip(LEFT, RIGHT, strict=True))
    (tmp_path / "pairs.tsv").write_text(rows, "utf-8")
    assert main(["score", str(tmp_path / "pairs.tsv"), "--model=accurate", "--scores-only"]) == 0
    assert_close(list(map(float, capfd.readouterr().out.split())), expected)
