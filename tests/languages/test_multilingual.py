"""The default model on other languages than English."""

import numpy as np
import pytest

import fastsim
from fastsim._native import _core
from tests.languages.samples import CARS, SENTENCES, SNOW, scrambled

pytestmark = pytest.mark.filterwarnings("error::fastsim.LanguageWarning")


@pytest.fixture(scope="module")
def model():
    return fastsim.load("default")


def test_translations_score_above_other_sentences_in_every_pair_of_languages(model):
    unrelated = model.cdist(CARS, SNOW)
    assert np.quantile(unrelated, 0.95) < 1.5
    for same in (CARS, SNOW):
        scores = model.cdist(same, same)
        assert np.quantile(scores, 0.05) > 2.5 and np.median(scores) > 4


def test_fast_ranks_a_translation_first():
    choices = [SENTENCES["en"][1], "The cat sleeps on the sofa.", SENTENCES["en"][0]]
    assert (fastsim.cdist(CARS, choices, model="fast").argmax(1) == 2).all()


@pytest.mark.parametrize(
    ("text", "translation", "changed"),
    [
        ("The shop is open.", "Der Laden ist geöffnet.", "Der Laden ist geschlossen."),
        ("I like coffee.", "J'aime le café.", "Je n'aime pas le café."),
        ("He came yesterday.", "O dün geldi.", "O dün gelmedi."),
        ("I do not have a car.", "Nemám auto.", "Mám auto."),
        ("She has three dogs.", "У неё три собаки.", "У неё пять собак."),
        ("This book is expensive.", "这本书很贵。", "这本书不贵。"),
        ("I eat meat.", "私は肉を食べる。", "私は肉を食べない。"),
    ],
)
def test_negation_opposites_and_numbers_lower_the_score(model, text, translation, changed):
    assert model.score(text, translation) > model.score(text, changed) + 0.5
    assert model.score(translation, changed) < 4


@pytest.mark.parametrize(
    ("frame", "one", "other"),
    [
        ("No sé por qué {}.", "viene", "no viene"),
        ("Nevím proč {}.", "přišel", "nepřišel"),
        ("不付款就{}发货。", "", "不"),
        ("Il ne pleut pas, je {}.", "sors", "ne sors pas"),
        ("Değişiklikler {}.", "kaydedildi", "kaydedilmedi"),
        ("Kapıyı {}.", "açın", "açmayın"),
        ("Faktura jest {}.", "zapłacona", "niezapłacona"),
        ("Đơn hàng {} được giao.", "đã", "chưa"),
        ("{} време за това.", "Имам", "Нямам"),
        ("Bitte schalten Sie das Licht {}.", "ein", "aus"),
        ("오늘 기온은 {}도입니다.", "-5", "5"),
        ("今日の気温は{}度です。", "マイナス5", "5"),
        ("가격은 {}입니다.", "$50", "€50"),
    ],
)
def test_a_small_word_ending_or_sign_changes_the_meaning(model, frame, one, other):
    assert model.score(frame.format(one), frame.format(other)) < 4


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("En tiedä.", "I do not know."),
        ("Bạn đã ăn chưa?", "Have you eaten?"),
        ("Он из небольшого городка.", "He is from a small town."),
        ("El precio es de $1,500.", "The price is $1,500."),
        ("코로나-19 백신을 맞았다.", "코로나19 백신을 맞았다."),
    ],
)
def test_what_only_looks_like_a_negation_or_a_sign_is_none(model, text, same):
    assert model.score(text, same) > 4


@pytest.mark.parametrize(
    ("frame", "value", "same", "other"),
    [
        ("Die Summe ist {}.", "1.234,5", "1234,50", "1.234,6"),
        ("Die Summe ist {}.", "22", "zweiundzwanzig", "dreiundzwanzig"),
        ("Es sind {} Menschen gekommen.", "1.500.000", "1,5 Millionen", "2,5 Millionen"),
        ("Le total est de {}.", "97", "quatre-vingt-dix-sept", "quatre-vingt-sept"),
        ("Le total est de {}.", "21", "vingt et un", "vingt-deux"),
        ("Le prix a monté de {}.", "5 %", "cinq pour cent", "six pour cent"),
        ("El total es {}.", "2035", "dos mil treinta y cinco", "dos mil treinta y seis"),
        ("El camino mide {}.", "5000 m", "5 kilómetros", "5 metros"),
        ("Wir kommen am {} zurück.", "2025-06-01", "1. Juni 2025", "1. Juli 2025"),
        ("会议在{}举行。", " 2025-06-01 ", "2025年6月1日", "2025年7月1日"),
        ("会议在{}举行。", "3月5日", "3月5号", "5月3号"),
        ("他出生于{}年。", "2019", "二零一九", "二零一八"),
        ("账户余额为{}元。", "-500", "负五百", "500"),
        ("Das Paket wiegt {} kg.", "1,500", "1,5", "1500"),
        ("Die Miete beträgt {} Euro.", "250", "zweihundertfünfzig", "zweihundertsechzig"),
        ("总数是{}。", "35000", "3万5000", "3万6000"),
        ("المجموع هو {}.", "345", "٣٤٥", "٣٤٦"),
        ("कुल योग {} है।", "345", "३४५", "३४६"),
    ],
)
def test_values_are_compared_by_what_they_mean(model, frame, value, same, other):
    scores = model.score(frame.format(value), [frame.format(same), frame.format(other)])
    assert scores[0] > 4.5 > scores[1] and scores[0] > scores[1] + 0.5


@pytest.mark.parametrize(
    ("text", "respelt"),
    [
        ("這個醫生買了汽車", "这个医生买了汽车"),
        ("Die Straße ist groß.", "DIE STRASSE IST GROSS."),
        ("كَتَبَ الوَلَدُ الدَّرْسَ", "كتب الولد الدرس"),
        ("Ο δρόμος είναι κλειστός.", "Ο ΔΡΟΜΟΣ ΕΙΝΑΙ ΚΛΕΙΣΤΟΣ."),
    ],
)
def test_other_ways_to_write_the_same_words_score_high(model, text, respelt):
    assert model.score(text, respelt) > 4.5


def test_one_spelling_has_the_meaning_of_its_own_language(model):
    german = "Das ist ein starkes Gift."
    assert model.score(german, "That is a strong poison.") > 1 + model.score(
        german, "That is a nice gift."
    )


@pytest.mark.parametrize("text", [SENTENCES["th"][0], SENTENCES["ja"][0], "Die Apfelsaftflasche"])
def test_a_run_of_letters_is_cut_into_words(model, text):
    words = model._inspector.trace(text, "The doctor.")[0]
    spans = [(word["start"], word["end"]) for word in words if word["side"] == 0]
    assert len(spans) >= 3 and spans == sorted(spans)
    assert "".join(text[a:b] for a, b in spans) == text.replace(" ", "").rstrip("。")


def test_the_end_of_a_very_long_run_of_letters_is_read(model):
    start = SENTENCES["th"][0] * 400
    vectors = model.embed([start + SENTENCES["th"][1] * 400, SENTENCES["en"][1], start])
    assert vectors[0] @ vectors[1] > vectors[2] @ vectors[1] + 0.2


def test_any_mixture_is_symmetric_and_the_same_on_every_path(model, simd):
    left, right = scrambled(200, 1), scrambled(200, 2)
    scores = model.score(left, right)
    assert ((scores >= 0) & (scores < 5)).all() and scores.std() > 0.1
    _core.select_simd("portable")
    np.testing.assert_array_equal(model.score(right, left, workers=2), scores)


def test_a_cutoff_changes_no_score_that_reaches_it(model):
    texts = CARS + SNOW + scrambled(30, 3)
    scores = model.cdist(texts, texts)
    expected = np.where(scores >= 3, scores, 0)
    np.testing.assert_array_equal(model.cdist(texts, texts, score_cutoff=3), expected)


def test_search_and_duplicates_work_across_languages(model):
    choices = [SENTENCES["en"][1], "Il gatto dorme sul divano.", SENTENCES["ru"][0]]
    assert (fastsim.top_k(CARS, choices, k=1, model=model)[0] == 2).all()
    texts = [SENTENCES[language][k] for language in ("en", "es", "fr") for k in (0, 1)]
    groups = fastsim.duplicate_groups(texts, threshold=3, model=model)
    assert len(set(groups[::2])) == len(set(groups[1::2])) == 1 and groups[0] != groups[1]


def test_an_explanation_names_a_negation_in_another_language(model):
    explanation = fastsim.explain("Der Zug fährt heute.", "Der Zug fährt heute nicht.", model=model)
    assert "negation" in str(explanation)


def test_an_explanation_shows_a_word_that_holds_a_not_once(model):
    assert "left   Ödeme yapmadım.\n" in str(
        fastsim.explain("Ödeme yapmadım.", "I paid.", model=model)
    )


def test_coverage_and_documents_work_across_languages(model):
    wholes = ["The old doctor bought a red car. It was cheap.", SENTENCES["en"][1]]
    said, unsaid = fastsim.coverage("Der Arzt kaufte ein Auto.", wholes, model=model)
    assert said > 0.7 and unsaid < 0.3
    english = " ".join(SENTENCES["en"] * 20)
    same, other = model.score(english, ["".join(SENTENCES["zh"] * 20), "Il gatto dorme. " * 40])
    assert same > 3.5 and other < 2


def test_it_adapts_to_labels_and_saves(model, tmp_path):
    left, right = [a for a in CARS for _ in range(4)], (CARS[:2] + SNOW[:2]) * len(CARS)
    gold = np.array([3, 3, 1, 1] * len(CARS), float)
    fitted = fastsim.SimilarityRegressor(features="multilingual").fit(np.c_[left, right], gold)
    fitted.save(tmp_path / "own.fsm")
    own = fastsim.load(tmp_path / "own.fsm")
    scores = own.score(left, right)
    assert own.score("Der Hund schläft.", "The dog sleeps.") > 2.5
    assert np.abs(scores - gold).mean() < np.abs(model.score(left, right) - gold).mean()
