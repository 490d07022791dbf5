import gzip
import json
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fastsim.cli.tables._options import FileError

ROW = '{"text1": "A cat naps.", "text2": "2024-01-01"}\n'
TSV = "text1\ttext2\nA cat naps.\tA cat sleeps.\n"


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


@pytest.mark.parametrize("codec", ["gzip", "zstd"])
def test_compression_is_known_by_content_and_a_cut_file_is_refused(read, codec):
    lines = "".join(f"Row number {n}.\tThat is row {n * n}.\n" for n in range(500)).encode()
    packed = pa.compress(lines, codec, asbytes=True)
    assert len(read("a.tsv", packed + packed).texts) == 1000
    with pytest.raises(FileError, match=f"a.tsv: damaged or cut-off {codec}"):
        read("a.tsv", packed[:-20])


def test_json_lines_keep_dates_as_text_and_missing_keys_as_null(read):
    found = read("a.jsonl", ROW + '\n{"text2": "x", "text1": null}\n{"text1": "y"}')
    assert found.texts == [("A cat naps.", "2024-01-01"), (None, "x"), ("y", None)]
    assert found.lines == [1, 3, 4]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"text1": "cut', "not valid JSON"),
        (ROW.strip() * 2, "not valid JSON"),
        ('["a", "b"]', "not a JSON object"),
        ('{"text1": 7, "text2": "b"}', "not text"),
        (r'{"text1": "\udc00", "text2": "b"}', "surrogate"),
        ('{"text1": ' + "[" * 100_000 + "}", "too deep"),
    ],
    ids=range(6),
)
def test_a_bad_json_line_is_named(read, line, reason):
    with pytest.raises(FileError, match=f"line 2: .*{reason}"):
        read("a.jsonl", f"{ROW}{line}\n{ROW}")
    assert read("a.jsonl", on_error="skip").lines == [1, 3]


def test_whole_gold_scores_may_be_followed_by_fractions(read, small_chunks):
    small_chunks(16)
    lines = [json.dumps({"text1": "a", "text2": "b", "gold": g}) for g in [1] * 9 + [2.5]]
    assert read("a.jsonl", "\n".join(lines), needs_gold=True).batch.gold[-1] == 2.5


def test_a_json_document_is_not_json_lines(read):
    with pytest.raises(FileError, match="one whole object on each line"):
        read("a.json", json.dumps([json.loads(ROW)], indent=1))


@pytest.mark.parametrize("kind", [pa.large_string(), pa.dictionary(pa.int32(), pa.string())])
def test_parquet_text_types_and_row_numbers(read, kind):
    texts = pa.array(["a b", None, "c d"]).cast(kind)
    pq.write_table(pa.table({"n": [1, 2, 3], "x": texts, "y": texts}), "a.pq", row_group_size=2)
    found = read("a.pq")
    assert found.texts == [("a b", "a b"), (None, None), ("c d", "c d")]
    assert found.batch.place(2) == "a.pq, row 3"
    with pytest.raises(FileError, match="'n' holds int64, not text"):
        read("a.pq", columns=("n", "x"))


def test_invalid_utf8_in_parquet_is_a_bad_row(read):
    texts = pa.array([b"fine", b"\xff", b"good"]).view(pa.string())
    pq.write_table(pa.table({"x": texts, "y": texts}), "a.parquet")
    with pytest.raises(FileError, match="row 2: not valid UTF-8"):
        read("a.parquet")


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
def test_a_damaged_binary_file_is_named(read, name):
    with pytest.raises(FileError, match=f"{name}: not a sound"):
        read(name, TSV)


def test_a_sheet_with_a_title_a_margin_and_blank_rows(read):
    rows = [
        [None, "Report"],
        [],
        [None, "Text 1", "Text 2"],
        [None, "007", 12],
        [],
        [None, "a", "b"],
    ]
    found = read(workbook("a.xlsx", Data=rows, Empty=[]))
    assert (found.texts, found.lines) == ([("007", "12"), ("a", "b")], [4, 6])


def test_several_sheets_name_the_flag(read):
    workbook("a.xlsx", One=[["a b", "c d"]], Two=[["e f", "g h"]])
    with pytest.raises(FileError, match="--sheet from 'One', 'Two'"):
        read("a.xlsx")
    assert read("a.xlsx", sheet="two").texts == read("a.xlsx", sheet="2").texts == [("e f", "g h")]


@pytest.mark.parametrize(("cell", "reason"), [("=A2", "no saved result"), ("#REF!", "#REF!")])
def test_a_cell_without_a_value_is_not_read_as_text(read, cell, reason):
    with pytest.raises(FileError, match=f"row 3: 'text2' holds .*{reason}"):
        read(workbook("a.xlsx", Data=[["text1", "text2"], ["a", "b"], ["c", cell]]))


def test_saved_formula_results_are_read_whatever_range_the_sheet_states(read):
    workbook("b.xlsx", Data=[["text1", "text2"], ["a", "b"], ["c", "=1+1"]])
    with zipfile.ZipFile("b.xlsx") as source, zipfile.ZipFile("a.xlsx", "w") as target:
        for name in source.namelist():
            data = source.read(name).replace(b'ref="A1:B3"', b'ref="A1:B2"')
            for empty in (b"<v></v>", b"<v/>", b"<v />"):
                data = data.replace(empty, b"<v>2</v>")
            target.writestr(name, data)
    assert read("a.xlsx").texts == [("a", "b"), ("c", "2")]


def test_shards_come_in_natural_order_with_their_columns_matched_by_name(read):
    Path("set").mkdir()
    Path("set/part-10.csv").write_text("Text 2,Text 1\nright,left\n")
    Path("set/part-2.tsv.gz").write_bytes(gzip.compress(TSV.encode()))
    for name in ("part-0.tsv", "part-3.tsv", "_SUCCESS", ".part-2.crc"):
        Path("set", name).touch()
    Path("set/README.txt").write_text("Pairs.")
    for given in ("set", "set/part-*"):
        found = read(given)
        assert found.texts == [("A cat naps.", "A cat sleeps."), ("left", "right")]
        assert found.batch.place(1) == "set/part-10.csv, line 2"


def test_a_shard_without_the_header_loses_no_row(read):
    Path("2.tsv").write_text("A dog barks.\tA dog howls.\n")
    Path("1.tsv").write_text(TSV)
    with pytest.raises(FileError, match="shards need the same columns"):
        read(["1.tsv", "2.tsv"])


def test_json_shards_may_differ_in_optional_keys(read):
    Path("1.jsonl").write_text(ROW)
    Path("2.jsonl").write_text(ROW.replace("{", '{"tag": 1, '))
    assert len(read("*.jsonl").texts) == 2


def test_parallel_files_stay_in_step(read, small_chunks):
    small_chunks(50)
    left, right = [f"line {n}" * (n % 3) for n in range(99)], [f'"{n}' * 9 for n in range(99)]
    Path("a.txt").write_text("\n".join(left) + "\n")
    Path("b.txt").write_text("\r\n".join(right), encoding="utf-16", newline="")
    assert read(["a.txt", "b.txt"]).texts == list(zip(left, right, strict=True))
    Path("b.txt").write_text("\n".join(right[1:]))
    with pytest.raises(FileError, match="a.txt has 99, b.txt has 98"):
        read(["a.txt", "b.txt"])


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.jsonl"])
def test_an_empty_file_has_no_rows(read, name):
    assert read(name, "", needs_gold=True).texts == []


def test_columns_choose_the_sides_of_parallel_files(read):
    Path("a.txt").write_text("A cat naps.\n")
    Path("b.txt").write_text("A dog barks.\n")
    assert read(["a.txt", "b.txt"], columns=("2", "1")).texts == [("A dog barks.", "A cat naps.")]
    with pytest.raises(FileError, match="no column 'title'"):
        read(["a.txt", "b.txt"], columns=("title", "1"))


@pytest.mark.parametrize("given", ["run=7", "run=7/*/*.parquet"])
def test_partition_folders_give_their_column_back(read, given):
    table = pa.table({"text1": ["A b."] * 3, "text2": ["C d."] * 3, "lang": ["en", "pt/BR", None]})
    pq.write_to_dataset(table, "run=7", partition_cols=["lang"])
    found = read(given)
    assert found.names == ["text1", "text2", "lang"]
    assert found.batch.table["lang"].to_pylist() == [None, "en", "pt/BR"]
    assert read("run=7/lang=en").names == ["text1", "text2"]


def test_a_delta_table_is_refused(read):
    Path("table/_delta_log").mkdir(parents=True)
    with pytest.raises(FileError, match="table: a Delta table"):
        read("table")
