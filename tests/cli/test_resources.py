from pathlib import Path

import pytest

from fastsim._engine.pipeline import Pipeline
from fastsim.resources import BUILDERS, Resource, bundled_kinds


def test_list_describes_every_bundled_resource(run):
    lines = run("resources", "list").out.splitlines()
    assert [line.split()[0] for line in lines] == bundled_kinds()
    assert {"dense", "count", "topics", "paraphrase"} < set(bundled_kinds())


@pytest.mark.parametrize("action", BUILDERS)
def test_every_builder_has_help(run, capfd, action):
    with pytest.raises(SystemExit, match="0"):
        run("resources", action, "--help")
    assert "OUT.fsr" in capfd.readouterr().out


def test_flags_reach_the_builder(run):
    Path("corpus.txt").write_text("sails and masts\nbread and ovens\n")
    flags = ["--topic-counts", "2,4", "--iterations", 3, "--min-count", 1, "--stem"]
    assert run("resources", "topics", *flags, "corpus.txt", "-o", "mine.fsr").status == 0
    assert Pipeline(["topics"], resources={"topics": "mine.fsr"}).columns == [
        "topics_2",
        "topics_4",
    ]
    assert "iterations: 3" in run("resources", "list", "mine.fsr").out


def test_own_stop_words_are_skipped(run):
    Path("stop.txt").write_text("Please\nkindly\n")
    run("resources", "stopwords", "stop.txt", "-o", "stop.fsr")
    pipeline = Pipeline(["paraphrase"], {"stop_words": 1}, {"stopwords": Resource.load("stop.fsr")})
    assert pipeline.features(["please sit"], ["sit"]).tolist() == [[1, 1]]


def test_a_failure_leaves_every_file_as_it_was(run):
    Path("bad.vec").write_text("a 1 2\nb 1\n")
    Path("old.fsr").write_text("old")
    assert "bad.vec, line 2" in run("resources", "vectors", "bad.vec", "-o", "old.fsr").error
    assert "in use" in run("resources", "vectors", "old.fsr", "-o", "old.fsr").error
    assert "none.txt: No such file" in run("resources", "ppdb", "none.txt", "-o", "old.fsr").error
    assert "--output" in run("resources", "ppdb", "bad.vec").error
    assert (Path("old.fsr").read_text(), Path("bad.vec").read_text()) == ("old", "a 1 2\nb 1\n")
