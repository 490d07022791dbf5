"""What a command only carries comes out of Parquet and Arrow as it went in."""

import csv
import datetime
import decimal
import subprocess
import sys
from pathlib import Path

import duckdb
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

FAR = datetime.datetime(9999, 12, 31, 23, 59, 59, 999999)
NANOSECONDS = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))


def pairs(**columns):
    size = len(next(iter(columns.values())))
    return pa.table({"text1": ["A b."] * size, "text2": ["C d."] * size, **columns})


def write_int96(table):
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    with pq.ParquetWriter("a.parquet", table.schema, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(table.schema.metadata or {})


def scored(run, *inputs):
    outcome = run("score", *inputs, "-o", "o.parquet")
    assert outcome.status == 0, outcome
    return pq.read_table("o.parquet")


def shards(*tables):
    for number, table in enumerate(tables):
        pq.write_table(table, f"part-{number}.parquet")
    return "part-*.parquet"


def test_int96_dates_keep_their_years(run):
    write_int96(pairs(to=[FAR, None], all=[[FAR], None]))
    table = scored(run, "a.parquet")
    assert (table["to"].type, table["to"].to_pylist()) == (pa.timestamp("us"), [FAR, None])
    assert table["all"].to_pylist() == [[FAR], None]
    assert f"{FAR}," in run("score", "a.parquet").out


def test_sparks_times_stay_in_utc_with_the_notes_that_are_still_true(run):
    notes = {"org.apache.spark.version": "3.5.1", "org.apache.spark.sql.parquet.row.metadata": "{}"}
    write_int96(pairs(to=[FAR]).replace_schema_metadata(notes))
    schema = scored(run, "a.parquet").schema
    assert schema.field("to").type == pa.timestamp("us", "UTC")
    assert schema.metadata == {b"org.apache.spark.version": b"3.5.1"}


def test_int96_nanoseconds_are_kept_or_refused(run):
    write_int96(pairs(at=NANOSECONDS))
    assert scored(run, "a.parquet")["at"].chunk(0) == NANOSECONDS
    write_int96(pairs(at=NANOSECONDS, to=[FAR]))
    assert "'to'" in run("score", "a.parquet").error


def categories(prefix, count, index):
    return pa.array([f"{prefix}{n}" for n in range(count)], pa.dictionary(index, pa.string()))


@pytest.mark.parametrize(
    "columns",
    [
        (categories("a", 2, pa.int8()), categories("b", 200, pa.int16())),
        (categories("a", 100, pa.int8()), categories("b", 100, pa.int8())),
        (categories("a", 2, pa.int8()), pa.array([f"b{n}" for n in range(200)])),
        (pa.nulls(2), pa.array(["x"])),
        (pa.nulls(2, pa.float64()), pa.array(["007"]), pa.nulls(1, pa.int32())),
        (pa.array([1], pa.int8()), pa.array([300]), pa.array([0.5])),
        (pa.array([[]]), pa.array([["x"]])),
    ],
    ids=range(7),
)
def test_one_schema_fits_every_shard(run, columns):
    table = scored(run, shards(*(pairs(value=column) for column in columns)))
    assert table["value"].to_pylist() == [value for c in columns for value in c.to_pylist()]


def test_a_column_that_only_the_first_shard_requires(run):
    first = pairs(n=[1])
    first = first.cast(pa.schema([field.with_nullable(False) for field in first.schema]))
    assert scored(run, shards(first, pairs(n=[None, 2])))["n"].to_pylist() == [1, None, 2]


@pytest.mark.parametrize(
    "values",
    [
        ([1], ["007"]),
        ([2**60 + 1], [0.5]),
        ([True], [2.5]),
        ([[1]], [["007"]]),
        ([{"a": 1}], [{"a": "07", "b": 2}]),
        ([1], categories("0", 1, pa.int8())),
        ([decimal.Decimal("12345678901234567.89")], [0.5]),
        (NANOSECONDS, NANOSECONDS.cast(pa.timestamp("ns", "Asia/Tokyo"))),
    ],
    ids=range(8),
)
def test_shards_that_no_type_fits_name_the_column(run, values):
    given = shards(*(pairs(code=column) for column in values))
    assert "'code'" in run("score", given, "-o", "o.parquet").error
    assert not Path("o.parquet").exists()


@pytest.mark.parametrize("log", [".hoodie/x", "_delta_log/0.json", "metadata/v1.metadata.json"])
@pytest.mark.parametrize("given", ["t", "t/*.parquet"])
def test_a_table_with_a_log_of_changes_is_refused(run, log, given):
    Path("t", log).parent.mkdir(parents=True)
    Path("t", log).touch()
    pq.write_table(pairs(n=[1]), "t/a.parquet")
    assert "superseded rows" in run("score", given).error


def test_nanoseconds_go_into_xlsx_as_text_in_a_fresh_process(tmp_path):
    pq.write_table(pairs(at=NANOSECONDS), tmp_path / "a.parquet")
    command = [sys.executable, "-m", "fastsim", "score", tmp_path / "a.parquet", "-o"]
    subprocess.run([*command, tmp_path / "o.xlsx"], check=True)
    sheet = openpyxl.load_workbook(tmp_path / "o.xlsx").active
    assert sheet["C2"].value == "2023-11-14 22:13:20.123456789"


@pytest.mark.skipif(int(pa.__version__.split(".")[0]) < 18, reason="needs PyArrow 18")
def test_polars_arrays_of_text(run):
    rows = {"text": ["It rains.", "It rains.", "We left."], "tags": [["a", "b"]] * 3}
    pl.DataFrame(rows).cast({"tags": pl.Array(pl.String, 2)}).write_ipc("a.arrow")
    assert run("dedupe", "a.arrow", "-o", "o.parquet").status == 0
    assert pq.read_table("o.parquet")["tags"].to_pylist() == [["a", "b"]] * 2


def test_infinite_dates_are_spelt_out(run):
    values = "'infinity'::date d, '-infinity'::timestamp t, 'infinity'::timestamptz z"
    query = f"select 'A b.' text1, 'C d.' text2, {values}, ['infinity'::date] l"
    duckdb.sql(query).write_parquet("a.parquet")
    expected = ["infinity", "-infinity", "infinity", '["infinity"]']
    assert list(csv.reader(run("score", "a.parquet").out.splitlines()))[1][2:6] == expected
    assert run("score", "a.parquet", "-o", "o.xlsx").status == 0
    assert list(list(openpyxl.load_workbook("o.xlsx").active.values)[1][2:6]) == expected


def test_what_json_cannot_hold_names_the_column(run):
    pq.write_table(pairs(ratio=[float("inf")]), "a.parquet")
    assert "'ratio'" in run("score", "a.parquet", "-o", "o.jsonl").error


def write_arrow(table):
    with pa.ipc.new_file("a.arrow", table.schema) as writer:
        writer.write_table(table)


@pytest.mark.parametrize(
    "column", [pa.array([(1, 2, 3)], pa.month_day_nano_interval()), pa.array([{}], pa.struct([]))]
)
def test_what_parquet_cannot_hold_names_the_column(run, column):
    write_arrow(pairs(odd=column))
    assert "'odd'" in run("score", "a.arrow", "-o", "o.parquet").error


def test_a_run_end_encoded_column_is_carried_or_refused(run):
    write_arrow(pairs(shop=pa.RunEndEncodedArray.from_arrays([2], ["north"])))
    outcome = run("dedupe", "a.arrow", "--column", "text1")
    if outcome.status:
        assert "a newer one may" in outcome.error
    else:
        assert outcome.out == "text1,text2,shop\nA b.,C d.,north\n"


def test_an_interval_is_not_carried_as_its_bytes(run):
    duckdb.sql("select 'A b.' text1, 'A b.' text2, interval 3 day wait").write_parquet("a.parquet")
    assert "'wait'" in run("score", "a.parquet", "-o", "o.parquet").error
    assert run("score", "a.parquet", "--scores-only").out == "5.0000\n"


@pytest.mark.parametrize("count", [1, 2])
def test_link_rounds_no_number_and_joins_no_lines_of_its_tables(run, count):
    rows = {"name": ["Ann Lee", "Bob Ray"], "at": [59.9138688, 0.00001234], "note": ["a\nb", "c"]}
    pq.write_table(pa.table(rows), "a.parquet")
    files = ["a.parquet"] * count
    written = run("link", *files).out
    assert "59.9138688" in written and "0.00001234" in written
    assert "note" in run("link", *files, "-o", "o.tsv").error


def test_bytes_are_all_text_or_all_base64(run):
    given = shards(pairs(blob=[b"\xff", None]), pairs(blob=[b"abc"]))
    assert [row[2] for row in csv.reader(run("score", given).out.splitlines())][1:] == [
        "/w==",
        "",
        "YWJj",
    ]
