"""No output is named for a format that it does not hold."""

import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def pairs(run):
    Path("in.tsv").write_text("text1\ttext2\tgold\nIt rains.\tIt pours.\t4\nGo on.\tStop.\t1\n")


@pytest.mark.parametrize(
    "arguments",
    [
        "explain cat dog -o why.png",
        "explain cat dog -o why.json.gz",
        "explain cat dog --format svg -o why.html",
        "score in.tsv -o out.PDF",
        "score in.tsv -o out.tar.gz",
        "score in.tsv --scores-only -o out.npy",
        "score in.tsv --output-format csv -o out.parquet",
        "score in.tsv --output-format parquet -o out.txt",
        "score in.tsv --on-error skip --rejects bad.csv",
        "features in.tsv -o out.npz",
        "dedupe in.tsv --column 1 -o out.sqlite",
        "evaluate in.tsv -o figures.html",
        "train in.tsv -o model.pkl",
        "resources stopwords in.tsv -o words.json",
    ],
)
def test_a_suffix_of_another_format_is_refused(run, arguments):
    assert "can't write ." in run(*arguments.split()).error
    assert os.listdir() == ["in.tsv"]


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ("score in.tsv -o out.scored", "text1\t"),
        ("score in.tsv --output-format csv -o out.txt", "text1,"),
        ("explain cat dog --json -o why.log", "{"),
    ],
)
def test_a_suffix_that_promises_nothing_is_written(run, arguments, start):
    assert run(*arguments.split()).status == 0
    assert Path(arguments.split()[-1]).read_text().startswith(start)
