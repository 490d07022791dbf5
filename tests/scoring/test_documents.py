"""Long texts, which are compared passage by passage."""

import random
import re
import signal

import numpy as np
import pytest

import fastsim
from fastsim._native import _core
from fastsim._storage import array_words, bundled_resource
from tests.long_texts import biology, negated, town

TOWN, BIOLOGY = town(40), biology(40)


@pytest.fixture(scope="module", params=["default", "fast"])
def model(request):
    return fastsim.load(request.param)


def joined(sentences):
    return " ".join(sentences)


def test_moved_split_and_merged_sentences_are_found(model):
    moved = random.Random(0).sample(TOWN, len(TOWN))
    merged = [text.replace(".", ", and") if at % 2 == 0 else text for at, text in enumerate(TOWN)]
    split = [text.replace(" before", ". Before") for text in TOWN]
    scores = model.score(joined(TOWN), [joined(other) for other in (moved, merged, split)])
    assert (scores > 4.4).all() and (scores < 5).all()


def test_text_with_no_punctuation_matches_its_original_and_a_shifted_copy(model):
    bare = joined(TOWN).lower().replace(".", "")
    assert model.score(bare, joined(TOWN)) > 4.3
    assert model.score(bare, "and so it was that " + bare) > 4.8


def test_a_passage_is_found_however_far_it_moved(model):
    long = town(600)
    edited = [text.replace("came back", "returned") for text in long]
    in_order = model.score(joined(long), joined(edited))
    blocks = edited[400:] + edited[200:400] + edited[:200]
    assert model.score(joined(long), joined(blocks)) == pytest.approx(in_order, abs=0.1)


def test_a_passage_in_another_language_is_read_in_that_language():
    first = "Meine Großmutter backt jeden Morgen frisches Brot für ihre Nachbarn."
    second = first.replace("Nachbarn", "Freunde")
    texts = joined([*TOWN, first]), joined([*TOWN, second])
    passages = fastsim.load("default")._engine.trace_passages(*texts)
    assert passages[-1]["score"] == fastsim.score(first, second)


def test_long_pairs_at_the_end_change_neither_scores_nor_the_first_error():
    left, right = TOWN * 5 + [joined(TOWN * 4)] * 3, BIOLOGY * 5 + [joined(BIOLOGY * 4)] * 3
    np.testing.assert_array_equal(*(fastsim.score(left, right, workers=n) for n in (1, 3)))
    left[70], left[-1] = "\ud800", "a" * 1_000_001
    with pytest.raises(fastsim.TextError) as caught:
        fastsim.score(left, right, workers=3)
    assert caught.value.position == 70


def test_a_changed_fact_lowers_the_score_by_its_share():
    def loss(sentences, changed):
        edited = [*map(negated, sentences[:changed]), *sentences[changed:]]
        return 5 - fastsim.score(joined(sentences), joined(edited))

    assert 0.002 < loss(TOWN, 1) < loss(TOWN, 4) < loss(TOWN, 16) < loss(TOWN, 40)
    assert loss(TOWN, 8) / loss(TOWN + town(40, seed=1), 8) == pytest.approx(2, rel=0.25)


def test_scores_fall_from_the_same_text_to_the_same_topic_to_none(model):
    others = TOWN[:20], TOWN[:20] + BIOLOGY[:20], BIOLOGY
    half, half_shared, unrelated = model.score(joined(TOWN), list(map(joined, others)))
    assert model.score(joined(TOWN), joined(TOWN)) == 5
    assert half > half_shared > unrelated + 1 and half_shared < 4 and unrelated < 1.5


@pytest.mark.parametrize("edit", [negated, lambda sentence: BIOLOGY[0]])
def test_no_score_jumps_where_the_method_changes(model, edit):
    left, right = joined(TOWN).split(), joined([edit(TOWN[0]), *TOWN[1:]]).split()
    extra = len(right) - len(left)
    sizes = range(200, 306, 2)  # the first is aligned as a whole, and the last by passages
    scores = model.score(
        [joined(left[:size]) for size in sizes], [joined(right[: size + extra]) for size in sizes]
    )
    assert np.abs(np.diff(scores)).max() < 0.2


def test_paragraphs_rank_by_their_subject(model):
    storm = """Heavy rain flooded the valley overnight, and the river burst its banks in three
        places. Rescue crews took families from their roofs by boat, while the main road to the
        coast stayed closed. Forecasters expect more downpours before the weekend, and have
        warned farmers to move their cattle to higher ground."""
    gale = """A hurricane struck the islands on Sunday with winds that tore down power lines and
        trees. Thousands of residents sheltered in schools as waves swept through the harbour
        district. The weather service said that the storm was weakening, but emergency workers
        could not yet reach several villages in the north."""
    bank = """The central bank raised its interest rate for the third time this year, saying that
        prices were still climbing too fast. Shares fell after the announcement, and lenders were
        quick to pass the increase on to people with mortgages. Economists doubt that wages will
        keep up with inflation before next spring."""
    related, unrelated = model.score(gale, [storm, bank])
    assert 0 < unrelated < 1 and unrelated + 0.7 < related < 3.7
    assert model.score(storm, gale) == related


def test_the_lexicon_lists_common_words_first():
    """Topics take a word's place for its rarity."""
    words = array_words(bundled_resource("matcher").arrays["words"])
    assert 298 <= words.index("the") < 320 < words.index("people") < 1298 < words.index("zebra")


def test_every_way_of_asking_gives_the_same_bits(model, simd):
    texts = [TOWN[:1], TOWN[:18], TOWN[:30], TOWN[10:] + BIOLOGY[:9], list(map(negated, TOWN))]
    texts = [joined(sentences) for sentences in texts] + town(13, seed=2)
    matrix = model.cdist(texts, texts, workers=2)
    i, j = np.divmod(np.arange(25), 5)
    np.testing.assert_array_equal(matrix, matrix.T)
    np.testing.assert_array_equal(model.score_indexed(texts, i, j), matrix[i, j])
    np.testing.assert_array_equal(
        model.cdist(texts, texts, score_cutoff=4), np.where(matrix < 4, 0, matrix)
    )
    _core.select_simd("portable")
    assert [model.score(texts[a], texts[b]) for a, b in zip(i, j, strict=True)] == [*matrix[i, j]]


HARD = {
    "one word": "the " * 250_000,
    "one short sentence": "No. " * 25_000,
    "marks": "(" * 999_990 + " a b c d e",
    "no spaces": "猫が寝る" * 10_000,
    "a blob": "x" * 900_000 + " the baker sold it" * 5_000,
}


@pytest.mark.parametrize("text", HARD.values(), ids=HARD)
def test_up_to_a_million_characters_get_a_score(text):
    assert 0 <= fastsim.score(text, "A " + text[2:], model="fast") < 5


def test_past_the_limit_a_text_is_refused(model):
    with pytest.raises(fastsim.TextError, match="right text .* 1,000,000 characters"):
        model.score("fine", "a" * 1_000_001)


def test_a_signal_is_handled_inside_one_long_pair():
    """A handler that ran only once the call was over would run once."""
    text, handled = joined(town(13_000)), []
    other = text.replace("came back", "returned")
    fastsim.score("The model", "is loaded.")
    before = signal.signal(signal.SIGVTALRM, lambda *_: handled.append(1))
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.005, 0.005)
        fastsim.score(text, other)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert len(handled) > 1


def test_explain_shows_the_matched_passages_and_lists_the_conflicts():
    edited = [*TOWN[:5], negated(TOWN[5]), *TOWN[6:31]]
    edited[20] = re.sub(r"\d+", "500", TOWN[20])
    left, right = joined(TOWN[:31]), "\n".join([*edited, "<b>" + BIOLOGY[0]])
    why = fastsim.explain(left, right)
    assert why.score == fastsim.score(left, right)
    assert sum(why.contributions.values()) == pytest.approx(why.score)
    differing = [(m.left and m.left.text, m.right.text) for m in why.passages if m.score != 5]
    assert differing == [(TOWN[5], edited[5]), (TOWN[20], edited[20]), (None, "<b>" + BIOLOGY[0])]
    assert {conflict.kind for conflict in why.conflicts} == {"negation", "number"}
    [number] = [conflict.right for conflict in why.conflicts if conflict.kind == "number"]
    assert right[number.start : number.end] == "500"
    assert "29 equal, and these 3" in why.to_text() and "&lt;b&gt;Each" in why.to_html()
