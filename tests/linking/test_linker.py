"""Learning from labels, and saved linkers."""

import json

import numpy as np
import pytest

import fastsim
from fastsim._storage import read_container, write_container
from recipes.linking.tables import Case, f1, make_tables
from tests.linker1.make import LINKER, RESULTS
from tests.linking.test_link import LINKS, MEMBERS, PEOPLE, pairs


def test_labels_on_doubtful_pairs_mend_other_pairs():
    tables = make_tables(Case("editions", 150, copies=(3, 3), seed=7))
    true, linker = tables.links(), fastsim.Linker()
    before = linker.fit_compare(tables.left, tables.right)
    i, j, _ = asked = before.doubtful(100)
    matches = [pair in true for pair in zip(i, j, strict=True)]
    after = linker.fit_compare(tables.left, tables.right, labelled=(i, j, matches))
    old, new = (f1(pairs(it.links()) - pairs(asked), true - pairs(asked)) for it in (before, after))
    assert new > old + 0.02
    assert not pairs(after.doubtful(100)) & pairs(asked)


def test_labels_teach_which_words_matter():
    names = [f"{a}{b}{a} {b}ix{a}" for a in ("ka", "lo", "mi", "su", "te") for b in "bdfghnprstvz"]
    right = [f"{name} {('refill', 'boxed')[at % 2]}" for at, name in enumerate(names)]
    rows = np.arange(40)
    linker = fastsim.Linker().fit(names, right, labelled=(rows, rows, rows % 2))
    assert pairs(linker.link(names, right)) == {(at, at) for at in range(1, 60, 2)}


@pytest.mark.parametrize(
    ("labelled", "expected"),
    [(([0], [3], [0]), {(1, 0), (2, 2)}), (([3], [1], [1]), {(0, 1), (1, 0), (2, 2), (3, 3)})],
)
def test_labelled_rows_keep_their_labels_wherever_they_move(labelled, expected):
    linker = fastsim.Linker().fit(PEOPLE, MEMBERS, labelled=labelled)
    backwards = {name: cells[::-1] for name, cells in PEOPLE.items()}
    assert pairs(linker.link(backwards, MEMBERS)) == expected


@pytest.mark.parametrize(
    ("labelled", "message"),
    [
        (([0], [1]), "expected .left rows"),
        (([0], [1, 2], [1]), "one length"),
        (([0], [4], [1]), "right table has no row 4"),
        (([-1], [0], [1]), "left table has no row -1"),
        (([0], [0], [0.5]), "1 or 0, got 0.5"),
        (([0], [0], ["no"]), "1 or 0, got 'no'"),
    ],
)
def test_bad_labels_are_named(labelled, message):
    with pytest.raises(ValueError, match=message):
        fastsim.Linker().fit(PEOPLE, MEMBERS, labelled=labelled)


def test_it_must_be_fitted_first():
    with pytest.raises(ValueError, match="not fitted"):
        fastsim.Linker().link(PEOPLE, MEMBERS)


def test_a_saved_linker_gives_the_same_links(tmp_path):
    linker = fastsim.Linker(one_to_one=True).fit(PEOPLE, MEMBERS, labelled=([2], [0], [1]))
    linker.save(tmp_path / "people.fsl")
    loaded = fastsim.Linker.load(tmp_path / "people.fsl")
    assert loaded.one_to_one and pairs(loaded.link(PEOPLE, MEMBERS)) == LINKS
    np.testing.assert_array_equal(loaded.link(PEOPLE, MEMBERS), linker.link(PEOPLE, MEMBERS))


def test_a_linker_of_version_1_keeps_its_chances():
    saved = json.loads(RESULTS.read_text("utf-8"))
    links = fastsim.Linker.load(LINKER).link(saved["left"], saved["right"], min_chance=0.01)
    np.testing.assert_allclose(links, saved["links"], rtol=0, atol=1e-3)


@pytest.mark.parametrize(
    ("meta", "arrays"),
    [
        ({"version": 2}, {}),
        ({"fields": [{"left": ["a"]}]}, {}),
        ({"fields": 3}, {}),
        ({}, {"own": np.zeros(2)}),
        ({}, {"words/weights": np.full(1, np.nan)}),
        ({}, {"labels/hashes": np.zeros(3, np.uint64)}),
        ({}, {"labels/matches": np.zeros((), np.uint8)}),
    ],
)
def test_a_damaged_linker_is_refused(tmp_path, meta, arrays):
    whole = read_container(LINKER, "linker")
    damaged = whole._replace(meta=whole.meta | meta, arrays=whole.arrays | arrays)
    write_container(tmp_path / "bad.fsl", damaged)
    with pytest.raises(fastsim.ModelFileError, match="damaged"):
        fastsim.Linker.load(tmp_path / "bad.fsl")
