"""Which texts are read as English, and how the tables of the other languages are kept."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._storage import BUNDLED, Resource, array_words, bundled_resource, word_array
from tests import format2
from tests.languages.samples import CARS, SENTENCES, SNOW, scrambled, with_noise

ENGLISH = [
    "The bridge is open to cars.",
    "It costs $1,250.50 at the café in São Paulo.",
    "chnage my pasword",
    "teh",
    "Ludwig van Beethoven",
    "José García",
    "Los Angeles",
    "Schneider",
    "Flights from Los Angeles to Rio de Janeiro",
    "It is a de facto standard.",
    "We felt some schadenfreude at the kindergarten.",
    "Tokyo (東京) is the capital.",
    "Sony KDL-40V4100 40in LCD HDTV",
    "for i in range(n): x[i] += 1",
    "α = 0.05",
]
FOREIGN = [
    *CARS[1:],
    *SNOW[1:],
    "Guten Morgen",
    "Passwort vergessen",
    "DER ZUG IST HEUTE ZU SPÄT",
    "no me gusta",
    "zapatos rojos",
    "contraseña",
    "Han liker snøen best.",
    "собака",
    "猫",
    "iPhone 15 Pro Max 的价格是多少",
]


def is_read_as_english(text):
    pipeline = Pipeline(["translated"])
    row = pipeline.features([text], ["Yes."])[0]
    return row[pipeline.columns.index("translated_left_is_english")] == 1


@pytest.mark.parametrize("text", ENGLISH)
def test_a_name_a_typo_or_a_loan_word_leaves_a_text_english(text):
    assert is_read_as_english(text)


@pytest.mark.parametrize("text", FOREIGN)
def test_a_short_text_in_another_language_is_translated(text):
    assert not is_read_as_english(text)


def test_the_scores_of_english_owe_nothing_to_the_glossary():
    texts = [text for text in ENGLISH if len(text.split()) > 3]
    scores = with_noise("entries").cdist(texts, texts)
    np.testing.assert_array_equal(scores, fastsim.cdist(texts, texts))


def test_the_glossary_goes_by_the_spelling_of_english_words_and_not_by_their_ids():
    model = fastsim.load()
    resources = dict(model._pipeline.resources)
    words = array_words(resources["matcher"].arrays["words"])
    dog, cat = words.index("dog"), words.index("cat")
    words[dog], words[cat] = "cat", "dog"
    arrays = {**resources["matcher"].arrays, "words": word_array(words)}
    resources["matcher"] = Resource("matcher", arrays)
    swapped = model._with_pipeline(Pipeline(model._pipeline.groups, resources=resources))
    right, wrong = swapped.score("Der Hund schläft.", ["The dog sleeps.", "The cat sleeps."])
    assert right > wrong + 0.5


def test_the_head_was_fitted_to_the_bundled_matcher():
    fitted_to = bundled_resource("glossary_head").meta["fitted_to"]
    bundled = {kind: bundled_resource(kind)._digest for kind in ("matcher", "glossary")}
    assert fitted_to == bundled, "run python -m recipes.multilingual head"


def test_the_bundled_glossary_has_the_checksum_that_loading_it_passes_over(tmp_path):
    copy = shutil.copy(Path(BUNDLED, "glossary.fsr"), tmp_path)
    assert Resource.load(copy)._digest == bundled_resource("glossary")._digest


def test_a_saved_default_model_carries_its_languages(tmp_path):
    fastsim.load().save(tmp_path / "pinned.fsm")
    pinned = fastsim.load(tmp_path / "pinned.fsm")
    assert pinned._pipeline.resources["glossary"] is not bundled_resource("glossary")
    np.testing.assert_array_equal(pinned.cdist(CARS, CARS), fastsim.cdist(CARS, CARS))


def test_multilingual_is_another_name_for_default():
    scores = fastsim.cdist(CARS, SNOW, model="multilingual")
    np.testing.assert_array_equal(scores, fastsim.cdist(CARS, SNOW))


def test_one_token_may_hold_more_words_than_a_text_may_have_tokens():
    car, snow = (text * 1500 for text in SENTENCES["th"])
    same, other = fastsim.score(car, [car + "แก่", snow])
    assert same > other + 1


@pytest.mark.filterwarnings("error::fastsim.LanguageWarning")
def test_the_multilingual_model_of_the_second_release_keeps_its_scores():
    """The file is that model, cut down to the words of its texts. Never make it again."""
    path = Path(format2.__file__).with_name("multilingual.fsm")
    saved = json.loads(path.with_suffix(".json").read_text("utf-8"))
    scores = fastsim.load(path).cdist(saved["texts"], saved["texts"])
    np.testing.assert_allclose(scores, saved["scores"], atol=1e-4)


@pytest.mark.filterwarnings("ignore::fastsim.LanguageWarning")
@pytest.mark.parametrize("name", ["keys", "entries", "english/starts", "folding", "votes"])
def test_any_bytes_in_its_tables_give_a_score(name):
    scores = with_noise(name).score(scrambled(50, 1), scrambled(50, 2))
    assert ((scores >= 0) & (scores <= 5)).all()
