import csv
import io
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
A, B = EXAMPLES / "suppliers.csv", EXAMPLES / "invoices.csv"
LINKS = [(1, 3), (3, 2), (4, 4), (4, 7), (6, 8), (7, 1), (8, 6)]


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def links(outcome):
    assert outcome.status == 0, outcome.err
    return [(int(r["left_row"] or 0), int(r["right_row"] or 0)) for r in rows(outcome.out)]


def label(path, answers):
    pairs = rows(Path(path).read_text())
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, pairs[0], delimiter=";")
        writer.writeheader()
        writer.writerows(
            p | {"match": answers.get((int(p["left_row"]), int(p["right_row"])), "")} for p in pairs
        )


def test_links_have_both_rows_the_chance_and_what_agreed(run):
    outcome = run("link", A, B)
    assert links(outcome) == LINKS
    cafe = rows(outcome.out)[1]
    assert (cafe["left_company"], cafe["right_amount"]) == ("Café Étoile", "31.20")
    assert cafe["agreed"] == "company, street+town" and float(cafe["chance"]) > 0.9
    assert "compared phone with tel as phone" in outcome.err


def test_one_to_one(run):
    assert links(run("link", A, B, "--one-to-one")) == [p for p in LINKS if p != (4, 7)]


@pytest.mark.parametrize(
    ("side", "kept"),
    [("left", [(2, 0), (5, 0)]), ("right", [(0, 5)]), ("both", [(2, 0), (5, 0), (0, 5)])],
)
def test_rows_with_no_partner_can_be_kept(run, side, kept):
    assert sorted(links(run("link", A, B, "--keep-unmatched", side))) == sorted(LINKS + kept)


def test_a_row_with_no_partner_has_a_blank_chance(run):
    kept = rows(run("link", A, B, "--keep-unmatched", "both").out)
    assert [r["chance"] for r in kept if not (r["left_row"] and r["right_row"])] == [""] * 3
    assert rows(run("link", B).out)[0]["chance"] == ""


def test_on(run):
    outcome = run("link", A, B, "--on", "Street+town=3")
    assert (3, 2) in links(outcome) and (6, 8) not in links(outcome)


def test_one_table_is_written_with_its_groups(run):
    grouped = rows(run("link", B).out)
    assert [row["group"] for row in grouped] == list("12345648")
    assert (grouped[6]["payee"], grouped[6]["agreed"]) == ("Kestrel Printng", "payee, tel")


def test_other_formats_keep_their_types(run):
    Path("a.jsonl").write_text('{"name": "Acme Tools", "n": 7}\n{"name": "Globex", "n": 9}\n')
    Path("b.txt").write_text("Initech\nacme tools ltd\n")
    assert run("link", "a.jsonl", "b.txt", "-o", "out.parquet").status == 0
    (link,) = pq.read_table("out.parquet").to_pylist()
    assert (link["left_row"], link["right_row"], link["left_n"]) == (1, 2, 7)
    out = run("link", "a.jsonl", "b.txt", "--keep-unmatched", "left").out
    assert json.loads(out.splitlines()[1])["chance"] is None


def test_a_skipped_row_keeps_its_number(run):
    Path("a.csv").write_text(A.read_text().replace("Whitby", "Whitby,too,many"))
    assert "line 2" in run("link", "a.csv", B).error
    found = links(run("link", "a.csv", B, "--on-error", "skip", "--keep-unmatched", "left"))
    assert (7, 1) in found and 1 not in dict(found)


def test_doubtful_pairs_go_out_and_come_back(run):
    run("link", A, B, "--doubtful", "ask.csv")
    label("ask.csv", {(4, 7): "No", (2, 5): "yes"})
    outcome = run("link", A, B, "--labels", "ask.csv", "--save-linker", "l.fsl")
    assert set(links(outcome)) == {*LINKS, (2, 5)} - {(4, 7)}
    assert run("link", A, B, "--linker", "l.fsl").out == outcome.out
    assert "holds labels" in run("link", A, B, "--doubtful", "ask.csv").error
    Path("a.csv").write_text(A.read_text().replace("1,Harbour", "0,New,,,,\n1,Harbour"))
    assert "tables have changed" in run("link", "a.csv", B, "--labels", "ask.csv").error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("left_row,right_row,match\n1,3,maybe\n", "line 2: expected yes or no"),
        ("left_row,right_row,match\n1,9,yes\n", "has no row '9'"),
        ("a,b,c\n1,3,yes\n", "labels need the columns"),
    ],
)
def test_bad_labels(run, content, message):
    Path("labels.csv").write_text(content)
    assert message in run("link", A, B, "--labels", "labels.csv").error


def test_a_first_row_of_data_is_not_taken_for_a_header(run):
    for name, path in (("a.csv", A), ("b.csv", B)):
        Path(name).write_text(path.read_text().split("\n", 1)[1])
    assert "--no-header" in run("link", "a.csv", "b.csv").error
    assert links(run("link", "a.csv", "b.csv", "--no-header")) == LINKS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "one table or two"),
        ((A, "--one-to-one"), "for two tables"),
        ((A, B, "--on", "town"), "no column 'town'"),
        ((A, B, "--min-chance", "2"), "expected a chance"),
        ((A, B, "--linker", "l.fsl", "--on", "id"), "fitted already"),
        ((A, B, "--linker", A), "not a fastsim linker file"),
        ((A, B, "--save-linker", "l.csv"), "l.csv"),
        ((A, B, "-o", "x.csv", "--doubtful", "x.csv"), "x.csv"),
    ],
)
def test_bad_flags(run, arguments, message):
    assert message in run("link", *arguments).error
