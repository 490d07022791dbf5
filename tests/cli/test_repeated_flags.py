"""No command drops a repeated flag in silence."""

import pytest


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pairs.csv").write_text("a,b,c\nA dog runs.,A dog is running.,Prices fell.\n")
    return "pairs.csv"


def test_the_last_setting_counts_with_a_warning_even_under_quiet(run, pairs):
    usual = ("score", pairs, "--columns", "a,b", "-q")
    outcome = run(*usual, "--score-column", "x", "--score-column=y")
    assert outcome.status == 0 and outcome.out.startswith("a,b,c,y\n")
    assert "--score-column is given more than once" in outcome.err


def test_the_same_value_twice_drops_nothing(run, pairs):
    outcome = run("score", pairs, "--columns", "a,b", "-q", "--columns", "a,b", "-q")
    assert (outcome.status, outcome.err) == (0, "")


def test_a_second_choice_of_data_is_refused(run, pairs):
    outcome = run("score", pairs, "--columns", "a,b", "--columns", "a,c")
    assert outcome.status == 2 and "--columns is given more than once" in outcome.error


def test_a_repeatable_flag_keeps_every_value(run, pairs):
    outcome = run("search", pairs, "--column", "a", "--query", "a dog", "--query", "a cat", "-q")
    assert "a dog" in outcome.out and "a cat" in outcome.out and outcome.err == ""
