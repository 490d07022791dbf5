import pickle

import pytest

import fastsim
from tests.format2.make_model import MODEL as RELEASED
from tests.needs import accurate_model

TERMS = [["2FA", "two-factor authentication"], ["PTO", "paid time off", "annual leave"]]
SHORT, LONG = "How do I turn on 2FA?", "How do I turn on two-factor authentication?"


@pytest.fixture(scope="module")
def taught():
    return fastsim.load().with_synonyms(TERMS)


@pytest.mark.parametrize("name", ["default", "fast", "accurate"])
def test_terms_of_a_group_mean_the_same(name):
    model = accurate_model() if name == "accurate" else fastsim.load(name)
    before = model.score(SHORT, LONG)
    assert before < 4.3 < model.with_synonyms(TERMS).score(SHORT, LONG) < 5
    assert model.score(SHORT, LONG) == before


def test_any_case_and_inflection_counts_and_conflicts_still_do(taught):
    assert taught.score("My pto was approved.", "My Annual Leave was approved.") > 4.5
    assert taught.score("My PTO was approved.", "My annual leave was not approved.") < 4
    model = taught.with_synonyms([["widget", "dashboard tile"], ["SKU", "product code"]])
    assert model.score("List the SKUs.", "List the product codes.") > 4.5
    assert model.score("Move the widgets left.", "Move the dashboard tiles left.") > 4.5
    assert model.score(SHORT, LONG) == taught.score(SHORT, LONG)


def test_same_knows_the_terms_inside_a_rewording(taught):
    reworded = "How can I turn on two-factor authentication?"
    assert taught.same(SHORT, reworded) > fastsim.same(SHORT, reworded) + 0.1
    assert taught.same(SHORT, reworded) == pytest.approx(fastsim.same(LONG, reworded), abs=0.1)


def test_texts_without_a_term_keep_their_scores(taught):
    pair = "The ferry left at noon.", "A boat departed around midday."
    assert taught.score(*pair) == fastsim.score(*pair)


def test_an_acronym_that_spells_a_common_word_needs_its_capitals():
    model = fastsim.load().with_synonyms([["IT", "information technology"]])
    assert model.score("Ask the IT desk.", "Ask the information technology desk.") > 4.5
    for pair in [
        ("Its desk is shut.", "The information technology desk is shut."),
        ("I like it.", "I like information technology."),
    ]:
        assert model.score(*pair) == fastsim.score(*pair)


@pytest.mark.parametrize(
    ("group", "left", "right"),
    [
        (["2FA", "two-factor login"], "Use 2FA now.", "Use two factor logins now."),
        (["kubelet", "node agent"], "Restart the kubelets.", "Restart the node agents."),
        (["OOO", "time off"], "She has OOO work.", "She has time off work."),
        (["R&D", "the lab"], "Caf\u00e9:  ask R&D?", "Caf\u00e9: ask the lab?"),
    ],
)
def test_both_ways_to_write_it_are_read_alike(group, left, right):
    model = fastsim.load().with_synonyms([group])
    assert (model.embed(left) == model.embed(right)).all()
    why = fastsim.explain(left, right, model=model)
    [link] = [link for link in why.alignment if link.source == "your synonyms"][:1]
    assert link.left.text.startswith(group[0]) and why.unaligned_left == why.unaligned_right == []


def test_a_part_of_a_value_or_another_word_is_no_term():
    model = fastsim.load().with_synonyms([["m", "male"], ["AIDS", "the syndrome"]])
    texts = ["The pole is 5 m long.", "They sent aid."]
    assert (model.embed(texts) == fastsim.embed(texts)).all()


def test_a_text_full_of_terms_grows_only_so_far():
    model = fastsim.load().with_synonyms([["zq", "a very long name for one small thing"]])
    assert 0 <= model.score("zq " * 4000, "zq zq") <= 5
    assert model._pipeline.features("zq " * 4000, "zq zq").shape[0] == 1


def test_a_model_that_a_release_saved_takes_more():
    saved = fastsim.load(RELEASED)
    pair = "The zorb met the national government.", "The committee met the GOV."
    taught = saved.with_synonyms([["zorb", "committee"]])
    assert taught.score(*pair) > saved.score(*pair)
    assert {"your synonyms"} <= {k.source for k in fastsim.explain(*pair, model=taught).alignment}


def test_groups_that_share_a_term_become_one():
    model = fastsim.load().with_synonyms([["SSO", "single sign-on"], ["sso", "Zorbgate"]])
    assert model.score("Zorbgate is down today.", "Single sign-on is down today.") > 4.5


def test_it_saves_pickles_and_searches_like_any_model(taught, tmp_path):
    taught.save(tmp_path / "terms.fsm")
    for copy in (fastsim.load(tmp_path / "terms.fsm"), pickle.loads(pickle.dumps(taught))):
        assert copy.score(SHORT, LONG) == taught.score(SHORT, LONG)
        assert copy.signature == taught.signature != fastsim.load().signature
    assert fastsim.duplicate_groups([SHORT, "Where is it?", LONG], model=taught).tolist() == [
        0,
        1,
        0,
    ]
    sources = {link.source for link in fastsim.explain(SHORT, LONG, model=taught).alignment}
    assert "your synonyms" in sources


@pytest.mark.parametrize(
    ("groups", "error", "message"),
    [
        ("2FA", TypeError, "must be a list"),
        (["2FA", "two-factor"], TypeError, "each group of synonyms must be a list"),
        ({"2FA": "two-factor"}, TypeError, "got dict"),
        ([["2FA", 2]], TypeError, "must be a str"),
        ([["2FA"]], ValueError, "two terms or more"),
        ([["2FA", " "]], ValueError, "is blank"),
        ([["2FA", "word " * 17]], ValueError, "over 16 words"),
    ],
)
def test_bad_groups_are_refused(groups, error, message):
    with pytest.raises(error, match=message):
        fastsim.load().with_synonyms(groups)


def test_the_papers_models_take_none():
    with pytest.raises(ValueError, match="only a model that matches words"):
        fastsim.load("macro").with_synonyms(TERMS)
