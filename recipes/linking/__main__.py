"""Fits the linker's starting weights on made-up tables, and prints them for estimation.py."""

import numpy as np

from fastsim._linking.comparison import Comparison
from fastsim._linking.evidence import OF_ROWS
from fastsim._linking.fields import choose_fields
from fastsim._linking.labels import Labels
from fastsim._linking.logistic import fit_logistic
from fastsim._linking.records import Records
from fastsim._linking.tables import read_table
from recipes.linking.cases import cases
from recipes.linking.tables import Case, make_tables

# Strong, so that evidence which overlaps shares the weight, and none gets the wrong sign.
PULL = 15.0


def compared_pairs(case: Case) -> tuple[Comparison, np.ndarray]:
    """The candidates, and whether each is a true link."""
    tables = make_tables(case)
    left, right = read_table(tables.left, "left"), read_table(tables.right, "right")
    records = Records(left, right, choose_fields(left, right, None))
    compared = Comparison(records, Labels.none(), 1)
    true = [records.ids[0][i] * len(records) + records.ids[1][j] for i, j in tables.links()]
    return compared, np.isin(compared.keys, true)


def starting_weights(examples: list[tuple[Comparison, np.ndarray]]) -> dict[str, float]:
    rows = np.concatenate([compared.evidence[:, : len(OF_ROWS)] for compared, _ in examples])
    targets = np.concatenate([is_link for _, is_link in examples]).astype(float)
    pull = np.where(np.array(OF_ROWS) == "bias", 0.01, PULL)
    weights = fit_logistic(rows, targets, np.zeros(len(OF_ROWS)), pull)
    return dict(zip(OF_ROWS, weights.round(2).tolist(), strict=True))


if __name__ == "__main__":
    print("START =", starting_weights([compared_pairs(case) for _, case in cases(seed=0)]))
