import json
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastsim
from fastsim._storage import read_container, write_container
from tests.format2.make_index import ADDED, INDEX, RESULTS


@pytest.fixture(scope="module")
def index(texts):
    return fastsim.Index(texts, workers=2)


@pytest.fixture(scope="module")
def saved(index, tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "corpus.fsi"
    index.save(path)
    return path


def answers(index, texts):
    found = fastsim.top_k(texts[:30], index, k=2, method="index", workers=2)
    found += fastsim.near_duplicates(texts[:30], against=index, method="index")
    return [array.tobytes() for array in found]


def rewritten(saved, folder, name, change):
    """A file with one array changed, and a checksum that is right."""
    container = read_container(saved, "index")
    arrays = dict(container.arrays)
    changed = change(arrays.pop(name).copy())
    arrays |= {} if changed is None else {name: changed}
    write_container(folder / "changed.fsi", container._replace(arrays=arrays))
    return folder / "changed.fsi"


def setting(place, value):
    def change(array):
        array[place] = value
        return array

    return change


def test_a_loaded_or_unpickled_index_gives_the_same_answers(index, saved, texts):
    for copy in (fastsim.Index.load(saved), pickle.loads(pickle.dumps(index))):
        assert answers(copy, texts) == answers(index, texts)
        assert list(copy) == [text if text and text.strip() else None for text in texts]
        assert copy.model.signature == index.model.signature


def test_an_index_stands_for_its_texts(index, texts):
    assert (fastsim.duplicate_groups(index) == fastsim.duplicate_groups(texts)).all()
    assert np.array_equal(fastsim.near_duplicates(index), fastsim.near_duplicates(texts))
    assert index[-1] is None


@pytest.mark.parametrize("few", [[], [None], ["Only one."]])
def test_tiny_indexes_are_saved_too(few, tmp_path):
    fastsim.Index(few).save(tmp_path / "few.fsi")
    loaded = fastsim.Index.load(tmp_path / "few.fsi")
    assert list(loaded) == few
    assert fastsim.top_k("Only one.", loaded, k=1)[0].item() == (0 if any(few) else -1)


def test_the_file_carries_a_users_model(texts, tmp_path):
    pairs = [("a cat", "a cat sat"), ("a cat", "tax law"), ("red box", "red fox")] * 5
    regressor = fastsim.SimilarityRegressor(features="ngram", regressor="linear")
    regressor.fit(pairs, [4, 0, 2] * 5)
    fastsim.Index(texts, model=regressor).save(tmp_path / "mine.fsi")
    loaded = fastsim.Index.load(tmp_path / "mine.fsi")
    indices, scores = fastsim.top_k("The judge sold a piano", loaded, k=1, method="index")
    assert scores.item() == regressor.predict([("The judge sold a piano", loaded[indices.item()])])
    with pytest.raises(ValueError, match="built with another model"):
        fastsim.top_k("a", loaded, model="default")


def test_vectors_from_another_release_are_made_anew(index, saved, texts, tmp_path):
    path = rewritten(saved, tmp_path, "vectors", lambda vectors: vectors[:, :7])
    assert answers(fastsim.Index.load(path), texts) == answers(index, texts)


@pytest.mark.parametrize("method", ["inverted"], indirect=True)
def test_threads_and_forked_children_share_it(index, texts, method):
    expected = answers(index, texts)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: answers(index, texts), range(3))) == [expected] * 3

    def in_child():
        assert answers(fastsim.Index(texts, workers=2), texts) == expected

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("text", setting(0, 0xFF)),
        ("text", lambda text: text[:-1]),
        ("offsets", setting(1, -5)),
        ("offsets", setting(3, 2**62)),
        ("offsets", lambda offsets: offsets[:0]),
        ("offsets", lambda offsets: None),
        ("ids", setting(0, 5)),
        ("ids", setting(-1, 10**6)),
        ("ids", setting(4, -2)),
        ("ids", lambda ids: ids.astype(np.float64)),
        ("vectors", lambda vectors: vectors[1:]),
        ("vectors", lambda vectors: vectors.ravel()),
        ("scales", lambda scales: scales[1:]),
        ("scales", setting(2, np.nan)),
        ("scales", setting(2, 0)),
    ],
)
def test_every_array_is_checked(saved, tmp_path, name, change):
    with pytest.raises(fastsim.ModelFileError, match="changed.fsi: damaged"):
        fastsim.Index.load(rewritten(saved, tmp_path, name, change))


def test_other_files_are_refused(saved, tmp_path):
    (tmp_path / "cut.fsi").write_bytes(saved.read_bytes()[:-100])
    with pytest.raises(fastsim.ModelFileError, match="cut.fsi: damaged"):
        fastsim.Index.load(tmp_path / "cut.fsi")
    with pytest.raises(fastsim.ModelFileError, match="expected a fastsim model file"):
        fastsim.load(saved)
    container = read_container(saved, "index")
    for meta in ({"version": 3}, {"model": None}, {"model": {}}):
        write_container(tmp_path / "odd.fsi", container._replace(meta=container.meta | meta))
        with pytest.raises(fastsim.ModelFileError, match="odd.fsi: .*damaged"):
            fastsim.Index.load(tmp_path / "odd.fsi")


def test_an_index_of_format_2_opens_whole(tmp_path):
    index, expected = fastsim.Index.load(INDEX), json.loads(RESULTS.read_text())
    positions, scores = fastsim.top_k(list(ADDED), index, k=4)
    assert (list(index), positions.tolist()) == (expected["texts"], expected["positions"])
    np.testing.assert_allclose(scores, expected["scores"], atol=1e-4)
    assert index._state.carried.table["answer"].to_pylist()[-3:] == [None, *ADDED.values()]
    for change in (lambda stream: stream[:-40], setting(slice(8, 60), 7)):
        with pytest.raises(fastsim.ModelFileError, match="damaged: its other columns"):
            fastsim.Index.load(rewritten(INDEX, tmp_path, "carried", change))
