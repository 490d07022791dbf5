"""The store of --index."""

import contextlib
import sqlite3

import pytest

import fastsim
from fastsim._retrieval.keyed import Entry
from fastsim.cli import main
from tests.needs import library
from tests.servers import Server

FAQ = [
    {"id": 7, "text": "How do I reset my password?", "metadata": {"n": 2**70, "tags": ["é", None]}},
    {"id": "'); DROP TABLE texts; --", "text": "Where is order 1234?", "metadata": {"shop": "b"}},
    {"id": "007", "text": "The ferry leaves the harbour at nine.\0", "metadata": {"shop": "a"}},
]
IDS = [item["id"] for item in FAQ]


@pytest.fixture
def faq(server):
    assert server.post("/add", items=FAQ) == {"ids": IDS}
    yield server
    server.post("/remove", ids=IDS)


@pytest.fixture
def open_store():
    library("pydantic", "serve")
    from fastsim._serving.store import Store

    return lambda path: contextlib.closing(Store(str(path), fastsim.load()))


def found(server, query, **options):
    return [match["id"] for match in server.post("/search", query=query, **options)["matches"]]


def test_search(faq):
    query = "I forgot my password"
    best = faq.post("/search", query=query, k=1)["matches"]
    assert best == [FAQ[0] | {"score": fastsim.score(query, FAQ[0]["text"])}]
    assert found(faq, query, k=1, where={"shop": "a"}) == ["007"]
    assert found(faq, query, score_cutoff=5) == found(faq, " ") == []
    assert found(faq, "When does the ferry leave?", by="relevance", k=1) == ["007"]


def test_a_lookup_by_same_does_not_answer_another_question(faq):
    assert found(faq, "how do I reset my password", by="same") == [7]
    assert found(faq, "Where is order 1243?", by="same") == []
    assert found(faq, "How do I reset my router?", by="same") == []


def test_replace_and_remove(faq):
    faq.post("/add", items=[{"id": "7", "text": "Bread is baked daily."}])
    assert faq.post("/get", ids=[7, "gone"])["items"] == [
        {"id": "7", "text": "Bread is baked daily.", "metadata": {}}
    ]
    assert found(faq, FAQ[0]["text"], by="same") == []
    assert faq.post("/remove", ids=[7, 7, "gone"]) == {"removed": 1}
    assert sorted(found(faq, "Bread is baked daily.")) == IDS[1:]
    made = faq.post("/add", items=[{"text": "a"}, {"text": "a"}])["ids"]
    assert faq.post("/remove", ids=made) == {"removed": 2}


@pytest.mark.parametrize(
    ("bad", "status"),
    [
        ({"id": "new", "text": "b"}, 400),
        ({"text": "b", "metadata": {"x": float("nan")}}, 400),
        ({"text": "word " * 300_000}, 413),
    ],
)
def test_one_bad_item_adds_none(server, bad, status):
    assert server.ask("/add", {"items": [{"id": "new", "text": "a"}, bad]})[0] == status
    assert server.post("/get", ids=["new"]) == {"items": []}


def test_acknowledged_writes_survive_kill_9(tmp_path, open_store):
    with Server("--index", path := tmp_path / "texts.db") as first:
        first.post("/add", items=[*FAQ, {"id": "gone", "text": "Rain."}])
        with pytest.raises(OSError, match="another program has it open"):
            open_store(path)
        first.post("/remove", ids=["gone"])
        first.process.kill()
    with open_store(path) as store:
        assert [entry._asdict() for entry in store.index.get([*IDS, "gone"])] == FAQ
        assert store.index.search("I forgot my password", 1, "score")[0][0].id == 7
    assert path.stat().st_mode & 0o077 == 0


def test_a_write_that_the_disk_refuses_changes_nothing(tmp_path, open_store):
    with open_store(tmp_path / "texts.db") as store:
        store._db.execute("PRAGMA max_page_count = 8")
        with pytest.raises(OSError, match="full"):
            store.put([Entry("a", "A dog.", {}), Entry("b", "word " * 50_000, {})])
        store.put([Entry("c", "A cat.", {})])
        assert store.index.ids() == ["c"]
    with open_store(tmp_path / "texts.db") as store:
        assert store.index.ids() == ["c"]


def test_another_file_is_refused_and_left_as_it_was(tmp_path, open_store):
    (tmp_path / "faq.csv").write_text("id,text\n1,A dog.\n")
    with contextlib.closing(sqlite3.connect(tmp_path / "theirs.db")) as theirs:
        theirs.execute("CREATE TABLE texts (a)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in before:
        with pytest.raises(OSError, match=path.name):
            open_store(path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_saved_index_is_searched_with_its_columns(tmp_path):
    table, saved = tmp_path / "faq.csv", tmp_path / "faq.fsi"
    table.write_text("text,answer\nWhere is my parcel?,Track it\nReset my password,Use the link\n")
    flags = ["--column", "text", "--keep-columns", "--model", "fast", "--save-index", str(saved)]
    assert main(["search", str(table), *flags]) == 0
    with Server("--index", saved) as running:
        [best] = running.post("/search", query="I forgot my password", k=1)["matches"]
        assert (best["id"], best["metadata"]["answer"]) == (1, "Use the link")
        assert running.ask("/remove", {"ids": [1]})[0] == 409 and "serving fast" in running.log()
