"""Which pairs are passed on, and what comes of them."""

import numpy as np
import pytest

import fastsim
from fastsim._scoring.accurate.cascade import ScoreStep
from fastsim._scoring.same import SAME_FROM

REWORDED = [
    ("The museum doesn't charge for admission.", "Entry to the museum is free."),
    ("Nobody was hurt in the fire.", "The fire caused no injuries."),
    ("She is too young to vote.", "She isn't old enough to vote yet."),
    ("The bridge is closed until the repairs are done.", "The bridge reopens once it is repaired."),
]
CHANGED = [
    ("The cat chased the fox out of the garden.", "A fox drove the cat from the garden."),
    ("How do I freeze fresh bread?", "How do I thaw frozen bread?"),
    ("The tenant pays for heating.", "Heating is paid for by the landlord."),
]
GUARDED = [
    ("The parcel weighs about 12 kg.", "The weight of the package is roughly 13 kg."),
    ("Call getUser to load the account.", "To load the account, call getUsers."),
]
LONG = "The committee met again and went over the budget for the coming year. " * 6
KEPT = {
    "unrelated": ("Interest rates rose again.", "A kitten naps in the sun."),
    "one wording": ("It costs 10k dollars.", "it costs 10,000 dollars"),
    "long": (LONG + "It was approved.", LONG.replace("went over", "discussed") + "They passed it."),
    "foreign": ("El tren sale a primera hora de la mañana.", "El tren llega por la tarde."),
}


def sides(pairs):
    return [left for left, _ in pairs], [right for _, right in pairs]


@pytest.mark.parametrize("kind", KEPT)
def test_these_keep_the_answers_of_default(model, passed_on, kind):
    assert model.score(*KEPT[kind]) == fastsim.score(*KEPT[kind])
    assert model.same(*KEPT[kind]) == fastsim.same(*KEPT[kind])
    assert passed_on == []


def test_a_pair_with_a_taught_term_keeps_its_answers(model, passed_on):
    terms, pair = [["PTO", "annual leave"]], ("Can I carry over PTO?", "Does annual leave expire?")
    taught, default = model.with_synonyms(terms), fastsim.load().with_synonyms(terms)
    assert (taught.score(*pair), taught.same(*pair)) == (default.score(*pair), default.same(*pair))
    assert passed_on == []


def test_rewordings_merge_and_changes_do_not(model):
    left, right = sides(REWORDED + CHANGED + GUARDED)
    chances = model.same(left, right)
    reworded, others = np.split(chances, [len(REWORDED)])
    assert others.max() < SAME_FROM and (reworded >= SAME_FROM).mean() >= 0.5
    np.testing.assert_array_equal(model.same(right, left), chances)
    for cutoff in (0.1, SAME_FROM):
        found = model.same(left, right, score_cutoff=cutoff)
        np.testing.assert_array_equal(found, chances * (chances >= cutoff))


def test_the_guards_overrule_any_opinion(model, monkeypatch):
    sure = np.float32([1, 1, 12, 12, -12, -12])
    opinions = lambda left, *_: np.tile(sure, (len(left), 1))  # noqa: E731
    monkeypatch.setattr(model._transformers, "opinions", opinions)
    assert (model.same(*sides(GUARDED)) < SAME_FROM).all()
    assert (model.score(*sides(GUARDED)) <= np.maximum(fastsim.score(*sides(GUARDED)), 3.91)).all()


@pytest.mark.parametrize("method", ["exact", "index"])
def test_dedupe_merges_the_pairs_that_are_the_same(model, passed_on, method):
    pairs = REWORDED + CHANGED[:1] + GUARDED
    texts = [text for pair in pairs for text in pair]
    groups = fastsim.duplicate_groups(texts, model=model, method=method)
    assert len(passed_on) == len(set(passed_on))
    assert {tuple(sorted(pair)) for pair in GUARDED}.isdisjoint(passed_on)
    assert (groups[::2] == groups[1::2]).tolist() == list(model.same(*sides(pairs)) >= SAME_FROM)


def test_no_move_passes_the_bounds_that_search_relies_on():
    step, rng = (
        ScoreStep(1, 4.5, 0.8, 1.2, {"constant": -9, "cosine": 18}),
        np.random.default_rng(0),
    )
    found = {name: rng.random(5000, np.float32) for name in ("score", "cosine", "shared")}
    found |= {"score": 5 * found["score"], "stopped": rng.random(5000) < 0.2, "coverage": 1}
    moved = step.apply(found)
    assert (step.least_start(moved) <= found["score"]).all() and (
        moved <= step.highest(found)
    ).all()
    is_sure = ~step.is_unsure(found["score"]) | (found["shared"] >= step.small_edit)
    assert np.array_equal(moved[is_sure], found["score"][is_sure])
    assert np.abs(moved - found["score"]).max() == pytest.approx(step.most_move, abs=1e-5)
