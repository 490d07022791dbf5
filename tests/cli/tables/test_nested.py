import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fastsim.cli.tables._options import FileError

PATHS = ("messages.0.content", "messages.-1.content")


def chat(*contents, **more):
    return {"messages": [{"role": "user", "content": content} for content in contents], **more}


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture(params=["a.jsonl", "a.json", "a.parquet", "a.tsv"])
def chats(request, read, tmp_path):
    """In TSV, the cells hold JSON text."""
    rows = [
        chat("a b", "c d", meta={"gold": 4.5, "set": "x"}),
        {"messages": None, "meta": None},
        chat("e f", "g h", "i j", meta={"gold": 1.0, "set": "y"}),
        chat(meta={"gold": 2.0, "set": "y"}),
    ]
    pq.write_table(pa.Table.from_pylist(rows), "a.parquet")
    (tmp_path / "a.jsonl").write_text(as_lines(rows))
    (tmp_path / "a.json").write_text(json.dumps(rows))
    lines = ["\t".join(map(json.dumps, row.values())) for row in rows]
    (tmp_path / "a.tsv").write_text("\n".join(["messages\tmeta", *lines]))
    return request.param


def test_paths_name_texts_gold_and_groups(read, chats):
    found = read(chats, columns=PATHS, needs_gold=True, gold="meta.gold", group="meta.set")
    assert found.texts == [("a b", "c d"), (None, None), ("e f", "i j"), (None, None)]
    assert found.batch.gold[[0, 2, 3]].tolist() == [4.5, 1, 2]
    assert found.batch.groups.to_pylist() == ["x", None, "y", "y"]
    assert found.names == ["messages", "meta"]
    third = read(chats, text_count=1, columns=("messages.2.content",))
    assert third.texts == [(None,), (None,), ("i j",), (None,)]


@pytest.mark.parametrize("path", ["messages.0.text", "messages.content", "meta.set.0"])
def test_a_path_that_leads_nowhere_is_an_error(read, chats, path):
    with pytest.raises(FileError, match=f"no column '{path}'"):
        read(chats, text_count=1, columns=(path,))


@pytest.mark.parametrize("count", [1, 2])
def test_the_paths_are_listed_when_none_is_chosen(read, count):
    with pytest.raises(FileError, match="'messages.0.content'; choose with --columns"):
        read("a.jsonl", as_lines([chat("a b", "c d")]), text_count=count)


def test_a_name_with_a_dot_wins_over_a_path(read):
    content = as_lines([{"pair.text": "flat", "pair": {"text": "nested", "other": "x"}}])
    assert read("a.jsonl", content, columns=("pair.text", "pair.other")).texts == [("flat", "x")]


@pytest.mark.parametrize("earlier_rows", [1, 2500])
def test_rows_of_another_shape_keep_their_text_or_are_bad(read, earlier_rows):
    longer = chat("e f", "g h")
    longer["messages"][1]["tool_calls"] = [{"id": 1}]
    rows = [*[chat("a b", "c d")] * earlier_rows, longer, chat("i j", [{"type": "image"}])]
    with pytest.raises(
        FileError, match=f"line {len(rows)}: for 'messages.-1.content', .* not text"
    ):
        read("a.jsonl", as_lines(rows), columns=PATHS)
    assert read("a.jsonl", columns=PATHS, on_error="skip").texts[-1] == ("e f", "g h")


def test_a_parquet_map_is_entered_by_key(read):
    pairs = pa.array([{"en": "a b", "fr": "c d"}, {"en": "e f"}], pa.map_(pa.string(), pa.string()))
    pq.write_table(pa.table({"by": pairs}), "a.parquet")
    assert read("a.parquet", columns=("by.en", "by.fr")).texts == [("a b", "c d"), ("e f", None)]
