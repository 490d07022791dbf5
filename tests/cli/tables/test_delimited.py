import csv
import io
import json
import random
from pathlib import Path

import pytest

from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._rejects import Rejects

PAIRS = [
    ("A man slices a tomato.", "Someone cuts a tomato, slowly."),
    ("The café shuts at noon.", "It’s closed by lunch; come early."),
    ("Two dogs run on the beach.", "Dogs are racing along the shore."),
]
TSV = "text1\ttext2\n" + "".join(f"{a}\t{b}\n" for a, b in PAIRS)


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        TSV.encode("utf-8-sig"),
        TSV.encode("utf-16"),
        TSV.encode("utf-16-le"),
        TSV.encode("utf-16-be"),
        TSV.encode("utf-32"),
        TSV.encode("cp1252"),
        TSV.replace("\n", "\r\n"),
        TSV.replace("\n", "\r\r\n"),
        TSV.replace("\n", "\r"),
        TSV.rstrip(),
        TSV.replace("\n", "\n\n  \n"),
        "Pairs for review\n\n" + TSV,
        "Pairs for review\t\nExported on Monday\t\n" + TSV,
        "# made by a script\n" + TSV,
        TSV.replace("text1\ttext2", " Text 1 \tTEXT 2"),
        TSV + "\x1a",
    ],
    ids=range(16),
)
def test_untidy_files_give_the_same_texts(read, content):
    assert read("pairs.tsv", content).texts == PAIRS


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("header", [[], [("text1", "text2")]])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_csv_delimiter_is_found(read, delimiter, header, quoting):
    content = as_csv(header + PAIRS, delimiter=delimiter, quoting=quoting)
    assert read("pairs.csv", content).texts == PAIRS


def test_decimal_commas_are_not_taken_for_delimiters(read):
    content = "It rains a lot.;Rain is common.;4,5\nWe sat down.;They left early.;0,25\n"
    assert read("gold.csv", content, needs_gold=True).batch.gold.tolist() == [4.5, 0.25]


def test_commas_in_prose_are_not_taken_for_delimiters(read):
    found = read("a.csv", "Yes, it is.;No, it is not.\nWell, go.;Fine, stay.\n")
    assert found.texts[1] == ("Well, go.", "Fine, stay.")


def test_excels_delimiter_line_is_followed(read):
    content = "sep=;\n" + as_csv(PAIRS, delimiter=";")
    assert read("pairs.csv", content).texts == PAIRS


def test_a_doubtful_delimiter_names_the_flag(read):
    with pytest.raises(FileError, match="--delimiter"):
        read("pairs.csv", "one,two;three\nfour,five;six\n")


def test_quotes_in_tsv_are_text(read):
    found = read("pairs.tsv", '"He left\tThe 5" nail bent.\nShe stayed."\t"So" it goes\n')
    assert found.texts == [('"He left', 'The 5" nail bent.'), ('She stayed."', '"So" it goes')]


def test_tsv_that_seems_quoted_gets_a_note(read):
    content = as_csv([('He said "no" twice.', "He refused it.")], delimiter="\t")
    assert "--quoting csv" in read("pairs.tsv", content).notes[0]
    assert read("pairs.tsv", quoted=True).texts == [('He said "no" twice.', "He refused it.")]


TICKETS = ["Hello,\nMy parcel is late.\nThanks", "Hello,\n\nPlease reset my password.\nThanks"]


@pytest.mark.parametrize("on_error", ["raise", "skip"])
@pytest.mark.parametrize(("name", "ids"), [("a.tsv", []), ("a.txt", []), ("a.tsv", ["id"])])
def test_tsv_with_line_breaks_in_quotes_is_never_cut_into_lines(read, name, ids, on_error):
    content = as_csv([[*ids, text] for text in ["text", "One line.", *TICKETS]], delimiter="\t")
    with pytest.raises(FileError, match="line 3: a quoted cell .* --quoting csv"):
        read(name, content, text_count=1, on_error=on_error)
    assert read(name, text_count=1, quoted=True).texts[1:] == [(text,) for text in TICKETS]


def test_a_quoted_line_break_is_noticed_late_in_a_file_and_across_chunks(read, small_chunks):
    small_chunks(16)
    content = as_csv([["text"], *[["One line."]] * 50, TICKETS[:1]], delimiter="\t")
    with pytest.raises(FileError, match="line 52: a quoted cell"):
        read("a.tsv", content, text_count=1)
    assert len(read("a.tsv", text_count=1, quoted=False).texts) == 53


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [("a.txt", '"Go on.\nStop now."\n', 1), ("a.tsv", 'It is.\t"Go on.\nIt was.\tStop."\n', 2)],
)
def test_whole_rows_between_two_quotes_stay_rows_with_a_caution(read, name, content, count):
    found = read(name, content, text_count=count)
    assert found.lines == [1, 2] and "--quoting csv" in found.notes[0]


def test_a_tab_in_quotes_names_the_flag(read):
    with pytest.raises(FileError, match="line 5: 3 columns .*--quoting csv"):
        read("a.tsv", TSV + as_csv([("A\ttab.", "None.")], delimiter="\t"))


def test_a_quote_that_csv_would_not_write_shows_that_quotes_are_text(read):
    found = read("a.tsv", 'text\n"Go on.\nStop now."\nA 5" nail.\n', text_count=1)
    assert found.lines == [2, 3, 4]


@pytest.mark.parametrize(("name", "delimiter"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_words_for_missing_values_stay_text(read, name, delimiter):
    rows = [("NA", "null"), ("007", "1e3"), ("None", "nan"), ('"', "TRUE")]
    content = as_csv(rows) if delimiter == "," else "".join(f"{a}\t{b}\n" for a, b in rows)
    assert read(name, content).texts == rows


@pytest.mark.parametrize("chunk", [9, 61, 1 << 20])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_random_csv_has_the_cells_and_lines_of_the_csv_module(read, small_chunks, chunk, ending):
    draw = random.Random(chunk)
    pieces = ['"', '""', ",", "\n", "\r\n", "é", "猫", "word ", "\0", "\t", "\u2028", "\x0c"]
    rows = [
        [str(at), *("".join(draw.choices(pieces, k=draw.randrange(6))) for _ in "ab")]
        for at in range(60)
    ]

    def cell(text):
        return '"' + text.replace('"', '""') + '"' if set(text) & set('",\r\n') else text

    records = ["id,text1,text2" + ending] + [",".join(map(cell, row)) + ending for row in rows]
    small_chunks(chunk)
    found = read("pairs.csv", "".join(records), delimiter=",")
    assert found.texts == [tuple(row[1:]) for row in rows]
    assert found.lines == ["".join(records[:at]).count("\n") + 1 for at in range(1, 61)]


@pytest.mark.parametrize("seed", range(30))
def test_in_random_junk_each_line_is_read_or_rejected_once(read, small_chunks, seed):
    draw = random.Random(seed)
    pieces = [b'"', b",", b",", b"x", b"y z", b"\r", b"\x81", b"\0", b'""']
    lines = [b"<%d>" % n + b"".join(draw.choices(pieces, k=draw.randrange(5))) for n in range(40)]
    small_chunks(draw.choice([16, 100, 1 << 20]))
    content = b"text1,text2\n" + b"\n".join(lines) + b"\n"
    with Rejects("bad.jsonl") as rejects:
        found = read("a.csv", content, delimiter=",", on_error="skip", rejects=rejects)
    bad = [json.loads(line) for line in Path("bad.jsonl").read_bytes().splitlines()]
    rows = [(line, "".join(texts)) for line, texts in zip(found.lines, found.texts, strict=True)]
    rows = sorted(rows + [(entry["line"], entry["row"]) for entry in bad])
    assert all(text.startswith(f"<{line - 2}>") for line, text in rows)
    assert all("".join(text for _, text in rows).count(f"<{n}>") == 1 for n in range(40))
    assert read("a.csv", delimiter=",", on_error="nan").lines == [line for line, _ in rows]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("alone", "1 column where 2"),
        ("one,two,three", "3 columns where 2"),
        ('"never closed,text', "quote"),
        ('"Yes" he said,text', "stray quote"),
        ("one\rtwo,three", "carriage return"),
        ("caf\udc81,text", "not valid UTF-8"),
    ],
)
def test_a_bad_row_is_named_by_its_physical_line_and_spoils_no_other(read, row, reason):
    content = f'Title\ntext1,text2\n"two\nlines",x\n\n{row}\nnext,row\n"last, one",row\n'
    with pytest.raises(FileError, match=f"a.csv, line 6: .*{reason}"):
        read("a.csv", content.encode(errors="surrogateescape"))
    good = [("two\nlines", "x"), ("next", "row"), ("last, one", "row")]
    assert read("a.csv", on_error="skip").texts == good
    assert read("a.csv", on_error="nan").texts == [good[0], (None, None), *good[1:]]


def test_a_quote_inside_an_unquoted_cell_is_text(read):
    found = read("a.csv", 'text1,text2\na 5" nail,"a nail, short"\na 9" pan,a pan\n')
    assert found.texts == [('a 5" nail', "a nail, short"), ('a 9" pan', "a pan")]


def test_long_cells_and_line_breaks_beside_a_quote_that_is_text(read):
    long = "word, " * 30_000
    found = read("a.csv", f'text1,text2\na 5" nail,"{long}"\n"x\ny\0\nz",b\nc,d\n')
    assert found.texts == [('a 5" nail', long), ("x\ny\0\nz", "b"), ("c", "d")]
    assert found.lines == [2, 3, 6]


def test_many_quotes_that_never_close_each_spoil_one_line(read):
    found = read("a.csv", "text1,text2\n" + 'x","\n' * 20_000 + "c,d\n", on_error="skip")
    assert found.lines == [20_002]


def test_a_ragged_first_row_is_not_taken_for_a_title(read):
    with pytest.raises(FileError, match="line 1: 1 column.*--skip-lines"):
        read("a.tsv", "No partner here\n" + TSV.partition("\n")[2])
    assert read("a.tsv", skip_lines=1).lines == [2, 3, 4]


def test_blank_rows_are_counted_or_kept(read):
    found = read("a.csv", "id,text1,text2\n1,a b,c d\n\n,,\n2,,\n")
    assert found.texts == [("a b", "c d"), ("", "")]
    assert "2 blank rows" in found.notes[-1]
    assert read("a.csv", keep_blank_rows=True).lines == [2, 3, 4, 5]


def test_two_pasted_empty_lines_keep_their_place(read):
    assert read("a.tsv", "a b\tc d\n\t\ne f\tg h\n").lines == [1, 2, 3]


def test_plain_lines_are_all_rows(read):
    found = read("a.txt", "text\n\nwith\ta tab\nplain\n", text_count=1)
    assert found.texts == [("text",), ("",), ("with\ta tab",), ("plain",)]


@pytest.mark.parametrize("name", ["a.tsv", "a.csv"])
def test_an_endless_line_is_refused_or_stepped_over(read, small_chunks, name):
    small_chunks(100, limit=1000)
    content = "text1\ttext2\na\tb\n" + "x" * 5000 + "\nc\td\n" + "y" * 5000
    with pytest.raises(FileError, match="line 3: no line break"):
        read(name, content, delimiter="\t")
    assert read(name, delimiter="\t", on_error="skip").lines == [2, 4]
    assert read(name, delimiter="\t", on_error="nan").lines == [2, 3, 4, 5]


def test_an_unclosed_quote_is_given_up_at_the_row_limit(read, small_chunks):
    small_chunks(100, limit=1000)
    found = read("a.csv", 'text1,text2\n"open,b\n' + "c,d\n" * 2000, on_error="skip")
    assert found.lines == list(range(3, 2003))
