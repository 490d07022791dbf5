"""Learning from classes, or from pairs that imply them, moves the word vectors."""

import pickle

import numpy as np
import pandas as pd
import pytest

import fastsim
from fastsim import SimilarityRegressor
from fastsim._training.examples import NO_CLASS, from_classes, from_pairs
from fastsim._training.word_records import WordRecords
from recipes.routing import draw, pairs_of, routed_rightly
from tests.training.intents import intent_pairs, read_intents

TEXTS, CLASSES = read_intents()


@pytest.fixture(scope="module")
def fitted():
    return SimilarityRegressor().fit_classes(TEXTS, CLASSES)


def test_routing_rises_on_real_requests(data_dir):
    examples, requests = draw("hwu64", 0, 600)
    before = routed_rightly("default", examples, requests)
    by_classes = SimilarityRegressor(validate=False).fit_classes(*examples)
    by_pairs = SimilarityRegressor(validate=False).fit(*pairs_of(*examples))
    for trained in (by_classes, by_pairs):
        assert routed_rightly(trained, examples, requests) > before + 0.03


def test_the_vectors_of_a_class_draw_together(fitted):
    def margin(model):
        vectors, alike = (
            fastsim.embed(TEXTS, model=model),
            np.equal.outer(*[pd.factorize(np.array(CLASSES))[0]] * 2),
        )
        cosines = vectors @ vectors.T
        return cosines[alike].mean() - cosines[~alike].mean()

    by_pairs = SimilarityRegressor(validate=False).fit(*intent_pairs())
    assert min(margin(fitted), margin(by_pairs)) > margin("default") + 0.05
    assert fitted.report_.trained.ranking > fitted.report_.start.ranking


def test_texts_of_other_words_keep_their_vectors(fitted):
    text = "Glaciers carve valleys"
    assert np.array_equal(fitted.model_.embed(text), fastsim.embed(text))


def test_saves_loads_and_pickles(fitted, tmp_path):
    fitted.save(tmp_path / "mine.fsm")
    for copy in (fastsim.load(tmp_path / "mine.fsm"), pickle.loads(pickle.dumps(fitted)).model_):
        assert np.array_equal(copy.cdist(TEXTS, TEXTS), fitted.model_.cdist(TEXTS, TEXTS))
        assert np.array_equal(copy.embed(TEXTS), fitted.model_.embed(TEXTS))


def test_containers_names_and_threads_change_nothing(fitted):
    numbers = pd.Series(pd.factorize(np.array(CLASSES))[0] + 7, dtype="category")
    again = SimilarityRegressor(workers=2, validate=False).fit_classes(pd.Series(TEXTS), numbers)
    assert again.model_.signature == fitted.model_.signature


def test_multilingual_learns_from_classes_too():
    trained = SimilarityRegressor(features="multilingual", validate=False).fit_classes(
        TEXTS, CLASSES
    )
    pair = "Wo ist mein Paket?", "When will the courier get here?"
    assert fastsim.score(*pair, model=trained) > fastsim.score(*pair, model="multilingual")


def test_word_records_give_the_models_own_vectors():
    records = WordRecords(fastsim.load()._pipeline)
    shares = records.shares(TEXTS)
    words = np.unique(shares.indices)
    sums = shares[:, words] @ records.vectors(words)
    cosines = (sums * fastsim.embed(TEXTS)).sum(axis=1) / np.linalg.norm(sums, axis=1)
    assert cosines.mean() > 0.95
    unmoved = records.moved(words, records.vectors(words))
    rows = [p.features(TEXTS, TEXTS[::-1]) for p in (unmoved, fastsim.load()._pipeline)]
    np.testing.assert_allclose(*(part[:, 0] for part in rows), atol=0.02)


@pytest.mark.parametrize(
    ("texts", "classes", "message"),
    [
        (TEXTS, CLASSES[1:], "60 texts, but classes has 59"),
        (TEXTS, ["a"] * 60, "at least 2 classes"),
        (TEXTS, range(60), "got 60 classes, 0 of that size"),
        ([], [], "at least 2 classes"),
        (TEXTS, [*CLASSES[1:], np.nan], "class at position 59 is missing"),
        (TEXTS, [" ", *CLASSES[1:]], "class at position 0 is missing"),
        ([*TEXTS[1:], None], CLASSES, "text at position 59 is missing"),
    ],
)
def test_bad_data_names_its_place(texts, classes, message):
    with pytest.raises(ValueError, match=message):
        SimilarityRegressor().fit_classes(texts, classes)


def test_a_repeated_text_has_its_commonest_class():
    examples = from_classes(list("aaabcde"), list("yxxxyyz"), 0)
    a, b, c, d, e = examples.classes
    assert a == b != c == d != e
    alike = examples.classes[examples.left] == examples.classes[examples.right]
    assert np.array_equal(examples.target, 5 * alike) and len(examples) == 9


def implied_classes(matches, others):
    pairs = [*matches.split(), *others.split()]
    target = np.repeat([5.0, 0.0], [len(matches.split()), len(others.split())])
    examples = from_pairs(*zip(*pairs, strict=True), target, None, lambda e: np.zeros(len(e)))
    groups = (
        pd.Series(examples.texts).groupby(examples.classes).sum().drop(NO_CLASS, errors="ignore")
    )
    return sorted("".join(sorted(group)) for group in groups)


def test_one_wrong_match_does_not_join_two_classes():
    assert implied_classes("ab bc cd ef fg gh ae", "ay") == ["abcd", "efgh"]
    assert implied_classes("ab bc cd ef fg gh ae bf", "ay") == ["abcdefgh"]
    assert implied_classes("ab cd bc", "ad") == ["ab", "cd"]


def test_a_fold_trains_on_none_of_its_held_out_texts():
    examples = from_classes(TEXTS, CLASSES, 0)
    folds = list(examples.folds(0))
    assert sum(len(fold.held_out) for fold in folds) == len(examples)
    for fold in folds:
        seen = [*fold.training.left, *fold.training.right]
        assert not fold.is_held_text[seen].any()
        assert (fold.training.classes[fold.is_held_text] == NO_CLASS).all()
