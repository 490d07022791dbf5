import pickle
import threading

import numpy as np
import pytest

import fastsim
from tests.format1 import INDEX


def results(corpus, texts):
    found = fastsim.top_k(texts[:40], corpus, k=3) + fastsim.near_duplicates(corpus)
    return [array.tobytes() for array in (*found, fastsim.duplicate_groups(corpus))]


def test_a_changed_index_equals_one_built_from_what_it_holds(texts, tmp_path):
    index, held = fastsim.Index(texts[:200]), list(texts)
    removed = [*range(0, 200, 3), 199]
    index.remove(removed)
    assert index.add(texts[200:]).tolist() == list(range(200, len(texts)))
    index.remove(np.array([201, 201, 0]))
    for row in (*removed, 201):
        held[row] = None
    index.save(tmp_path / "changed.fsi")
    copies = fastsim.Index.load(tmp_path / "changed.fsi"), pickle.loads(pickle.dumps(index))
    for copy in (index, *copies):
        assert list(copy) == list(fastsim.Index(held))
        assert results(copy, texts) == results(held, texts)


def test_no_number_is_used_again_and_a_removed_text_leaves_the_file(tmp_path):
    path, index = tmp_path / "faq.fsi", fastsim.Index([])
    assert index.add(["Where is my parcel?", "My secret is qzxvw."]).tolist() == [0, 1]
    index.remove([0, 1])
    assert fastsim.top_k("Where is my parcel?", index, k=1)[0].item() == -1
    index.save(path)
    assert b"qzxvw" not in path.read_bytes()
    index = fastsim.Index.load(path)
    assert index.add("Where is my parcel?").tolist() == [2]
    index.save(path)
    assert list(fastsim.Index.load(path)) == [None, None, "Where is my parcel?"]


def test_a_refused_change_changes_nothing():
    index = fastsim.Index(["one", "two"])
    with pytest.raises(fastsim.TextError, match="position 1"):
        index.add(["three", "\ud800"])
    for rows in ([0, 2], [-1]):
        with pytest.raises(IndexError, match="out of range for 2 texts"):
            index.remove(rows)
    for rows in ([True, False], ["one"], [0.0]):
        with pytest.raises(TypeError, match="must be row numbers"):
            index.remove(rows)
    assert list(index) == ["one", "two"]
    assert index.add(["\ud800", "three"], on_error="nan").tolist() == [2, 3]
    assert list(index) == ["one", "two", None, "three"]


def test_readers_see_a_change_whole_and_writers_lose_none(texts):
    index, given = fastsim.Index(texts), []

    def write():
        for _ in range(15):
            given.append(rows := index.add(["My only friend is a cactus."] * 3))
            index.remove(rows)

    writers = [threading.Thread(target=write) for _ in range(2)]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        scores = fastsim.top_k("My only friend is a cactus.", index, k=8)[1]
        assert np.count_nonzero(scores == 5) in (0, 3, 6)
    assert sorted(np.concatenate(given)) == list(range(len(texts), len(texts) + 90))


def test_an_index_of_format_1_grows(tmp_path):
    index = fastsim.Index.load(INDEX)
    before = list(index)
    (row,) = index.add(["The cactus is my only friend."])
    index.save(tmp_path / "grown.fsi")
    grown = fastsim.Index.load(tmp_path / "grown.fsi")
    assert list(grown) == [*before, "The cactus is my only friend."]
    assert row in fastsim.near_duplicates([grown[row]], against=grown, threshold=5)[1]


def test_a_save_that_would_lose_another_programs_rows_is_refused(tmp_path):
    fastsim.Index(["one"]).save(path := tmp_path / "shared.fsi")
    first, second = fastsim.Index.load(path), fastsim.Index.load(path)
    for text in ("two", "three"):
        first.add(text)
        first.save(path)
    second.add("four")
    for stale in (second, pickle.loads(pickle.dumps(second))):
        with pytest.raises(FileExistsError, match="changed since it was read"):
            stale.save(path)
    second.save(tmp_path / "other.fsi")
    assert list(fastsim.Index.load(path)) == ["one", "two", "three"]


def test_adding_a_row_copies_no_others_and_changes_no_earlier_state(texts):
    index = fastsim.Index(texts)
    index.add("A first new row.")
    before = index._state.rows
    assert index.add(["A second one.", texts[7], "A second one."])[0] == len(texts) + 1
    after = index._state.rows
    assert np.shares_memory(before.columns[0].vectors.values, after.columns[0].vectors.values)
    assert (len(before.ids), len(after)) == (len(texts) + 1, len(before) + 1)
