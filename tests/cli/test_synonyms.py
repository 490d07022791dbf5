import json
from pathlib import Path

import pytest

import fastsim

SHORT, LONG = "How do I turn on 2FA?", "How do I turn on two-factor authentication?"
EXPECTED = fastsim.load().with_synonyms([["2FA", "two-factor authentication"]]).score(SHORT, LONG)


@pytest.fixture(autouse=True)
def files(run):
    Path("terms.txt").write_text("2FA\ttwo-factor authentication\n")
    Path("pairs.jsonl").write_text(json.dumps({"a": SHORT, "b": LONG}) + "\n")
    Path("texts.txt").write_text(f"{SHORT}\n{LONG}\n")


@pytest.mark.parametrize(
    "content",
    [
        b"2FA,two-factor authentication",
        b'\xef\xbb\xbf2FA, "two-factor authentication",,\r\n,,,\r\n',
        b"sep=;\n# Our terms\n2FA;two-factor authentication\n\nPTO;leave, paid\n",
        "2FA\ttwo-factor authentication\r\n".encode("utf-16"),
    ],
)
def test_a_file_as_people_save_it(run, content):
    Path("terms.txt").write_bytes(content)
    outcome = run("score", "pairs.jsonl", "--synonyms", "terms.txt")
    assert json.loads(outcome.out)["score"] == pytest.approx(EXPECTED, abs=1e-4)


def test_other_commands_take_them(run):
    assert run("dedupe", "texts.txt", "--synonyms", "terms.txt").out == f"{SHORT}\n"
    assert "your synonyms" in run("explain", SHORT, LONG, "--synonyms", "terms.txt").out


def test_faults_are_named(run):
    fastsim.Index([SHORT]).save("index.fsi")
    with_index = run("dedupe", "texts.txt", "--against", "index.fsi", "--synonyms", "terms.txt")
    assert "holds its own model; drop --synonyms" in with_index.error
    assert (
        "terms.txt"
        in run("score", "pairs.jsonl", "--synonyms", "terms.txt", "-o", "terms.txt").error
    )
    for content in ("a,b\nalone\n", 'a,b\nc,"on two\nlines",d\n'):
        Path("terms.txt").write_text(content)
        assert "terms.txt, line 2" in run("score", "pairs.jsonl", "--synonyms", "terms.txt").error
