import pytest

from tests.cli.test_dedupe_contained import values
from tests.retrieval.test_retrieve import HANDBOOK

ASK = "--relevance", "--query", "What is the fine for an overdue book?", "--output-format", "jsonl"


def test_a_file_and_its_saved_index_give_the_passage_that_matched(run):
    flags = "--keep-columns", "-k", "2"
    outcome = run("search", HANDBOOK, "--column", "text", *ASK, *flags, "--save-index", "all.fsi")
    titles, passages, texts = values(outcome, "title", "passage", "text")
    assert len(titles) == 2 and titles[0] == "Borrowing"
    assert "20 cents a day" in passages[0] and len(passages[0]) < len(texts[0])
    assert run("search", "all.fsi", *ASK, *flags).out == outcome.out


def test_min_score_is_a_relevance(run):
    outcome = run("search", HANDBOOK, "--column", "text", *ASK, "--min-score", "0.4")
    assert values(outcome, "row") == [[2]]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--min-score 3", "from 0 to 1"),
        ("--one-to-one", "drop"),
        ("--method exact", "drop"),
        ("--model fast", "uses no model"),
    ],
)
def test_flags_that_do_not_go_with_it(run, flags, message):
    outcome = run("search", HANDBOOK, *ASK, *flags.split())
    assert outcome.status == 2 and message in outcome.err
