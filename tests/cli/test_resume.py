import os
from pathlib import Path

import pytest

import fastsim
from fastsim._reading import stream as _stream
from fastsim.cli import _score

ROWS = [f"Train {n} left late.\tBus {n % 7} came on time.\n" for n in range(300)]


class Scorer:
    """Counts the rows that are scored, and can stop a run as Ctrl-C would."""

    rows, stop_after = 0, None

    def __call__(self, model, batch, *options, **named):
        if self.stop_after is not None and self.rows > self.stop_after:
            self.rows, self.stop_after = 0, None
            raise KeyboardInterrupt
        self.rows += len(batch)
        return model.score(*batch.texts, on_error="nan")


@pytest.fixture
def interrupt(run, monkeypatch):
    Path("in.tsv").write_text("".join([*ROWS[:5], "ragged\n", *ROWS[5:]]))
    monkeypatch.setattr(_stream, "CHUNK_BYTES", 2000)

    def interrupted(output):
        scorer = Scorer()
        scorer.stop_after = 150
        monkeypatch.setattr(_score, "score_batch", scorer)
        assert run("score", "in.tsv", "--on-error=skip", "-o", output).status == 130
        assert sorted(os.listdir()) == [f".{output}.resume", "in.tsv"]
        return scorer

    return interrupted


def resume(run, output, *flags):
    return run("score", "in.tsv", "--on-error=skip", "-o", output, "--resume", *flags)


@pytest.mark.parametrize("output", ["o.tsv", "o.csv.gz", "o.jsonl.zst", "o.parquet"])
def test_a_resumed_run_gives_the_same_bytes_for_less_work(run, interrupt, output):
    scorer = interrupt(output)
    assert "resumed after" in resume(run, output).err
    assert 0 < scorer.rows < 151
    resumed = {name: Path(name).read_bytes() for name in os.listdir()}
    run("score", "in.tsv", "--on-error=skip", "-o", output)
    assert resumed == {name: Path(name).read_bytes() for name in os.listdir()}
    assert len(resumed) == 3


@pytest.mark.parametrize("kept", [0, 70, -300, -1])
def test_a_torn_journal_only_costs_time(run, interrupt, kept):
    interrupt("o.tsv")
    journal = Path(".o.tsv.resume")
    journal.write_bytes(journal.read_bytes()[:kept])
    assert resume(run, "o.tsv").status == 0
    assert Path("o.tsv").read_text() == run("score", "in.tsv", "--on-error=skip").out


@pytest.mark.parametrize("same_size_and_time", [False, True])
def test_a_changed_input_is_refused(run, interrupt, same_size_and_time):
    interrupt("o.tsv")
    before = os.stat("in.tsv")
    Path("in.tsv").write_text(Path("in.tsv").read_text().replace("Train 9 ", "Plane 9 "))
    if same_size_and_time:
        os.utime("in.tsv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "the input changed" in resume(run, "o.tsv").error
    assert not Path("o.tsv").exists()


def test_a_changed_model_or_option_is_refused_and_the_work_is_kept(run, interrupt, monkeypatch):
    scorer = interrupt("o.tsv")
    assert "an option changed" in resume(run, "o.tsv", "--columns", "2,1").error
    with monkeypatch.context() as patch:
        patch.setitem(vars(fastsim.load()), "signature", "another")
        assert "the model changed" in resume(run, "o.tsv").error
    assert resume(run, "o.tsv", "--workers", "1").status == 0
    assert scorer.rows < 151
