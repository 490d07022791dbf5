import csv
import io
import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import fastsim
from fastsim._search.search import Search
from fastsim.cli._input_texts import InputTexts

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
    Path("bad.csv").write_text("".join([LINES[0], f"006,{'x' * 1_000_001},al\n", *LINES[1:]]))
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
        ("dedupe tickets.csv --dropped tickets.csv", "file in use"),
        ("dedupe tickets.csv --dropped out.csv -o out.csv", "file in use"),
        ("dedupe tickets.csv --dropped out.csv --pairs", "drops no rows"),
        ("dedupe tickets.csv --columns id,text --against a.fsi", "one text a row"),
        ("dedupe tickets.csv --columns id,text --against a --against-column b", "once for each"),
        ("search tickets.csv --add asked.txt", "name one as FILE"),
        ("search tickets.fsi --remove 0,2", "row numbers from 1"),
        ("search tickets.fsi --remove 9-7", "row numbers from 1"),
        ("search tickets.csv --query a --one-to-one -k 3", "drop -k"),
        ("cluster tickets.csv -k 9", "9 clusters of 4 distinct texts"),
        ("cluster tickets.csv -k 2 --cluster-column owner", "--cluster-column"),
        ("embed tickets.csv -o v.npy --on-error skip", "would shift the rows"),
        ("embed tickets.csv --vector-column owner", "--vector-column"),
    ],
)
def test_mistakes_get_one_line_and_harm_nothing(run, command, message):
    assert message in run(*command.split()).error
    assert Path("tickets.csv").read_text() == TICKETS


@pytest.mark.parametrize(
    "command",
    [
        ("dedupe", "bad.csv", "--against", "asked.txt"),
        ("search", "asked.txt", "--queries", "bad.csv"),
    ],
)
def test_rejects_never_replace_the_input_that_is_read_second(run, command):
    Path("bad.csv").write_text(TICKETS + "013,one,cell,too many\n")
    outcome = run(*command, "--on-error", "skip", "--rejects", "asked.txt")
    assert "would replace a file in use" in outcome.error
    assert Path("asked.txt").read_text().startswith("Is the moon")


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


@pytest.mark.parametrize("flags", ["--column text --column owner", "--columns text,owner"])
def test_every_column_must_match(run, flags):
    Path("tickets.csv").write_text(TICKETS + "013,My parcel has not arrived yet,ann\n")
    command = "dedupe", "tickets.csv", *flags.split()
    assert column(run(*command, "--groups"), "group") == list("1234561")
    assert column(run(*command, "--pairs"), "text2_b") == ["ann"]
    Path("other.csv").write_text(
        "who,what\nbo,The invoice shows the wrong amount.\ndi,My parcel has not arrived yet.\n"
    )
    against = "--against other.csv --against-column what --against-column who --groups"
    assert column(run(*command, *against.split()), "group") == ["", "", "", "2", "", "", ""]


def test_dropped_rows_can_be_reviewed(run):
    Path("tickets.csv").write_text(TICKETS + "013,My package has not arrived yet.,gus\n")
    outcome = run("dedupe", "tickets.csv", "--dropped", "dropped.jsonl")
    dropped = list(map(json.loads, Path("dropped.jsonl").read_text().splitlines()))
    assert [(row["row"], row["kept_row"]) for row in dropped] == [(4, 1), (6, 2), (7, 1)]
    for row in dropped:
        assert row["score"] == pytest.approx(fastsim.score(row["kept_text"], row["text"]), abs=1e-4)
    shown = outcome.err.split("least similar")[1].splitlines()
    least = min(dropped, key=lambda row: row["score"])
    assert shown[1].endswith(f"{least['score']:.2f} row {least['row']}: {least['text']}")
    assert shown[2].endswith(f"row {least['kept_row']}: {least['kept_text']}")


def test_against_warns_of_texts_that_could_hide_in_longer_ones(run):
    Path("long.txt").write_text("Is the moon made of rock? " + "It was a long day at work. " * 20)
    assert "add --contained" in run("dedupe", "long.txt", "--against", "asked.txt", "-q").err
    assert "swap the two" in run("dedupe", "asked.txt", "--against", "long.txt").err
    assert "--contained" not in run("dedupe", "tickets.csv", "--against", "asked.txt").err


def test_a_pipe_is_spooled_and_gives_what_its_file_does(run, monkeypatch):
    expected = run("dedupe", "tickets.csv").out
    monkeypatch.setattr(InputTexts, "_can_be_read_again", lambda self: False)
    monkeypatch.setattr(InputTexts, "_read_again", None)
    assert run("dedupe", "tickets.csv").out == expected


def test_a_file_may_grow_but_not_change_between_its_two_readings(run, monkeypatch):
    expected, duplicates = run("dedupe", "tickets.csv").out, Search.duplicates

    def while_writing(text):
        def search(*arguments):
            Path("tickets.csv").write_text(text)
            return duplicates(*arguments)

        Path("tickets.csv").write_text(TICKETS)
        monkeypatch.setattr(Search, "duplicates", search)
        return run("dedupe", "tickets.csv")

    assert while_writing(TICKETS + "013,A late row.,gus\n").out == expected
    for changed in (TICKETS.replace("parcel", "letter"), "".join(LINES[:-1])):
        assert "changed while it was being read" in while_writing(changed).error


def test_a_fuzzy_join_carries_the_columns_of_both_files(run):
    asked = "id,text\nq1,The invoice shows a wrong amount\nq2,The invoice shows the wrong amount.\n"
    Path("asked.csv").write_text(asked)
    command = "search tickets.csv --queries asked.csv --min-score 4 --keep-columns".split()
    assert column(run(*command), "query_id") == ["q1", "q2"]
    joined = run(*command, "--one-to-one")
    assert [column(joined, name) for name in ("query_id", "id", "owner")] == [
        ["q2"],
        ["011"],
        ["ed"],
    ]
    assert "1 got no match" in joined.err


def test_a_saved_index_changes_and_keeps_its_columns(run):
    run("search", "tickets.csv", "--save-index", "t.fsi", "--keep-columns")
    Path("new.csv").write_text("text,owner\nThe invoice shows the wrong amount!,zed\n")
    before = Path("t.fsi").read_bytes()
    assert "has no row 7" in run("search", "t.fsi", "--remove", "5-7").error
    assert "nowhere.csv" in run("search", "t.fsi", "--remove", "5", "--add", "nowhere.csv").error
    assert Path("t.fsi").read_bytes() == before
    assert "as rows 7 to 7" in run("search", "t.fsi", "--remove", "1,4-5", "--add", "new.csv").err
    assert b"011" not in fastsim.Index.load("t.fsi")._state.carried.to_array().tobytes()
    found = run("search", "t.fsi", "--query", "The invoice is wrong.", "--keep-columns")
    assert column(found, "row", "\t") == ["7", "2", "6"]
    assert column(found, "owner", "\t") == ["zed", "bo", "flo"]
    assert column(found, "id", "\t") == ["", "008", "012"]


@pytest.mark.parametrize(("first", "second"), [("a.csv", "b.jsonl"), ("b.jsonl", "a.csv")])
def test_rows_of_another_format_can_be_added(run, first, second):
    Path("a.csv").write_text("id,text\n007,Where is my parcel?\n")
    Path("b.jsonl").write_text('{"id": 8, "text": "Please reset my password."}\n')
    run("search", first, "--column", "text", "--keep-columns", "--save-index", "faq.fsi")
    assert run("search", "faq.fsi", "--column", "text", "--add", second).status == 0
    lines = run("search", "faq.fsi", "--query", "my parcel", "--keep-columns").out.splitlines()
    assert [line.split("\t")[-1] for line in lines] == ["id", "007", "8"]


def test_rows_are_added_from_the_column_that_the_index_was_made_of(run):
    Path("faq.csv").write_text("title,text\nWhere is my parcel?,It is on its way to you.\n")
    Path("new.csv").write_text("text,title\nUse the link that we sent.,How do I log in?\n")
    Path("more.txt").write_text("Can I pay by card?\n")
    run("search", "faq.csv", "--column", "1", "--save-index", "faq.fsi")
    for added in ("more.txt", "new.csv"):
        assert run("search", "faq.fsi", "--add", added).status == 0
    index = fastsim.Index.load("faq.fsi")
    assert [index[1], index[2]] == ["Can I pay by card?", "How do I log in?"]


def test_a_column_name_may_hold_a_comma(run):
    Path("a.tsv").write_text("id\tlast,first\n1\tDoe, Jane\n2\tDoe, Jane\n")
    assert column(run("dedupe", "a.tsv", "--columns", "last,first"), "id", "\t") == ["1"]


def test_a_change_that_would_lose_another_runs_is_refused(run, monkeypatch):
    fastsim.Index(["Where is my parcel?", "Reset my password."]).save("faq.fsi")
    remove = fastsim.Index.remove

    def while_another_adds(index, rows):
        (other := fastsim.Index.load("faq.fsi")).add("Can I pay by card?")
        other.save("faq.fsi")
        remove(index, rows)

    monkeypatch.setattr(fastsim.Index, "remove", while_another_adds)
    assert "changed since it was read" in run("search", "faq.fsi", "--remove", "1").error
    assert list(fastsim.Index.load("faq.fsi"))[::2] == ["Where is my parcel?", "Can I pay by card?"]


def test_embed_writes_the_vectors_of_python(run):
    expected = fastsim.embed([row["text"] for row in csv.DictReader(LINES)])
    for name in ("v.npy", "v.parquet", "v.jsonl"):
        assert "wrote 5 vectors for 6 rows" in run("embed", "tickets.csv", "-o", name).err
    np.testing.assert_array_equal(np.load("v.npy"), expected)
    lines = [json.loads(line)["embedding"] for line in Path("v.jsonl").read_text().splitlines()]
    for vectors in (pq.read_table("v.parquet")["embedding"].to_pylist(), lines):
        assert vectors.pop(2) is None
        np.testing.assert_allclose(vectors, np.delete(expected, 2, axis=0), atol=1e-6)


def test_cluster_adds_a_label_and_marks_typical_rows(run):
    outcome = run("cluster", "tickets.csv", "-k", "3")
    assert column(outcome, "cluster") == ["1", "2", "", "1", "3", "2"]
    assert column(outcome, "cluster_typical").count("true") == 3
    assert "3, 1 row: The invoice shows the wrong amount." in outcome.err
