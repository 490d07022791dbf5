import csv
import json
import os
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsim

LEFT = ["A man slices a tomato.", "The bus is late.", "Snow fell all night.", "It is so."]
RIGHT = ["A man cuts a tomato.", "She paints a fence.", "", "It is so."]
HEADER = "id\ttext1\ttext2\n"
ROWS = [f"00{at}\t{a}\t{b}\n" for at, (a, b) in enumerate(zip(LEFT, RIGHT, strict=True))]
TOO_LONG = "9\t" + "word " * 200_001 + "\tshort\n"


@pytest.fixture(scope="module")
def expected():
    return [f"{score:.4f}" for score in fastsim.score(LEFT, RIGHT)]


@pytest.fixture(autouse=True)
def pairs(run):
    Path("in.tsv").write_text(HEADER + "".join(ROWS))


def test_rows_get_a_score_column(run, expected):
    result = run("score", "in.tsv")
    rows = [f"{row[:-1]}\t{score}" for row, score in zip(ROWS, expected, strict=True)]
    assert result.out.splitlines() == ["id\ttext1\ttext2\tscore", *rows]
    for note in ("'text1' and 'text2'", fastsim.load().signature, "1 NaN row"):
        assert note in result.err


def test_same_gives_chances_and_filters_by_them(run):
    chances = [f"{chance:.4f}" for chance in fastsim.same(LEFT, RIGHT)]
    assert run("score", "in.tsv", "--same", "--scores-only").out.split() == chances
    kept = run("score", "in.tsv", "--same", "--min-score", "1").out.splitlines()
    assert kept[1:] == [f"{ROWS[3][:-1]}\t1.0000"]


def test_scores_only(run, expected):
    assert run("score", "in.tsv", "--scores-only").out.split("\n") == [*expected, ""]
    assert expected[2:] == ["nan", "5.0000"]


@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "csv.zst", "jsonl", "parquet", "xlsx"])
def test_each_format_can_be_written_and_scored_again(run, expected, suffix):
    assert run("score", "in.tsv", "-o", f"out.{suffix}").status == 0
    again = run("score", f"out.{suffix}", "--score-column", "again", "--output-format", "csv")
    rows = list(csv.DictReader(again.out.splitlines()))
    assert [row["again"] for row in rows] == expected
    assert [row["id"] for row in rows] == ["000", "001", "002", "003"]
    assert float(rows[0]["score"]) == pytest.approx(float(expected[0]), abs=1e-4)
    assert sorted(os.listdir()) == ["in.tsv", f"out.{suffix}"]


def test_numbers_in_a_workbook_stay_numbers(run):
    book = openpyxl.Workbook()
    for row in (["n", "text1", "text2"], [1.5, "It is so.", "It is so."]):
        book.active.append(row)
    book.save("in.xlsx")
    run("score", "in.xlsx", "-o", "out.xlsx")
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1][::3] == (1.5, 5)


def test_a_header_alone_gives_a_header_alone(run):
    Path("in.tsv").write_text(HEADER)
    assert run("score", "in.tsv").out == "id\ttext1\ttext2\tscore\n"
    run("score", "in.tsv", "-o", "out.parquet")
    assert pq.read_table("out.parquet").shape == (0, 4)


def test_limits_keep_rows_by_their_printed_score(run, expected):
    result = run("score", "in.tsv", "--min-score", expected[0], "--max-score", expected[0])
    assert [line[:3] for line in result.out.splitlines()[1:]] == ["000"]
    assert "kept 1" in result.err


@pytest.mark.parametrize(
    ("row", "reason"),
    [("9\tno partner\n", "2 columns where 3"), (TOO_LONG, "1,000,000 characters")],
    ids="ab",
)
def test_bad_rows(run, expected, row, reason):
    Path("in.tsv").write_text(HEADER + ROWS[0] + "\n" + row + ROWS[1])
    error = run("score", "in.tsv", "-o", "out.tsv").error
    assert "in.tsv, line 4" in error and reason in error
    assert os.listdir() == ["in.tsv"]

    kept = [line.split("\t") for line in run("score", "in.tsv", "--on-error=nan").out.splitlines()]
    assert [cells[3] for cells in kept[1:]] == [expected[0], "nan", expected[1]]

    result = run("score", "in.tsv", "-o", "out.tsv", "--on-error", "skip")
    assert "skipped 1 bad row, kept in out.tsv.rejects.jsonl" in result.err
    assert Path("out.tsv").read_text().splitlines()[1:] == ["\t".join(c) for c in kept[1::2]]
    rejected = json.loads(Path("out.tsv.rejects.jsonl").read_text())
    assert (rejected["line"], rejected["row"]) == (4, row[:-1]) and reason in rejected["reason"]


def test_a_clean_run_clears_the_rejects_of_the_last(run):
    Path("bad.tsv").write_text(HEADER + ROWS[0] + "ragged\n")
    for name in ("bad.tsv", "in.tsv"):
        run("score", name, "-o", "out.tsv", "--on-error", "skip")
        assert Path("out.tsv.rejects.jsonl").exists() == (name == "bad.tsv")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("missing.tsv", 1, "missing.tsv: no such file"),
        ("in.tsv --columns text1,nope", 1, "no column 'nope'; it has 'id', 'text1', 'text2'"),
        ("in.tsv --columns text1", 2, "--columns needs two"),
        ("in.tsv --score-column id -o out.tsv", 1, "already has a column 'id'; name the new one"),
        ("in.tsv --model nope", 1, "no model 'nope'"),
        ("in.tsv --model in.tsv -o out.tsv", 1, "in.tsv"),
        ("in.tsv -o nowhere/out.tsv", 1, "no folder nowhere"),
        ("in.tsv -o .", 1, "is a folder"),
        ("in.tsv -o out.xls", 1, "can't write .xls"),
        ("in.tsv --scores-only --on-error skip", 2, "shift"),
        ("in.tsv --scores-only --min-score 1", 2, "shift"),
        ("in.tsv --min-score 3 --max-score 2", 2, "--min-score"),
        ("in.tsv --min-score 80", 2, "from 0 to 5"),
        ("in.tsv --max-score -1", 2, "from 0 to 5"),
        ("in.tsv --same --min-score 4", 2, "from 0 to 1"),
        ("in.tsv --coverage --max-score 4", 2, "from 0 to 1"),
        ("in.tsv --same --coverage", 2, "not allowed"),
        ("in.tsv --workers 0", 2, "--workers"),
        ("in.tsv --encoding rot13", 2, "unknown encoding"),
        ("in.tsv --resume", 2, "--resume needs"),
    ],
)
def test_mistakes_get_one_line_and_no_output(run, arguments, status, message):
    result = run("score", *arguments.split())
    assert message in result.error
    assert (result.status, result.out, os.listdir()) == (status, "", ["in.tsv"])


@pytest.mark.parametrize(
    "flags", ["-o in.tsv", "-o soft", "-o hard", "--on-error skip --rejects soft"]
)
def test_the_input_is_never_replaced(run, flags):
    os.symlink("in.tsv", "soft")
    os.link("in.tsv", "hard")
    assert "would replace" in run("score", "in.tsv", *flags.split()).error
    assert Path("in.tsv").read_text() == HEADER + "".join(ROWS)


def test_info(run):
    facts = json.loads(run("info", "--json").out)
    assert facts["version"] == fastsim.__version__ and facts["threads"] >= 1
    assert all(word in run("info").out for word in (facts["simd"], "threads", "hybrid"))


def test_quiet_still_tells_of_lost_rows_and_doubtful_quotes(run):
    Path("q.tsv").write_text(
        'text1\ttext2\n"Say ""no"" now."\tRefuse it.\n\nIt rains.\tIt pours.\n'
    )
    assert run("score", "q.tsv", "-q", "--scores-only").err.splitlines() == [
        "fastsim: q.tsv: quotes are read as text; if they enclose cells, use --quoting csv",
        "fastsim: q.tsv: left out 1 blank row (see --keep-blank-rows)",
    ]


def test_parquet_keeps_the_index_and_types_that_pandas_stored(run):
    columns = {"text1": ["A b.", "C d."], "text2": ["A b.", "C d."]}
    frame = pd.DataFrame(columns, index=pd.Index(["x", "y"], name="key"))
    frame["owner"] = pd.array([2**60 + 1, None], "Int64")
    table = pa.Table.from_pandas(frame)
    notes = {b"huggingface": b"{}", b"org.apache.spark.sql.parquet.row.metadata": b"{}"}
    pq.write_table(table.replace_schema_metadata(table.schema.metadata | notes), "in.parquet")
    assert run("score", "in.parquet", "-o", "out.parquet").status == 0
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet").drop(columns="score"), frame)
    assert set(pq.read_schema("out.parquet").metadata) == {b"pandas", b"huggingface"}


def test_nan_in_a_list_is_null_in_json(run):
    table = pa.table({"text1": ["A b."], "text2": ["A b."], "vector": [[1.5, float("nan")]]})
    pq.write_table(table, "in.parquet")
    assert '"vector": [1.5, null]' in run("score", "in.parquet", "--output-format", "jsonl").out


def test_columns_with_no_name_are_numbered_where_names_must_differ(run):
    Path("gaps.csv").write_text("text1,text2,,\nA b.,A b.,x,y\n")
    row = {"text1": "A b.", "text2": "A b.", "column3": "x", "column4": "y", "score": 5.0}
    assert json.loads(run("score", "gaps.csv", "--output-format", "jsonl").out) == row
    run("score", "gaps.csv", "-o", "out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == [row]
