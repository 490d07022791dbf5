import csv
from pathlib import Path

import numpy as np
import pytest

import fastsim
from fastsim.resources import bundled
from tests.training.intents import INTENTS, read_intents

QUICK = ("--features", "ngram", "--regressor", "linear", "-o", "mine.fsm")


def write(path, pairs, gold, extra=""):
    lines = [f"{a}\t{b}\t{score}\n" for (a, b), score in zip(pairs, gold, strict=True)]
    Path(path).write_text("text1\ttext2\tgold\n" + "".join(lines) + extra)


def scores(pairs):
    return fastsim.load("mine.fsm").score(*zip(*pairs, strict=True))


def test_gives_the_model_that_python_gives(run, labelled):
    pairs, gold = labelled
    write("pairs.tsv", pairs, gold, extra="no label\tfor this\t\n\tno left text\t3\n")
    outcome = run("train", "pairs.tsv", *QUICK, "--importances")
    assert outcome.status == 0
    assert "trained on 300 pairs" in outcome.err and "left out 1 row without" in outcome.err
    assert outcome.out.splitlines()[1].startswith("NGRAM-")
    expected = fastsim.SimilarityRegressor(features="ngram", regressor="linear").fit(pairs, gold)
    assert np.array_equal(scores(pairs), expected.predict(pairs))
    assert run("evaluate", "pairs.tsv", "--model", "mine.fsm").status == 0


def test_starts_from_default_and_reports_both_models(run, labelled):
    pairs, gold = labelled
    write("pairs.tsv", pairs[:60], gold[:60])
    outcome = run("train", "pairs.tsv", "--regressor", "linear", "-o", "mine.fsm")
    assert fastsim.load("mine.fsm")._pipeline.groups == ("matcher_details",)
    report = fastsim.SimilarityRegressor(regressor="linear").fit(pairs[:60], gold[:60]).report_
    assert all(line in outcome.err for line in str(report).splitlines())
    run("train", "pairs.tsv", "--stop-words", "--no-validate", *QUICK[2:])
    assert "micro" in fastsim.load("mine.fsm")._pipeline.groups


def test_says_that_a_model_is_worse_even_when_quiet(run, labelled):
    pairs = labelled[0]
    write("pairs.tsv", pairs, fastsim.score(*zip(*pairs, strict=True)))
    assert (
        "warning: training did worse than 'default'" in run("train", "pairs.tsv", *QUICK, "-q").err
    )


def test_learns_from_classes_as_python_does(run):
    texts, classes = read_intents()
    rows = [*zip(classes, texts, strict=True), ("", "no class"), ("refund", " ")]
    with open("intents.csv", "w", newline="") as file:
        csv.writer(file).writerows([("intent", "text"), *rows])
    outcome = run("train", "intents.csv", "--classes", "intent", "-o", "mine.fsm")
    assert "left out 2 rows" in outcome.err and "routing" in outcome.err
    assert f"trained on {len(texts)} texts in {len(set(classes))} classes" in outcome.err
    expected = fastsim.SimilarityRegressor().fit_classes(texts, classes)
    assert fastsim.load("mine.fsm").signature == expected.model_.signature


def test_a_refused_text_among_classes_names_its_line(run):
    Path("intents.csv").write_text(INTENTS.read_text() + "x" * 70_000 + ",refund\n")
    flags = "--classes", "intent", "--column", "text", "-o", "mine.fsm", "--no-validate"
    assert "intents.csv, line 62: the text is over" in run("train", "intents.csv", *flags).error
    assert "on 60 texts" in run("train", "intents.csv", *flags, "--on-error", "skip").err


def test_draws_the_importances(run, labelled):
    pytest.importorskip("matplotlib")
    write("pairs.tsv", *labelled)
    assert ".png, .svg or .pdf" in run("train", "pairs.tsv", *QUICK, "--plot", "x.doc").error
    assert run("train", "pairs.tsv", *QUICK, "--plot", "x.png").status == 0
    assert Path("x.png").read_bytes().startswith(b"\x89PNG")


def test_labels_on_another_scale(run, labelled):
    pairs, gold = labelled
    write("a.tsv", pairs[:150], gold[:150])
    write("b.tsv", pairs[150:], np.append(100, 20 * gold[151:]))
    error = run("train", "a.tsv", "b.tsv", *QUICK).error
    assert "b.tsv, line 2: gold is 100, outside 0 to 5" in error and "--gold-range" in error
    assert not Path("mine.fsm").exists()
    for arguments in (["--gold-range", "0,100"], ["a.tsv", "--group-by-file"]):
        assert run("train", "b.tsv", *arguments, *QUICK).status == 0
        assert np.abs(scores(pairs) - gold).mean() < 0.3


def test_warns_of_a_likely_forgotten_range(run, labelled):
    write("pairs.tsv", labelled[0], labelled[1] / 5)
    assert "warning: no gold score is above 1" in run("train", "pairs.tsv", *QUICK).err


@pytest.mark.parametrize("bad", ["one\ttwo\thigh\n", "x" * 70_000 + "\ttwo\t3\n"], ids=len)
def test_a_bad_row_names_its_line_or_is_set_aside(run, labelled, bad):
    write("pairs.tsv", *labelled, extra=bad)
    assert "pairs.tsv, line 302" in run("train", "pairs.tsv", *QUICK).error
    assert "trained on 300" in run("train", "pairs.tsv", *QUICK, "--on-error", "skip").err
    assert len(Path("mine.fsm.rejects.jsonl").read_text().splitlines()) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--features", "nope"], "unknown features 'nope'"),
        (["--gold-range", "5"], "LOW,HIGH"),
        (["--tag-weights"], "changes none"),
        (["--resource", "missing.fsr"], "missing.fsr"),
        (["-o", "pairs.tsv"], "use .fsm"),
        (["--stop-words", "--features", "micro", "--resource", "kept", "-o", "kept"], "in use"),
        (["-o", "-"], "needs a file"),
        (["--column", "text1"], "goes with --classes"),
        (["--classes", "gold", "--columns", "1,2"], "--columns is for pairs"),
        (["--classes", "gold"], "no other features"),
    ],
)
def test_bad_flags(run, labelled, flags, message):
    write("pairs.tsv", *labelled)
    bundled("stopwords").save("kept")
    assert message in run("train", "pairs.tsv", *QUICK, *flags).error
