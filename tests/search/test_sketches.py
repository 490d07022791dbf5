import numpy as np
import pytest

import fastsim
from fastsim._engine.texts import as_batch
from fastsim._search import sketches
from fastsim._search.columns import Column
from fastsim._search.run import SearchRun

ONE_WORDING = [
    ("I won't sign the lease.", "I will not sign the lease."),
    ("Please cancel my subscription.", "Please cancel my subscirption."),
    ("The shop is on Mill Street.", "the shop is on Mill St"),
    ("Reset the Play Station.", "Reset the PlayStation."),
]


def compare(left, right, model=None):
    run, first = SearchRun(model or fastsim.load(), 1), np.zeros(1, np.int64)
    a, b = (Column.read(run, as_batch([text]), "raise") for text in (left, right))
    return tuple(bool(mask[0]) for mask in sketches.compare(run, a, first, b, first))


@pytest.mark.parametrize("pair", ONE_WORDING)
def test_two_spellings_reach_the_guards(pair, texts, method):
    assert compare(*pair) == (True, False)
    assert fastsim.duplicate_groups([pair[0], *texts[:120], pair[1]], method=method)[-1] == 0


def test_another_name_and_another_claim_are_unlikely():
    assert compare("Anna sold her piano.", "Peter never sold his old piano.") == (False, True)


@pytest.mark.parametrize(
    "other",
    ["Peter hat sein altes Klavier nie verkauft.", "Peter never sold his old piano. " * 9],
    ids=["foreign", "long"],
)
def test_nothing_is_guessed_of_a_text_that_has_no_sketch(other):
    assert compare("Anna sold her piano.", other) == (True, False)


def test_rewordings_get_the_chances_of_same(texts):
    distinct = [*dict.fromkeys(texts)]
    left, right = distinct[:-1], distinct[1:]
    left += ["Please reset my password.", "Send it to Anna."]
    right += ["Can you reset my password, please?", "Send it to Peter."]
    chances = fastsim.load()._same_engine.reworded(as_batch(left), as_batch(right), 2, 0.5)
    np.testing.assert_array_equal(chances, fastsim.same(left, right, score_cutoff=0.5))
