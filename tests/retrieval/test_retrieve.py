import gc
import json
import random
import weakref
from pathlib import Path

import numpy as np
import pytest

import fastsim
from fastsim._retrieval.retriever import _retrievers
from tests import format1, format2

HANDBOOK = Path(__file__).parents[2] / "examples" / "handbook.jsonl"
PAGES = [json.loads(line)["text"] for line in HANDBOOK.read_text().splitlines()]
ANSWERS = {
    "Is there a fine for late books?": 1,
    "when does it close on saturday": 0,
    "How much is it to print?": 3,
    "Where can I leave my bike?": 5,
    "wifi": 3,
    "Can I eat while studying?": 4,
}
FILLER = "The committee met again on day {}, and put the matter off until spring. "


def filler(count):
    return "".join(map(FILLER.format, range(count)))


def test_a_question_finds_its_answer_and_not_another_question():
    rows, relevance = fastsim.retrieve(
        list(ANSWERS), [*PAGES, "Is there a way?", "How is it?"], k=3
    )
    assert rows[:, 0].tolist() == list(ANSWERS.values())
    assert rows.dtype == np.int64 and relevance.dtype == np.float32
    assert np.all(np.diff(relevance) <= 0) and np.all((relevance >= 0) & (relevance <= 1))


@pytest.mark.parametrize("others", [[], ["Dogs stay outside."], ["Thanks!", "Why not?", PAGES[0]]])
@pytest.mark.parametrize(
    ("query", "bare", "answer"),
    [
        ("How much is it to print?", "How much?", "Printing costs ten cents a page."),
        ("How much does it cost?", "How much?", "The price is ten dollars."),
        ("How many guests can I bring?", "How many?", "Each member may sign in two guests."),
        ("Where can I park?", "Where can I?", "Parking is behind the station."),
        ("How often do buses run?", "How often?", "A bus leaves every ten minutes."),
    ],
)
def test_among_a_few_texts_a_bare_question_does_not_outrank_the_answer(query, bare, answer, others):
    assert fastsim.retrieve(query, [bare, answer, *others], k=1)[0].tolist() == [[1]]


def test_a_text_that_covers_the_query_is_well_ahead_of_one_that_repeats_a_part_of_it():
    covering = "After years of study in the north, a doctor is paid good wages."
    corpus = ["The doctor saw a doctor, who called a doctor.", covering, *PAGES]
    rows, relevance = fastsim.retrieve("doctor salary", corpus, k=2)
    assert rows.tolist() == [[1, 0]] and relevance[0, 0] > 1.5 * relevance[0, 1]


def test_a_word_counts_for_more_where_it_is_rare():
    texts = ["The violin is here.", "The trumpet is here."]
    for common, rare in (("violin", 1), ("trumpet", 0)):
        corpus = texts + [f"A {common} lesson, number {n}." for n in range(30)]
        assert fastsim.retrieve("violin trumpet", corpus, k=1)[0].tolist() == [[rare]]


def test_a_synonym_is_found_among_many_texts_that_share_a_word():
    corpus = [f"Cheap flights, offer {n}." for n in range(500)] + ["A cheap sofa."]
    assert fastsim.retrieve("cheap couch", corpus, k=1)[0].tolist() == [[500]]


def test_an_unrelated_query_has_little_relevance():
    _, relevance = fastsim.retrieve(["fines for overdue items", "volcanic eruptions"], PAGES, k=1)
    assert relevance[0, 0] > 0.5 > 0.2 > relevance[1, 0]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("who repairs the lighthouse lamp?", "The lamp of the lighthouse is repaired by a crew."),
        ("灯塔由谁修理", "港口的工人每年修理灯塔。"),
        ("кто чинит маяк", "Этот маяк чинит бригада из порта."),
    ],
)
def test_a_long_document_ranks_by_its_best_passage_and_shows_it(query, answer):
    corpus = [filler(300), f"{filler(20_000)}{answer} {filler(50)}", *PAGES]
    rows, _, passages = fastsim.retrieve(query, corpus, k=1, passages=True)
    assert rows.tolist() == [[1]]
    assert answer in passages[0, 0] and len(passages[0, 0]) <= 320 and passages[0, 0] in corpus[1]


def test_one_long_document_does_not_crowd_out_the_others():
    corpus = [filler(20_000)] + [f"Spring came in week {n}." for n in range(12)]
    rows, _ = fastsim.retrieve("committee in spring", corpus, k=10)
    assert rows[0, 0] == 0 and len(set(rows[0]) - {-1}) == 10


def test_text_without_spaces_is_never_cut_inside_a_character():
    passages = fastsim.retrieve("灯塔", ["é" + "灯塔港口😀" * 2000], k=1, passages=True)[2]
    assert "灯塔" in passages[0, 0]


def test_padding_blank_texts_and_ties():
    corpus = [None, "the red kite", " ", "the red kite"]
    rows, relevance, passages = fastsim.retrieve(
        ["kite", None, "?", "the"], corpus, 3, passages=True
    )
    assert rows.tolist() == [[1, 3, -1], [-1] * 3, [-1] * 3, [1, 3, -1]]
    assert np.array_equal(np.isnan(relevance), rows < 0)
    assert passages[0].tolist() == [corpus[1], corpus[3], None]
    assert fastsim.retrieve([], corpus)[0].shape == (0, 10)
    assert fastsim.retrieve("kite", [], k=2)[0].tolist() == [[-1, -1]]


def test_results_depend_on_no_thread_other_query_or_cpu(simd):
    rng, words = random.Random(0), " ".join(PAGES).split()
    corpus = [" ".join(rng.choices(words, k=rng.choice([5, 40, 900]))) for _ in range(200)]
    queries = [" ".join(rng.choices(words, k=k)) for k in [2, 4, 60] * 50]
    index = fastsim.Index(corpus)
    together = fastsim.retrieve(queries, corpus, workers=3)
    alone = zip(*(fastsim.retrieve(query, index, workers=1) for query in queries), strict=True)
    for whole, parts in zip(together, alone, strict=True):
        np.testing.assert_array_equal(whole, np.concatenate(parts))


def test_an_index_is_searched_as_it_is_now(tmp_path):
    fastsim.Index(PAGES).save(tmp_path / "pages.fsi")
    index = fastsim.Index.load(tmp_path / "pages.fsi")
    assert fastsim.retrieve("printing", index, k=1)[0].tolist() == [[3]]
    earlier = weakref.ref(_retrievers[index._state.rows])
    index.remove([3])
    assert 3 not in fastsim.retrieve("printing", index)[0]
    index.add(["The printer is broken."])
    assert fastsim.retrieve("printing", index, k=1)[0].tolist() == [[6]]
    gc.collect()
    assert earlier() is None


@pytest.mark.parametrize("release", [format1, format2])
def test_an_index_of_a_release_is_searched(release):
    index = fastsim.Index.load(Path(release.__file__).with_name("index.fsi"))
    text = max(filter(None, map(index.__getitem__, range(len(index)))), key=len)
    assert index[fastsim.retrieve(text, index, k=1)[0][0, 0]] == text


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="k must be 1 or more"):
        fastsim.retrieve("kite", PAGES, k=0)
    with pytest.raises(fastsim.TextError, match="right text at position 1 holds a lone"):
        fastsim.retrieve("kite", ["kite", "a \ud800"])
    rows, _ = fastsim.retrieve(["\ud800", "kite"], ["kite \ud800", "kite"], k=2, on_error="nan")
    assert rows.tolist() == [[-1, -1], [1, -1]]
