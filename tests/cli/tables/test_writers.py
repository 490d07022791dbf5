import csv
import datetime
import json
import os
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fastsim.cli.tables import _xlsx_writer
from fastsim.cli.tables._options import FileError, WriteOptions
from fastsim.cli.tables._output import open_writer

AWKWARD = [
    "007",
    "NA",
    '=1+"2"',
    "a,b;c",
    "two\nlines",
    "tab\there",
    "\\ é 猫 🙂",
    "\x01",
    "a\r\nb",
]


def write(name, batch, added=None, **options):
    with open_writer(name, WriteOptions(**options)) as writer:
        writer.write(batch, added)
    return Path(name)


@pytest.mark.parametrize("name", "o.csv o.csv.gz o.csv.bz2 o.jsonl.zst o.parquet.xz o.xlsx".split())
def test_awkward_text_comes_back_unchanged(read, name):
    write(name, None, {"text1": AWKWARD, "text2": AWKWARD[::-1]}, raw_text=True)
    assert read(name).texts == list(zip(AWKWARD, AWKWARD[::-1], strict=True))


@pytest.mark.parametrize("scale", [5, -100])
def test_numbers_are_rounded_as_python_rounds_them(tmp_path, scale):
    values = np.random.default_rng(0).random(40_000, np.float32) * np.float32(scale)
    values[:4] = [np.nan, 0, 5, 4.99996]
    lines = write(str(tmp_path / "o.tsv"), None, {"x": values}).read_text().split()
    assert lines == ["x", *(f"{value:.4f}" for value in values)]


def test_rows_go_out_as_they_came_in(read):
    content = 'id;text1;text2\n"1";a "b;"c\r\n""d"""\n'
    found = read("a.csv", content)
    options = {"input_format": "csv", "input_dialect": found.batch.form}
    with open_writer("o.csv", WriteOptions(), **options) as writer:
        writer.write(found.batch, {"score": np.array([1.5])})
    assert Path("o.csv").read_bytes() == b'id;text1;text2;score\n"1";a "b;"c\r\n""d""";1.5000\n'


def test_json_lines_keep_their_spelling(read):
    line = '{"text1":"a","text2":"\\u00e9","n":1.10,"big":123456789012345678901234567890 }'
    batch = read("a.jsonl", line + "\n{}").batch
    text = write("o.jsonl", batch, {"score": np.array([2, np.nan])}).read_text()
    assert text == line[:-2] + ', "score": 2.0000}\n{"score": null}\n'


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_json_array_stays_an_array_unless_lines_are_named(read, count):
    rows = [{"text1": "a", "text2": f"b{n}"} for n in range(3)]
    batch = read("a.json", json.dumps(rows, indent=2)).batch.take(np.arange(count))
    for name in ("o.json", "o.jsonl"):
        with open_writer(name, WriteOptions(), input_format="json") as writer:
            for _ in range(2):
                writer.write(batch, {"score": np.ones(count)})
    expected = [row | {"score": 1} for row in rows[:count]] * 2
    assert json.loads(Path("o.json").read_text()) == expected
    assert list(map(json.loads, Path("o.jsonl").read_text().splitlines())) == expected


def test_a_late_json_key_is_neither_lost_nor_overwritten(read):
    line = '{"text1": "a", "text2": "b"}\n'
    batch = read("a.jsonl", line * 2500 + line.replace("{", '{"score": 1, ')).batch
    with pytest.raises(FileError, match="line 2501: 'score' is a new key"):
        write("o.csv", batch)
    with pytest.raises(FileError, match="line 2501 already has a column 'score'"):
        write("o.jsonl", batch, {"score": np.zeros(2501)})


def test_parquet_columns_keep_their_types_and_convert_to_the_other_formats(read):
    when = datetime.datetime(2024, 5, 6, 7, 8, 9)
    table = pa.table(
        {"text1": ["a"], "text2": ["b"], "id": [2**60], "tags": [["x"]], "at": [when], "r": [None]}
    )
    pq.write_table(table, "a.parquet")
    batch = read("a.parquet").batch
    assert pq.read_table(write("o.parquet", batch)).equals(pq.read_table("a.parquet"))
    row = json.loads(write("o.jsonl", batch).read_text())
    assert (row["id"], row["tags"], row["r"]) == (2**60, ["x"], None)
    _, cells = openpyxl.load_workbook(write("o.xlsx", batch)).active.values
    assert cells[2:5] == (str(2**60), '["x"]', when)


def test_xlsx_text_is_never_a_formula(read):
    batch = read("a.tsv", "=head\ttext2\n=SUM(1,2)\t#N/A\n", header=True).batch
    sheet = openpyxl.load_workbook(write("o.xlsx", batch, {"score": np.array([1.25])})).active
    assert [[cell.data_type for cell in row] for row in sheet] == [["s"] * 3, ["s", "s", "n"]]
    assert sheet["A2"].value == "=SUM(1,2)"


def test_what_xlsx_cannot_hold_is_refused(read, monkeypatch):
    with pytest.raises(FileError, match="line 1: .*32,767"):
        write("o.xlsx", read("a.tsv", "x" * 40_000 + "\ty.\n").batch)
    monkeypatch.setattr(_xlsx_writer, "MAX_ROWS", 2)
    with pytest.raises(FileError, match="line 3: xlsx holds at most"):
        write("o.xlsx", read("a.tsv", "a b.\tc d.\n" * 3).batch)
    assert os.listdir() == ["a.tsv"]


def test_safe_csv_defuses_formulas_but_not_numbers(read):
    batch = read("a.csv", "=h,text2\n=1+1,-3.5\n@cmd,+x\n -a,b;=c\n", header=True).batch
    text = write("o.csv", batch, safe_csv=True).read_text("utf-8-sig")
    rows = [["'=h", "text2"], ["'=1+1", "-3.5"], ["'@cmd", "'+x"], ["' -a", "b;=c"]]
    assert list(csv.reader(text.splitlines())) == rows
    assert '"b;=c"' in text


def test_tsv_refuses_a_line_break_and_leaves_the_old_file(read):
    Path("o.tsv").write_text("old")
    with pytest.raises(FileError, match="a.csv, line 3: a cell of 'text1' holds"):
        write("o.tsv", read("a.csv", 'text1,text2\na,b\n"c\nd",e\n').batch)
    assert Path("o.tsv").read_text() == "old"
    assert sorted(os.listdir()) == ["a.csv", "o.tsv"]
