import csv
import errno
import io
import stat
from pathlib import Path

import pytest

from fastsim._large import dedupe, disk
from fastsim.cli import _dedupe_large
from tests.search.corpus import sentences

SMALL = "rows.csv", "--column", "text", "--memory", "450M"
WORK = Path(".out.csv.fastsim-work")


@pytest.fixture(autouse=True)
def rows(run, monkeypatch):
    """With --memory 450M, a few hundred rows don't fit."""
    monkeypatch.setattr(_dedupe_large, "OWN_BYTES", _dedupe_large.LEAST_MEMORY - 300_000)
    with open("rows.csv", "w", newline="", encoding="utf-8") as file:
        cells = ([n, text, "ab"[n % 2]] for n, text in enumerate(sentences(400)))
        csv.writer(file).writerows([["id", "text", "team"], *cells])


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def stop_in_the_fifth_bucket(run, monkeypatch, *flags):
    """Gives a list that grows by each bucket that is grouped from then on."""
    grouped, group_bucket = [], dedupe.group_bucket

    def until_the_disk_is_full(*arguments):
        grouped.append(1)
        if len(grouped) == 5:
            raise OSError(errno.ENOSPC, "No space left on device")
        yield from group_bucket(*arguments)

    monkeypatch.setattr(dedupe, "group_bucket", until_the_disk_is_full)
    stopped = run("dedupe", *SMALL, "-o", "out.csv", *flags)
    assert f"{WORK}: No space left" in stopped.error and "add --resume" in stopped.err
    return grouped


@pytest.mark.parametrize("flags", [[], ["--groups", "--by", "team"], ["--column", "team"]])
def test_it_writes_what_a_run_in_memory_does(run, flags):
    small = run("dedupe", *SMALL, *flags, "--dropped", "small.csv")
    whole = run("dedupe", *SMALL[:3], *flags, "--dropped", "whole.csv")
    assert "stage: buckets 1" in small.err and "stage" not in whole.err
    assert small.out == whole.out and len(records(Path("small.csv").read_text("utf-8"))) > 30
    assert Path("small.csv").read_bytes() == Path("whole.csv").read_bytes()


def test_by_compares_only_rows_with_one_value(run):
    Path("a.jsonl").write_text(
        '{"user": 1, "text": "Where is my parcel?"}\n{"user": 2, "text": "Where is my parcel?"}\n'
        '{"user": 1, "text": "where is my parcel"}\n'
        '{"user": 2, "text": ""}\n{"user": 2, "text": ""}\n'
    )
    flags = "a.jsonl", "--column", "text", "--by", "user", "--output-format", "csv"
    assert [row["group"] for row in records(run("dedupe", *flags, "--groups").out)] == [*"12145"]
    assert [(r["row_a"], r["row_b"]) for r in records(run("dedupe", *flags, "--pairs").out)] == [
        ("1", "3")
    ]
    Path("b.jsonl").write_text('{"user": 2, "text": "Where is my parcel?"}\n')
    assert [row["user"] for row in records(run("dedupe", *flags, "--against", "b.jsonl").out)] == [
        *"1122"
    ]


def test_it_goes_to_the_disk_by_itself_when_memory_is_short(run, monkeypatch):
    monkeypatch.setattr(_dedupe_large, "available_memory", lambda: 0)
    assert "don't fit in memory" in run("dedupe", *SMALL[:3], "-o", "out.csv").err
    assert sorted(path.name for path in Path().iterdir()) == ["out.csv", "rows.csv"]


def test_a_resumed_run_does_the_rest_and_gives_the_same_bytes(run, monkeypatch):
    grouped = stop_in_the_fifth_bucket(run, monkeypatch)
    assert not Path("out.csv").exists() and stat.S_IMODE(WORK.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in WORK.iterdir()} == {0o600}
    resumed = run("dedupe", *SMALL, "-o", "out.csv", "--resume")
    assert (
        resumed.status == 0 and "stage: copies and vectors" not in resumed.err and not WORK.exists()
    )
    both_runs = len(grouped)
    assert run("dedupe", *SMALL, "-o", "once.csv").status == 0
    assert Path("out.csv").read_bytes() == Path("once.csv").read_bytes()
    assert len(grouped) - both_runs == both_runs - 1


def test_a_changed_input_or_setting_is_refused(run, monkeypatch):
    stop_in_the_fifth_bucket(run, monkeypatch, "--work-dir", "scratch")
    again = "dedupe", *SMALL, "-o", "out.csv", "--work-dir", "scratch"
    assert "the setting of --threshold changed" in run(*again, "--resume", "--threshold", 4).error
    Path("rows.csv").write_bytes(Path("rows.csv").read_bytes().replace(b"piano", b"cello", 1))
    assert "the input changed" in run(*again, "--resume").error
    assert run(*again).status == 0 and not any(Path("scratch").iterdir())


def test_bad_rows_are_skipped_as_in_memory(run, monkeypatch):
    monkeypatch.setattr(disk, "BATCH_ROWS", 50)
    Path("rows.csv").write_bytes(
        Path("rows.csv").read_bytes() + b"1,a,b,c\r\n" * 2 + b"7,Last.,a\r\n"
    )
    small, whole = (run("dedupe", *flags, "--on-error", "skip") for flags in (SMALL, SMALL[:3]))
    assert small.out == whole.out and "skipped 2 bad rows" in small.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--memory", "2"], "a size such as"),
        (["--memory", "10M"], "the least is 450M"),
        (["--memory", "1G", "--pairs"], "can't go with --pairs"),
        (["--memory", "1G", "--against", "rows.csv"], "can't go with --against"),
        (["--memory", "1G", "--against", "rows.csv", "--leaks"], "drop --memory"),
        (["--resume"], "needs -o FILE or --work-dir"),
        (["--engine", "ray", "--resume"], "drop --resume"),
        (["--by", "nobody"], "nobody"),
    ],
)
def test_bad_flags_are_refused(run, flags, message):
    assert message in run("dedupe", *SMALL[:3], *flags).error


def test_the_exact_method_never_goes_through_buckets(run, monkeypatch):
    assert "--method exact" in run("dedupe", *SMALL, "--method", "exact").error
    monkeypatch.setattr(_dedupe_large, "available_memory", lambda: 0)
    assert "(exact method)" in run("dedupe", *SMALL[:3], "--method", "exact").err


def test_a_run_in_memory_removes_what_a_stopped_one_left(run, monkeypatch):
    stop_in_the_fifth_bucket(run, monkeypatch)
    assert WORK.exists()
    run("dedupe", *SMALL[:3], "-o", "out.csv")
    assert sorted(path.name for path in Path().iterdir()) == ["out.csv", "rows.csv"]
