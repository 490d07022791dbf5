"""What every bundled model promises."""

import pickle
import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastsim
from fastsim._native import _core
from fastsim._scoring.catalog import MODELS, bundled_path

WORDS = """the a man woman dog cat doesn't not runs opened quickly red large Paris Kazimierz from to
    and because 2,000 two hundred
    e-mail U.S. café naïve 東京 👍🏽 qzxv , . ? " ( ) - $ 5km""".split()


def sentences(count, seed):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=rng.choice([1, 3, 9, 17, 70]))) for _ in range(count)]


LEFT, RIGHT = sentences(300, 1), sentences(300, 2)


@pytest.fixture(scope="module", params=[name for name in MODELS if name != "accurate"])
def model(request):
    return fastsim.load(request.param)


def test_scores_lie_in_range_and_equal_texts_give_5(model):
    scores = model.score(LEFT, RIGHT)
    assert ((scores >= 0) & (scores <= 5)).all() and scores.std() > 0.1
    assert (model.score(LEFT, LEFT) == 5).all()


@pytest.mark.parametrize("name", ["default", "fast", "multilingual"])
def test_our_own_models_are_symmetric(name):
    score = fastsim.load(name).score
    np.testing.assert_array_equal(score(LEFT, RIGHT), score(RIGHT, LEFT))


def test_batch_order_and_threads_change_no_bit(model):
    expected = model.score(LEFT, RIGHT, workers=1)
    np.testing.assert_array_equal(model.score(LEFT[::-1], RIGHT[::-1], workers=3)[::-1], expected)
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(model.score, LEFT, RIGHT)), expected)
    np.testing.assert_array_equal(model.cdist(LEFT[:9], RIGHT[:20]).diagonal(), expected[:9])
    places = np.arange(len(LEFT))
    indexed = model.score_indexed(LEFT + RIGHT, places, places + len(LEFT), workers=2)
    np.testing.assert_array_equal(indexed, expected)


def test_every_simd_path_agrees(model, simd):
    scores = model.score(LEFT, RIGHT)
    _core.select_simd("portable")
    np.testing.assert_array_equal(model.score(LEFT, RIGHT), scores)


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: f" \t{text}\n",
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("'", "’").replace('"', "“"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_spaces_composition_and_quotes_change_no_score(model, respell):
    respelt = list(map(respell, LEFT))
    np.testing.assert_array_equal(model.score(respelt, RIGHT), model.score(LEFT, RIGHT))
    assert (model.score(respelt, LEFT) == 5).all()


@pytest.mark.parametrize(
    ("text", "unrelated", "ending"),
    [
        ("Сегодня утром в городе шёл сильный дождь.", "Моя сестра купила новую книгу.", " Опять."),
        ("今天早上城里下了一场大雨。", "我姐姐买了一本新的书。", "真的"),
        ("ฝนตกหนักในเมือง เมื่อเช้านี้ ตลอดเวลา", "พี่สาวของฉัน ซื้อหนังสือเล่มใหม่", " อีก"),
        ("هطل مطر غزير على المدينة هذا الصباح", "اشترت أختي كتابا جديدا", " أيضا"),
        ("猫がソファで寝ている。", "明日は会議があります。", "ね"),
        ("मुझे चाय पसंद है।", "वह कल दिल्ली गया है।", " बहुत"),
        ("🌧 ☔ 🏙 🌅 🚕", "📚 👩 🛒 🎉", " 🚌"),
    ],
)
def test_unknown_scripts_are_scored(model, text, unrelated, ending):
    assert model.score(text, unrelated) < 1.5
    assert model.score(text, text + ending) > model.score(text, unrelated) + 1


def test_a_shared_stop_does_not_make_two_unknown_words_alike(model):
    assert model.score(["猫。", "पानी।", "🐟!"], ["車。", "किताब।", "🚲!"]).max() < 1.5


@pytest.mark.parametrize(
    ("text", "reason"),
    [("é" * 1_000_001, "characters"), ("a\udc80", "surrogate")],
    ids=["characters", "surrogate"],
)
def test_a_text_over_the_limits_is_refused_or_nan(model, text, reason):
    right = ["fine"] * 200 + [text, "fine", text]
    with pytest.raises(fastsim.TextError, match=f"right text at position 200 .*{reason}") as caught:
        model.score(["good"] * len(right), right, workers=3)
    assert pickle.loads(pickle.dumps(caught.value)).position == 200
    scores = model.score("good", right, on_error="nan")
    assert np.flatnonzero(np.isnan(scores)).tolist() == [200, 202]


def test_saving_and_pickling_keep_every_score(model, tmp_path):
    model.save(tmp_path / "pinned.fsm")
    pinned = fastsim.load(tmp_path / "pinned.fsm")
    assert pinned.signature == model.signature
    for copy in (pinned, pickle.loads(pickle.dumps(model)), pickle.loads(pickle.dumps(pinned))):
        np.testing.assert_array_equal(copy.score(LEFT, RIGHT), model.score(LEFT, RIGHT))


def test_it_was_fitted_on_the_resources_that_ship(model):
    from fastsim._storage import read_container

    fitted_on = read_container(bundled_path(model.name), "model").meta["bundled"]
    assert fitted_on == {kind: r._digest for kind, r in model._pipeline.resources.items()}
