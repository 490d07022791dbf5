"""What a command only carries comes out of a text file as it went in."""

import bz2
import csv
import gzip
import json
import lzma
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fastsim.cli.tables import _reader, _source
from fastsim.cli.tables._options import FileError

ROW = b"A cat naps.\tA cat sleeps.\n"
CZECH = "id,text\n1,Zásilka přišla včera večer.\n2,Účet ještě nemám.\n"
TURKISH = "id,text\n1,Kargom ağır hasarlı geldi.\n2,Şubeniz kaçta açılıyor?\n"


def rows_of(name, **options):
    with open(name, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, **options))


def write_lines(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines))


def test_padding_between_xz_streams_loses_no_row(read):
    assert len(read("a.tsv.xz", (lzma.compress(ROW) + bytes(8)) * 2).texts) == 2


@pytest.mark.parametrize("at", [0, 5, 20])
@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda b: pa.compress(b, "zstd", True)]
)
def test_a_damaged_later_stream_is_an_error(read, pack, at):
    later = pack(ROW)[:at] + b"\xff" * 6 + pack(ROW)[at + 16 :]
    with pytest.raises(FileError, match="damaged or cut-off"):
        read("a.tsv", pack(ROW) + later)


@pytest.mark.parametrize(
    "content",
    [
        CZECH.encode("cp1250"),
        TURKISH.encode("cp1254"),
        CZECH.encode("utf-16"),
        CZECH.replace("\n", "\r\n").encode("utf-8-sig"),
        b'sep=;\r\n"id";"text"\r\n1;=1+1\r\n"2";"Two\nlines"\r\n',
        CZECH.replace("\n", "\r").encode(),
    ],
    ids=range(6),
)
def test_a_csv_keeps_its_bytes(run, content):
    Path("a.csv").write_bytes(content)
    assert run("dedupe", "a.csv", "--column", "text", "-o", "o.csv").status == 0
    assert Path("o.csv").read_bytes() == content


def test_an_encoding_that_shows_late_is_kept(run, small_chunks):
    small_chunks(64)
    content = ROW * 20 + "Účet ještě nemám.\tNemám účet.\n".encode("cp1250")
    Path("a.tsv").write_bytes(content)
    assert run("score", "a.tsv", "-o", "o.tsv").status == 0
    lines = Path("o.tsv").read_bytes().splitlines()
    assert [line.rpartition(b"\t")[0] for line in lines] == content.splitlines()


@pytest.mark.parametrize(
    "command",
    [
        "dedupe a.csv -o o.jsonl",
        "dedupe a.csv -o o.xlsx",
        "dedupe a.csv -o o.csv --safe-csv",
        "dedupe a.csv -o o.csv --dropped d.csv",
        "search a.csv --query account -o o.csv",
    ],
)
def test_guessed_letters_are_never_written(run, command):
    Path("a.csv").write_bytes(CZECH.encode("cp1250"))
    assert "--encoding" in run(*command.split(), "--column", "text").error
    assert not list(Path().glob("o.*"))


def test_a_named_encoding_converts_and_leaves_utf8_inputs_alone(run):
    Path("a.csv").write_bytes(CZECH.encode("cp1250"))
    Path("b.txt").write_text("Účet ještě nemám.\n", encoding="utf-8")
    flags = "--column text --encoding cp1250 --against b.txt -o o.jsonl".split()
    assert run("dedupe", "a.csv", *flags).status == 0
    assert json.loads(Path("o.jsonl").read_bytes())["text"] == "Zásilka přišla včera večer."


def test_a_row_of_invalid_bytes_that_stays_keeps_them(run):
    Path("a.tsv").write_bytes("A café.\tA bar.\n".encode() + b"A caf\xe9.\tA bar.\n")
    assert run("score", "a.tsv", "--on-error", "nan", "-o", "o.tsv").status == 0
    assert Path("o.tsv").read_bytes().endswith(b"A caf\xe9.\tA bar.\tnan\n")


OBJECTS = [
    '{"text":"Will it rain?","args":{"town":"Bergen"},"sum":98765432109876543.21,"fee":2.50}',
    '{"text":"Order a taxi.","args":{"seats":4,"tip":1.0},"sum":1,"fee":0.000012}',
]
CELLS = [
    ['{"town":"Bergen"}', "98765432109876543.21", "2.50"],
    ['{"seats":4,"tip":1.0}', "1", "0.000012"],
]


def test_json_values_go_into_csv_as_they_were_written(run):
    write_lines("a.jsonl", OBJECTS)
    assert run("dedupe", "a.jsonl", "-o", "o.csv").status == 0
    assert [row[1:] for row in rows_of("o.csv")[1:]] == CELLS


@pytest.mark.parametrize("corpus", ["a.jsonl", "a.fsi"])
def test_kept_columns_are_not_rounded_as_scores_are(run, corpus):
    write_lines("a.jsonl", OBJECTS)
    run("search", "a.jsonl", "--keep-columns", "--save-index", "a.fsi")
    run("search", corpus, "--keep-columns", "--query", "Will it rain?", "-o", "o.csv")
    assert [row[-3:] for row in rows_of("o.csv")[1:]] == CELLS


@pytest.mark.parametrize("names", [("a.jsonl", "b.parquet"), ("b.parquet", "a.jsonl")])
def test_an_index_takes_numbers_from_json_and_from_typed_files(run, names):
    write_lines("a.jsonl", ['{"text": "Will it rain?", "fee": 2.5}'])
    pq.write_table(pa.table({"text": ["Order a taxi."], "fee": [0.25]}), "b.parquet")
    run("search", names[0], "--keep-columns", "--save-index", "a.fsi")
    run("search", "a.fsi", "--add", names[1], "--keep-columns", "--query", "Rain?", "-o", "o.csv")
    assert sorted(row[-1] for row in rows_of("o.csv")[1:]) == ["0.25", "2.5"]


def test_a_number_that_no_float_holds_stays_text_in_typed_formats(run):
    write_lines("a.jsonl", OBJECTS)
    run("dedupe", "a.jsonl", "-o", "o.parquet")
    run("dedupe", "a.jsonl", "-o", "o.xlsx")
    first = pq.read_table("o.parquet").to_pylist()[0]
    assert (first["sum"], first["fee"], first["args"]["town"]) == (CELLS[0][1], 2.5, "Bergen")
    assert list(openpyxl.load_workbook("o.xlsx").active.values)[1][1:] == (*CELLS[0][:2], 2.5)


def test_a_later_fraction_or_nested_key_is_carried(run, small_chunks):
    small_chunks(200)
    row = {"text1": "A b.", "text2": "C d.", "price": 5, "meta": {"a": 1}}
    write_lines("a.jsonl", map(json.dumps, [row] * 20 + [row | {"price": 5.5, "meta": {"b": "x"}}]))
    assert run("score", "a.jsonl", "-o", "o.csv").status == 0
    assert [row[2:4] for row in rows_of("o.csv")[-2:]] == [["5", '{"a": 1}'], ["5.5", '{"b": "x"}']]
    assert run("score", "a.jsonl", "-o", "o.parquet").status == 0
    table = pq.read_table("o.parquet")
    assert table["price"].to_pylist() == [5] * 20 + [5.5]
    assert table["meta"].to_pylist()[-2:] == [{"a": 1, "b": None}, {"a": None, "b": "x"}]


def test_a_json_array_keeps_its_layout(run):
    content = json.dumps([{"text": "Will it rain?"}, {"text": "Order a taxi."}], indent=2) + "\n"
    Path("a.json").write_text(content)
    assert run("dedupe", "a.json").out == content


@pytest.mark.parametrize(("name", "delimiter"), [("o.csv", ","), ("o.tsv", "\t")])
def test_text_from_another_format_is_no_formula_unless_raw(run, name, delimiter):
    notes = ["=1+1", "@SUM(A1)", "- a point", "-3.5", "-1,200.50", "-"]
    rows = [{"text1": "A b.", "text2": "C d.", "=note": note, "n": -1} for note in notes]
    write_lines("a.jsonl", map(json.dumps, rows))
    assert "4 cells" in run("score", "a.jsonl", "-o", name, "-q").err
    marked = ["'=note", "'=1+1", "'@SUM(A1)", "'- a point", *notes[3:]]
    assert [row[2] for row in rows_of(name, delimiter=delimiter)] == marked
    assert run("score", "a.jsonl", "-o", name, "-q", "--raw-text").err == ""
    assert [row[2] for row in rows_of(name, delimiter=delimiter)] == ["=note", *notes]


def test_a_review_file_holds_no_formula_while_the_rows_stay_as_they_were(run):
    write_lines("a.csv", ["text", "=1+1", "=1+1"])
    assert run("dedupe", "a.csv", "--dropped", "d.csv").out == "text\n=1+1\n"
    assert rows_of("d.csv")[1][2:4] == ["'=1+1", "'=1+1"]


@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize("header", [[], [["text1", "text2", "gold"]]])
def test_a_tsv_that_quotes_every_text_reads_as_unquoted(read, header, quoting):
    rows = [['She said "no".', "She refused.", 4.5], ["It rains.", "It is dry.", 1]]
    with open("a.tsv", "w", newline="") as file:
        csv.writer(file, delimiter="\t", quoting=quoting).writerows(header + rows)
    found = read("a.tsv", needs_gold=True)
    assert (found.texts, found.batch.gold.tolist()) == ([tuple(r[:2]) for r in rows], [4.5, 1])


@pytest.mark.parametrize(("name", "row"), [("a.tsv", ROW), ("a.jsonl", b'{"a": "b", "c": "d"}\n')])
def test_a_file_of_little_but_blank_rows_has_a_limit(read, monkeypatch, name, row):
    monkeypatch.setattr(_source, "_MOST_BLANK_ROWS", 100)
    assert len(read(name, (row + b"\n") * 200).texts) == 200
    with pytest.raises(FileError, match="nearly all rows are blank, and the limit"):
        read(name, row + b"\n" * 1000)


def test_a_small_file_may_not_fill_the_memory_but_may_stream(run, monkeypatch):
    monkeypatch.setattr(_reader, "_HELD_FREELY", 1 << 16)
    Path("a.tsv.gz").write_bytes(gzip.compress(ROW * 5000))
    assert "unpacks to over 200 times" in run("dedupe", "a.tsv.gz", "--column", "1").error
    assert run("score", "a.tsv.gz", "-o", "o.tsv").status == 0


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("a.csv", [b"id,text\n", b'1,"It\nrains."\r\n', b"2,We left.\r\r\n", b"3,Call me.\r\n"]),
        ("a.txt", [b"It rains.\r\n", b"We left.\n", b"Call me.\n"]),
        ("a.jsonl", [b'{"text": "It rains."}\r\n', b'{"text": "Call me."}\n']),
    ],
)
def test_each_row_keeps_its_own_line_ending(run, name, rows):
    Path(name).write_bytes(b"".join([*rows[:2], rows[1], *rows[2:]]))
    assert run("dedupe", name).out.encode() == b"".join(rows)


def test_an_added_column_comes_before_each_rows_own_ending(run):
    Path("a.csv").write_bytes(b"id,text\r\n1,It rains.\n2,We left.\r\n3,Call me.")
    expected = "id,text,group\r\n1,It rains.,1\n2,We left.,2\r\n3,Call me.,3\r\n"
    assert run("dedupe", "a.csv", "--groups").out == expected


def test_shards_never_mix_carriage_returns_with_line_feeds(run):
    Path("1.csv").write_bytes(b"id,text\n1,It rains.\n")
    Path("2.csv").write_bytes(b"id,text\r2,We left.\r")
    assert run("dedupe", "1.csv", "2.csv").out == "id,text\n1,It rains.\n2,We left.\n"


def test_a_named_encoding_of_seven_bits_is_decoded(read):
    content = "猫が寝る\tIt is so.\n".encode("iso2022_jp")
    assert read("a.tsv", content, encoding="iso2022_jp").texts == [("猫が寝る", "It is so.")]


@pytest.mark.parametrize("number", ["1e400", "-2.5E-400"])
def test_a_number_past_the_range_of_floats_stays_text(run, number):
    write_lines("a.jsonl", [f'{{"text": "It rains.", "n": {number}, "m": 0.0e-100}}'])
    run("dedupe", "a.jsonl", "-o", "o.parquet")
    assert pq.read_table("o.parquet").to_pylist() == [{"text": "It rains.", "n": number, "m": 0}]
