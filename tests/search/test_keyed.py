"""The index with ids, behind the server's store and LangChain's."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import fastsim
from fastsim._retrieval import keyed
from fastsim._retrieval.keyed import Entry, KeyedIndex


def test_it_agrees_with_a_dict_through_changes(labelled, monkeypatch):
    monkeypatch.setattr(keyed, "_SLACK", 5)
    texts, rng = [pair[0] for pair in labelled[0][:40]], random.Random(0)
    index, plain = KeyedIndex(fastsim.load()), {}
    for _ in range(80):
        id, query, group = rng.randrange(20), rng.choice(texts), rng.randrange(3)
        if rng.random() < 0.7:
            plain[id] = Entry(id, rng.choice(texts), {"group": id % 3})
            index.put([plain[id]])
        else:
            assert index.remove([id]) == (plain.pop(id, None) is not None)
        wanted = [entry.text for entry in plain.values() if entry.id % 3 == group]
        hits = index.search(query, 2, "score", where={"group": group})
        assert [score for _, score in hits] == sorted(fastsim.score(query, wanted))[::-1][:2]
        assert all(plain[entry.id] == entry for entry, _ in hits)
        equal = {entry.id for entry in plain.values() if entry.text == query}
        assert {entry.id for entry, _ in index.search(query, 20, "same")} == equal
    assert len(index._searched[0]) <= 2 * len(plain) + 5


def test_a_search_finds_a_row_once_while_it_is_replaced():
    index = KeyedIndex(fastsim.load())
    entries = [Entry("a", "The ferry is late.", {}), Entry("b", "Bread is baked daily.", {})]
    index.put(entries)
    with ThreadPoolExecutor(1) as writer:
        writing = writer.submit(lambda: [index.put(entries) for _ in range(520)])
        while not writing.done():
            for by in ("score", "same"):
                assert index.search(entries[0].text, 2, by, 0.9)[0][0].id == "a"
            assert [entry.id for entry, _ in index.search(entries[0].text, 5, "score")] == [
                "a",
                "b",
            ]
        writing.result()


def test_a_template_does_not_make_two_questions_the_same():
    template = "You help the readers of a library. Be brief, and be kind.\nQuestion: {}\nAnswer:"
    index = KeyedIndex(fastsim.load())
    index.put([Entry("who", template.format("Who wrote it?"), {})])
    assert index.search(template.format("When was it written?"), 1, "same") == []
    assert len(index.search(template.format("who wrote it?"), 1, "same")) == 1


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("Delete the file. Make a backup.", "Make a backup. Delete the file."),
        ("Count the lines that follow:\nx\nx\nx", "Count the lines that follow:\nx\nx"),
    ],
)
def test_a_lookup_by_same_heeds_the_order_and_number_of_sentences(stored, asked):
    index = KeyedIndex(fastsim.load())
    index.put([Entry(1, stored, {})])
    assert index.search(asked, 1, "same") == []
    assert index.search(stored + "\n\n", 1, "same")[0][0].id == 1


def test_a_filter_tells_true_from_one():
    index = KeyedIndex(fastsim.load())
    index.put([Entry("flag", "A dog.", {"a": True}), Entry("number", "A cat.", {"a": 1})])
    for value, id in [(True, "flag"), (1, "number"), (1.0, "number")]:
        assert [e.id for e, _ in index.search("A pet.", 5, "score", where={"a": value})] == [id]
