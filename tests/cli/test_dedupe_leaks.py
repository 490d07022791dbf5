import csv
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsim
from fastsim._leaks import streaming
from fastsim.cli import _item_finders
from tests.cli.test_dedupe_contained import FERRY, PENCILS, read_rows, values, write_rows

TRAINING = [
    "The gulls had left the harbour.",
    f"Lesson 3. {PENCILS} Show your work.",
    FERRY.replace("40", "25"),
    "To move 200 cars over the bay, 40 at a time, how many ferry crossings are needed?",
    "To move 360 cars across the bay, 30 cars per trip, how many ferry trips are needed?",
]
COMMAND = "dedupe", "train.jsonl", "--leaks", "--against"


def chat(*turns):
    return [{"role": ("user", "assistant")[at % 2], "content": t} for at, t in enumerate(turns)]


@pytest.fixture(autouse=True)
def files(run):
    write_rows("train.jsonl", [{"id": at, "text": text} for at, text in enumerate(TRAINING, 1)])
    write_rows("maths.jsonl", [{"question": "Why is the sky blue at noon?"}, {"question": FERRY}])
    Path("school.txt").write_text(f"{PENCILS}\n")


def test_every_kind_goes_and_is_counted_for_each_test_file(run):
    outcome = run(*COMMAND, "maths.jsonl", "--against", "school.txt", "--dropped", "dropped.jsonl")
    assert values(outcome, "id") == [[1]]
    assert "dropped 4 rows of 5: 1 copied, 1 renumbered, 2 reworded" in outcome.err
    assert "1 of the 2 rows of maths.jsonl leaked: 0 copied, 1 renumbered, 0 rew" in outcome.err
    assert "1 of the 1 row of school.txt leaked: 1 copied, 0 renumbered, 0 rew" in outcome.err
    dropped = read_rows(Path("dropped.jsonl").read_text())
    assert [(row["row"], row["kept_file"], row["kept_row"], row["kind"]) for row in dropped] == [
        (2, "school.txt", 1, "copied"),
        (3, "maths.jsonl", 2, "renumbered"),
        (4, "maths.jsonl", 2, "reworded"),
        (5, "maths.jsonl", 2, "reworded"),
    ]


def test_groups_and_pairs_name_the_kind(run):
    fastsim.Index([PENCILS, PENCILS]).save("school.fsi")
    groups = values(run(*COMMAND, "school.fsi", "--groups"), "group", "group_kind")
    assert groups == [[None, 1, None, None, None], [None, "copied", None, None, None]]
    pairs = values(run(*COMMAND, "school.fsi", "--pairs"), "row_a", "row_b", "kind")
    assert pairs == [[2, 2], [1, 2], ["copied", "copied"]]


@pytest.mark.parametrize("flag", ["--leaks", "--contained"])
@pytest.mark.parametrize("name", ["chat.jsonl", "chat.parquet", "chat.csv"])
def test_every_turn_of_a_chat_is_searched(run, name, flag):
    chats = [chat("Hi", "Hello", FERRY, "5"), chat("Hi", "Hello"), chat("Hi", f'"Ok"\n{FERRY}'), []]
    rows = [{"id": at, "messages": messages} for at, messages in enumerate(chats, 1)]
    write_rows("chat.jsonl", rows)
    pq.write_table(pa.Table.from_pylist(rows), "chat.parquet")
    with open("chat.csv", "w", newline="") as file:
        csv.writer(file).writerows([rows[0], *((r["id"], json.dumps(r["messages"])) for r in rows)])
    for column in [["--column", "messages"]] + [[]] * (flag == "--leaks"):
        outcome = run("dedupe", name, flag, "--against", "maths.jsonl", *column, "-o", "out.jsonl")
        assert outcome.status == 0, outcome.err
        assert [int(row["id"]) for row in read_rows(Path("out.jsonl").read_text())] == [2, 4]


def test_a_late_chat_of_another_shape_is_searched_too(run):
    parts = [{"role": "user", "content": [{"type": "text", "text": FERRY}]}]
    write_rows("train.jsonl", [{"messages": chat("Hi")}] * 2500 + [{"messages": parts}])
    assert "dropped 1 row of 2,501" in run(*COMMAND, "maths.jsonl").err


@pytest.mark.parametrize(("flag", "finder"), [("--leaks", "Leaked"), ("--contained", "Contained")])
def test_the_pairs_in_memory_are_bounded(run, monkeypatch, flag, finder):
    finder, sizes = getattr(_item_finders, finder), []
    find = finder.find

    def measured(*arguments):
        held = find(*arguments)
        sizes.append(len(held.items) if held else 0)
        return held

    monkeypatch.setattr(finder, "find", measured)
    monkeypatch.setattr(streaming, "PAIRS_AT_ONCE", 100)
    Path("rows.txt").write_text(f"{FERRY}\n" * 200 + "Cats sleep a lot.\n")
    Path("items.txt").write_text(
        "".join(FERRY.replace(" ", " " * n, 1) + "\n" for n in range(1, 20)) * 9
    )
    outcome = run("dedupe", "rows.txt", flag, "--against", "items.txt")
    assert outcome.out == "Cats sleep a lot.\n" and "171 of the 171 rows" in outcome.err
    assert max(sizes) <= 100


def test_against_alone_points_to_it(run):
    assert "add --leaks" in run("dedupe", "train.jsonl", "--against", "school.txt").err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--leaks", "needs --against"),
        ("--leaks --against school.txt --threshold 0.5", "has no settings"),
        ("--leaks --against school.txt --contained", "not allowed with"),
        ("--against school.txt --against maths.jsonl", "more than once"),
    ],
)
def test_flags_that_do_not_go_with_it(run, flags, message):
    outcome = run("dedupe", "train.jsonl", *flags.split())
    assert outcome.status == 2 and message in outcome.err


@pytest.mark.parametrize("content", ["", "id,question\n", "id,question\n1,\n2,\n"])
def test_a_test_file_without_items_is_refused(run, content):
    Path("failed.csv").write_text(content)
    outcome = run(*COMMAND, "maths.jsonl", "--against", "failed.csv")
    assert "failed.csv has no test items" in outcome.err and not outcome.out
