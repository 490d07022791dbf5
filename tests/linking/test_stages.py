"""The compiled loops and the estimates, each against a plain way to the same answer."""

import itertools

import numpy as np
import pytest
from scipy import sparse

from fastsim._linking.competition import Competition
from fastsim._linking.evidence import word_credits
from fastsim._linking.fields import Field
from fastsim._linking.groups import group_records
from fastsim._linking.records import Records
from fastsim._linking.tables import read_table
from fastsim._native import _core


def random_rows(count, seed):
    return sparse.random(count, 60, 0.15, "csr", np.float32, seed)


def test_blocking_finds_the_highest_products():
    queries, rows = random_rows(30, 1), random_rows(200, 2)
    products = (queries @ rows.T).toarray()
    found = _core.block_rows(queries, rows, 3, 10_000, 2)
    np.testing.assert_array_equal(found, np.argsort(-products)[:, :3])


def test_blocking_spends_its_budget_on_the_rarest_keys():
    rows = sparse.csr_matrix(np.array([[9, 0]] * 50 + [[0, 1]] * 2, np.float32))
    query = sparse.csr_matrix(np.ones((1, 2), np.float32))
    assert _core.block_rows(query, rows, 3, 10, 1).tolist() == [[50, 51, -1]]


def test_dot_rows():
    rows, (i, j) = random_rows(40, 3), np.random.default_rng(0).integers(40, size=(2, 200))
    expected = (rows @ rows.T).toarray()[i, j]
    np.testing.assert_allclose(_core.dot_rows(rows, i, j, 2), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("red lamp", "lamp", [0, 1, 1]),
        ("harbour", "harbor", [0.8, 0.8]),
        ("smith", "smtih", [0.8, 0.8]),
        ("j smith", "john smith", [0.7, 1, 0.7, 1]),
        ("tidewater", "tide water", [1, 1, 1]),
        ("kx-200", "kx200", [1, 1, 1]),
        ("kx200", "kx200s", [0.65, 0.65]),
        ("1032", "1033", [0, 0]),
        ("nhs", "national health service", [0.7] * 4),
    ],
)
def test_word_credits(left, right, expected):
    tables = read_table([left], "left"), read_table([right], "right")
    records = Records(*tables, [Field(("0",), ("0",), "name")])
    credits, _, _ = word_credits(records, np.array([0]), np.array([1]), 1)
    np.testing.assert_allclose(credits, expected, atol=1e-6)


def test_one_to_one_chances_are_those_of_all_matchings(monkeypatch):
    monkeypatch.setattr("fastsim._linking.competition._FIRST_FURTHER", 1e-9)
    i, j, odds = np.array([0, 0, 1, 2]), np.array([0, 1, 1, 1]), np.array([3, 5, 2, 0.5])
    chances = Competition(i, j, (3, 2)).settle(np.log(odds), 1)
    every = map(np.array, itertools.product([False, True], repeat=4))
    valid = [m for m in every if len(set(i[m])) == len(set(j[m])) == m.sum()]
    expected = np.average(valid, axis=0, weights=[odds[m].prod() for m in valid])
    np.testing.assert_allclose(chances, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("chance", "is_apart", "joined"), [(0.9, False, True), (0.01, False, False), (0.9, True, False)]
)
def test_one_link_does_not_chain_groups_that_other_pairs_keep_apart(chance, is_apart, joined):
    i, j, chances = np.array([0, 1, 0]), np.array([1, 2, 2]), np.array([0.99, 0.6, chance])
    groups, _ = group_records(3, i, j, chances, np.array([False, False, is_apart]), 0.5)
    assert groups[0] == groups[1] and (groups[2] == groups[0]) == joined
