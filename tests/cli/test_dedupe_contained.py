import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import fastsim
from fastsim.cli.tables._reader import Reader

PENCILS = "Mara buys 12 pencils and gives 5 of them to her brother. How many pencils does she keep?"
FERRY = "A ferry carries 40 cars on each trip across the bay. How many trips do 200 cars need?"
AROUND = "The harbour was quiet that winter. {} Nobody had expected the snow to return so early."
TRAINING = [
    AROUND.format("The gulls had left."),
    AROUND.format(FERRY),
    None,
    AROUND.format(PENCILS.replace("buys", "purchases")),
    f"{PENCILS}\n{FERRY}",
]
COMMAND = "dedupe", "train.jsonl", "--column", "text", "--contained", "--against"


def write_rows(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def read_rows(text):
    return list(map(json.loads, text.splitlines()))


def values(outcome, *names):
    assert outcome.status == 0, outcome.err
    return [[row[name] for row in read_rows(outcome.out)] for name in names]


@pytest.fixture(autouse=True)
def files(run, monkeypatch):
    batches = Reader.unchecked_batches
    monkeypatch.setattr(Reader, "unchecked_batches", lambda self: batches(self, 2))
    write_rows("train.jsonl", [{"id": at, "text": text} for at, text in enumerate(TRAINING, 1)])
    Path("test.txt").write_text(f"Why is the sky blue at noon?\n{PENCILS}\n{FERRY}\n")


def test_rows_that_hold_a_test_item_go_and_can_be_reviewed(run):
    outcome = run(*COMMAND, "test.txt", "--dropped", "dropped.parquet")
    lines = Path("train.jsonl").read_text().splitlines(keepends=True)
    assert outcome.out == lines[0] + lines[2]
    assert "dropped 3 rows of 5, which hold 2 of the 3 rows of test.txt" in outcome.err
    dropped = pq.read_table("dropped.parquet").to_pydict()
    assert (dropped["row"], dropped["kept_row"]) == ([2, 4, 5], [3, 2, 2])
    assert dropped["score"] == [1, fastsim.coverage(PENCILS, TRAINING[3]), 1]
    assert (dropped["text"][0], dropped["kept_text"][0]) == (TRAINING[1], FERRY)
    assert "row 4 holds row 2 of test.txt: Mara buys" in outcome.err


def test_groups_pairs_and_threshold(run):
    assert values(run(*COMMAND, "test.txt", "--groups"), "group") == [[None, 3, None, 2, 2]]
    pairs = run(*COMMAND, "test.txt", "--pairs", "--threshold", "1")
    assert values(pairs, "row_a", "row_b", "text_b") == [
        [2, 5, 5],
        [3, 2, 3],
        [FERRY, PENCILS, FERRY],
    ]


def test_the_items_may_be_an_index_or_none(run):
    index = fastsim.Index([PENCILS, FERRY])
    index.remove([0])
    index.save("test.fsi")
    assert values(run(*COMMAND, "test.fsi", "--groups"), "group") == [[None, 2, None, None, 2]]
    Path("none.txt").write_text("")
    assert values(run(*COMMAND, "none.txt"), "id") == [[1, 2, 3, 4, 5]]


def test_each_text_of_an_item_must_stand_in_some_column(run):
    answer = "She keeps seven of the pencils."
    write_rows("test.jsonl", [{"q": PENCILS, "a": answer}, {"q": FERRY, "a": ""}])
    cells = [(PENCILS, "No idea."), (answer, AROUND.format(PENCILS)), ("Hello there.", FERRY)]
    write_rows("chat.jsonl", [{"user": user, "bot": bot} for user, bot in cells])
    command = "dedupe chat.jsonl --columns user,bot --contained --groups --against".split()
    both = "--against-column q --against-column a".split()
    assert values(run(*command, "test.jsonl", *both), "group") == [[None, 1, 2]]
    assert values(run(*command, "test.jsonl", *both[:2]), "group") == [[1, 1, 2]]
    assert values(run(*command, "test.txt"), "group") == [[2, 2, 3]]


def test_a_row_that_is_too_long_never_passes_in_silence(run):
    texts = ["fine", FERRY, "word " * 200_001 + FERRY, FERRY, "also fine"]
    write_rows("train.jsonl", [{"id": at, "text": text} for at, text in enumerate(texts, 1)])
    stopped = run(*COMMAND, "test.txt")
    assert stopped.status == 1 and "line 3" in stopped.err and "1,000,000" in stopped.err
    kept = run(*COMMAND, "test.txt", "--on-error", "nan", "-q")
    assert values(kept, "id") == [[1, 3, 5]] and "1 bad row went through unsearched" in kept.err
    skipped = run(*COMMAND, "test.txt", "--on-error", "skip", "--groups")
    assert values(skipped, "id", "group") == [[1, 2, 4, 5], [None, 3, 3, None]]


def test_a_very_short_item_is_warned_of(run):
    Path("test.txt").write_text("winter\n")
    assert "3 rows held row 1 of test.txt: winter" in run(*COMMAND, "test.txt", "-q").err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "needs --against"),
        ("--against test.txt --threshold 4", "a coverage above 0 and up to 1"),
        ("--against test.txt --method exact", "drop --method"),
    ],
)
def test_flags_that_do_not_go_with_it(run, flags, message):
    outcome = run("dedupe", "train.jsonl", "--contained", *flags.split())
    assert outcome.status == 2 and message in outcome.err
