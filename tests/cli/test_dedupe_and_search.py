import csv
import io
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

TICKETS = """id,text,owner
007,My parcel has not arrived yet.,ann
008,"Please, reset my password.",bo
009,,cy
010,My parcel has not arrived yet!,di
011,The invoice shows the wrong amount.,ed
012,"Please, reset my password.",flo
"""
LINES = TICKETS.splitlines(keepends=True)


@pytest.fixture(autouse=True)
def files(run):
    Path("tickets.csv").write_text(TICKETS)
    Path("asked.txt").write_text("Is the moon made of rock?\nThe invoice shows the wrong amount!\n")


def column(outcome, name, delimiter=","):
    assert outcome.status == 0, outcome.err
    return [row[name] for row in csv.DictReader(io.StringIO(outcome.out), delimiter=delimiter)]


@pytest.mark.parametrize("method", ["auto", "exact", "index"])
def test_dedupe_passes_the_kept_rows_on_untouched(run, method):
    outcome = run("dedupe", "tickets.csv", "--method", method)
    assert outcome.out == "".join(LINES[n] for n in (0, 1, 2, 3, 5))
    assert "dropped 2 duplicates in 6 rows" in outcome.err


def test_groups_and_pairs_name_rows_from_one(run):
    assert column(run("dedupe", "tickets.csv", "--groups"), "group") == list("123152")
    pairs = run("dedupe", "tickets.csv", "--pairs")
    assert (column(pairs, "row_a"), column(pairs, "row_b")) == (["1", "2"], ["4", "6"])
    assert pairs.out.endswith('"Please, reset my password.","Please, reset my password.",5.0000\n')


@pytest.mark.parametrize("other", ["asked.txt", "asked.fsi"])
def test_against_drops_only_what_the_other_file_holds(run, other):
    run("search", "asked.txt", "--save-index", "asked.fsi")
    against = "dedupe", "tickets.csv", "--against", other
    assert run(*against).out == "".join(LINES[:5] + LINES[6:])
    assert column(run(*against, "--groups"), "group") == ["", "", "", "", "2", ""]
    pairs = run(*against, "--pairs")
    assert (column(pairs, "row_a"), column(pairs, "row_b")) == (["5"], ["2"])


def test_a_file_without_duplicates_gives_an_empty_list_with_its_columns(run):
    assert run("dedupe", "asked.txt", "--pairs", "-o", "pairs.parquet").status == 0
    table = pq.read_table("pairs.parquet")
    assert (table.num_rows, table.column_names[:2]) == (0, ["row_a", "row_b"])


def test_bad_rows_stop_the_run_or_leave_the_numbers_as_they_are(run):
    Path("bad.csv").write_text("".join([LINES[0], f"006,{'x ' * 5000},al\n", *LINES[1:]]))
    command = "dedupe", "bad.csv", "--column", "text", "--groups"
    assert "bad.csv, line 2: the text is over the limit" in run(*command, "-o", "out.csv").error
    assert not Path("out.csv").exists()
    assert column(run(*command, "--on-error", "nan"), "group") == list("1234263")
    assert column(run(*command, "--on-error", "skip"), "group") == list("234263")
    assert json.loads(Path("bad.csv.rejects.jsonl").read_text())["line"] == 2


def test_search_ranks_the_rows_for_each_query(run):
    outcome = run("search", "tickets.csv", "--query", "Please, reset my password.", "-k", "99")
    assert column(outcome, "row", "\t")[:2] == ["2", "6"]
    assert column(outcome, "rank", "\t") == list("12345")
    outcome = run("search", "tickets.csv", "--queries", "asked.txt", "--min-score", "4")
    assert (column(outcome, "query_row", "\t"), column(outcome, "row", "\t")) == (["2"], ["5"])


def test_a_query_is_read_as_utf8_whatever_the_locale(run):
    as_under_ascii = "café".encode().decode("ascii", "surrogateescape")
    outcome = run("search", "tickets.csv", "--query", as_under_ascii, "-k", "1")
    assert column(outcome, "query", "\t") == ["café"]
    assert "not valid UTF-8" in run("search", "tickets.csv", "--query", "caf\udce9").error


def test_a_saved_index_gives_what_its_file_does(run):
    assert run("search", "tickets.csv", "--save-index", "tickets.fsi")[:2] == (0, "")
    asking = "--queries", "asked.txt", "-k", "2"
    expected = run("search", "tickets.csv", *asking).out
    assert run("search", "tickets.fsi", *asking).out == expected != ""
    assert "file in use" in run("search", "tickets.fsi", *asking, "-o", "tickets.fsi").error
    Path("tickets.fsi").write_bytes(Path("tickets.fsi").read_bytes()[:-1])
    assert "tickets.fsi: damaged" in run("search", "tickets.fsi", *asking).error


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("dedupe tickets.csv -o tickets.csv", "file in use"),
        ("dedupe tickets.csv --against asked.txt -o asked.txt", "file in use"),
        ("dedupe tickets.csv --threshold 80", "from 0 to 5"),
        ("dedupe tickets.csv --column body", "body"),
        ("dedupe tickets.csv --groups --group-column owner", "--group-column"),
        ("dedupe tickets.csv --against nowhere.txt", "nowhere.txt"),
        ("dedupe tickets.fsi", "is an index"),
        ("dedupe --against -", "only one of"),
        ("search tickets.csv", "say what to look for"),
        ("search tickets.csv --save-index tickets.csv", "ends in .fsi"),
        ("search nowhere.fsi --query a", "nowhere.fsi"),
    ],
)
def test_mistakes_get_one_line_and_harm_nothing(run, command, message):
    assert message in run(*command.split()).error
    assert Path("tickets.csv").read_text() == TICKETS


@pytest.mark.parametrize(
    "command",
    [
        ("dedupe", "bad.csv", "--against", "tickets.csv"),
        ("search", "tickets.csv", "--queries", "bad.csv"),
    ],
)
def test_rejects_never_replace_the_input_that_is_read_second(run, command):
    Path("bad.csv").write_text(TICKETS + "013,one,cell,too many\n")
    outcome = run(*command, "--on-error", "skip", "--rejects", "tickets.csv")
    assert "would replace a file in use" in outcome.error
    assert Path("tickets.csv").read_text() == TICKETS


def test_flags_for_a_table_cost_the_list_beside_it_no_line(run):
    Path("titled.csv").write_text("Open tickets\n" + TICKETS)
    flags = "titled.csv", "--header", "--skip-lines", "1", "--column", "text"
    found = run("search", *flags, "--queries", "asked.txt", "-k", "1")
    assert column(found, "query", "\t") == Path("asked.txt").read_text().splitlines()
    groups = run("dedupe", *flags, "--against", "asked.txt", "--groups")
    assert column(groups, "group") == ["", "", "", "", "2", ""]


def test_a_list_has_a_header_if_its_own_flag_names_one(run):
    Path("named.txt").write_text("question\nWhere is my parcel?\n")
    found = run("search", "tickets.csv", "--queries", "named.txt", "--query-column", "question")
    assert set(column(found, "query", "\t")) == {"Where is my parcel?"}


def test_doubt_about_a_second_input_names_its_own_flag(run):
    Path("two.csv").write_text("text1,text2\nA dog barks loudly.,A cat naps there.\n")
    assert "--against-column" in run("dedupe", "tickets.csv", "--against", "two.csv").error
    assert "--query-column" in run("search", "tickets.csv", "--queries", "two.csv").error


def test_a_match_with_line_breaks_is_shown_on_one_line_of_tsv(run):
    Path("long.csv").write_text('id,text\n1,"My parcel\r\nis\tlate."\n')
    command = "search", "long.csv", "--query", "Where is my parcel?"
    assert column(run(*command), "text", "\t") == ["My parcel is late."]
    assert (
        json.loads(run(*command, "--output-format", "jsonl").out)["text"]
        == "My parcel\r\nis\tlate."
    )


def test_min_score_is_compared_with_the_printed_score(run):
    command = "search", "tickets.csv", "--queries", "asked.txt"
    scores = column(run(*command), "score", "\t")
    for limit in set(scores):
        kept = column(run(*command, "--min-score", limit), "score", "\t")
        assert kept == [score for score in scores if float(score) >= float(limit)]
