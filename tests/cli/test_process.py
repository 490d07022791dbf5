"""What only a real process shows: pipes, terminals, signals, a full disk, and memory."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import fastsim

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux limits and devices")

ROW = b"The bus is late again.\tThe bus is late again.\n"
SCORED = ROW[:-1] + b"\t5.0000\n"
SMALL_CHUNKS = "from fastsim._reading import stream as _stream; _stream.CHUNK_BYTES = 4096"


@pytest.fixture
def start(run):
    """Starts `fastsim`, after the statements in `first`."""
    root = str(Path(fastsim.__file__).parent.parent)

    def start_process(*arguments, first="", **streams):
        code = f"import sys\n{first}\nfrom fastsim.cli import main\nsys.exit(main())"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [sys.executable, "-c", code, *arguments],
            env=os.environ | {"PYTHONPATH": root, "PYTHONDONTWRITEBYTECODE": "1"},
            **pipes | streams,
        )

    return start_process


def test_a_slow_pipe_gets_its_scores_before_it_ends(start):
    with start("score") as process:
        process.stdin.write(ROW * 2)
        process.stdin.flush()
        assert process.stdout.readline() == SCORED
        process.stdin.close()
        assert (process.stdout.read(), process.wait()) == (SCORED, 0)


def test_parquet_on_stdin(run, start):
    Path("in.tsv").write_bytes(ROW)
    run("score", "in.tsv", "-o", "in.parquet")
    out, _ = start("score", "-", "--scores-only").communicate(Path("in.parquet").read_bytes())
    assert out == b"5.0000\n"


def test_head_ends_the_run_quietly(start):
    Path("in.tsv").write_bytes(ROW * 20_000)
    with start("score", "in.tsv", "-q") as process:
        assert process.stdout.readline() == SCORED
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_stdout_may_not_be_the_input(start):
    Path("in.tsv").write_bytes(ROW)
    with open("in.tsv", "ab") as same:
        assert b"would replace" in start("score", "in.tsv", stdout=same).communicate()[1]
    assert Path("in.tsv").read_bytes() == ROW


def test_a_full_stdout_is_one_line(start):
    with open("/dev/full", "wb") as full:
        process = start("score", "-q", stdout=full)
        assert process.communicate(ROW)[1] == b"fastsim: error: stdout: No space left on device\n"
    assert process.returncode == 1


def test_a_terminal_shows_rate_and_time_left(start):
    import termios

    Path("in.tsv").write_bytes(ROW * 1000)
    screen, terminal = os.openpty()
    if hasattr(termios, "tcsetwinsize"):
        termios.tcsetwinsize(terminal, (24, 100))
    start("score", "in.tsv", "-o", "out.tsv", stderr=terminal).communicate()
    shown = b""
    while b"scored" not in shown:
        shown += os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert b"1.00k/1.00k" in shown and b"<00:00" in shown and b"pairs/s" in shown


SIGNAL_MIDWAY = """
import itertools, os
from fastsim.cli import _score
score, calls = _score.score_batch, itertools.count()
_score.score_batch = lambda *a, **k: next(calls) == 5 and os.kill(os.getpid(), {}) or score(*a, **k)
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))"


@pytest.mark.parametrize(
    ("mishap", "status"),
    [(SIGNAL_MIDWAY.format(9), -signal.SIGKILL), (SIGNAL_MIDWAY.format(15), 143), (FULL_DISK, 1)],
    ids=["killed", "terminated", "full disk"],
)
def test_resume_after(start, run, monkeypatch, mishap, status):
    Path("in.tsv").write_bytes(ROW * 2000)
    process = start("score", "in.tsv", "-o", "out.tsv", first=f"{SMALL_CHUNKS}\n{mishap}")
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == status and not Path("out.tsv").exists()
    monkeypatch.setattr("fastsim._reading.stream.CHUNK_BYTES", 4096)
    assert "resumed after 0 " not in run("score", "in.tsv", "-o", "out.tsv", "--resume").err
    assert Path("out.tsv").read_bytes() == SCORED * 2000
    assert sorted(os.listdir()) == ["in.tsv", "out.tsv"]


def test_a_gigabyte_with_no_line_break_is_refused_unread(run):
    with open("in.tsv", "wb+") as file:
        file.truncate(1 << 30)
    assert "in.tsv, line 1: no line break in 16 MB" in run("score", "in.tsv").error


def test_scoring_a_file_loads_no_heavy_library(start):
    first = "import atexit; atexit.register(lambda: print(*sys.modules))"
    modules = start("score", first=first).communicate(ROW)[0].decode().split()
    assert "pyarrow" in modules
    assert not {"pandas", "scipy", "sklearn", "openpyxl", "matplotlib", "tqdm"} & set(modules)


@pytest.mark.parametrize(
    ("arguments", "first", "message"),
    [
        ("score in.tsv -o out.xlsx", FULL_DISK, b"can't write the sheet's rows in"),
        ("score in.tsv -o /dev/full --output-format xlsx", "", b"/dev/full: No space left"),
        ("search in.tsv --column 1 --save-index out.fsi", FULL_DISK, b"out.fsi: File too large"),
    ],
    ids=["sheet", "workbook", "index"],
)
def test_a_full_disk_is_one_line_that_names_the_place(start, arguments, first, message):
    Path("in.tsv").write_bytes(ROW * 2000)
    process = start(*arguments.split(), "-q", first=first)
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 1 and message in line
    assert not list(Path().glob("out.*"))


def test_closed_streams_spoil_nothing(start):
    assert start("score", first="sys.stderr = None").communicate(ROW)[0] == SCORED
    process = start("score", "-o", "out.tsv", first="sys.stdout = None")
    process.communicate(ROW)
    assert process.returncode == 0 and Path("out.tsv").read_bytes() == SCORED


@pytest.mark.parametrize("output", ["/dev/stdout", "out.xlsx.gz"])
def test_a_workbook_is_sound_where_it_cannot_be_written_over(start, run, output):
    Path("in.tsv").write_bytes(ROW)
    with open("out.xlsx", "ab") as stdout:
        start("score", "in.tsv", "-o", output, "--output-format=xlsx", stdout=stdout).communicate()
    written = "out.xlsx" if output == "/dev/stdout" else output
    assert run("score", written, "--scores-only").out == "5.0000\n"
