"""Logistic regression that starts from given weights, and leaves them only as far as data say."""

import numpy as np
from scipy.special import expit

from fastsim._linking.arrays import Floats


def fit_logistic(rows: Floats, targets: Floats, start: Floats, pull: Floats) -> Floats:
    """Newton's method. `targets` may be chances; `pull` is each weight's ridge towards `start`."""
    rows, weights = rows.astype(np.float64), start.astype(np.float64)

    def loss(weights: Floats) -> float:
        odds = rows @ weights
        misfit = (np.logaddexp(0, odds) - targets * odds).sum()
        return float(misfit + pull @ (weights - start) ** 2 / 2)

    before = loss(weights)
    for _ in range(25):
        chances = expit(rows @ weights)
        slope = rows.T @ (chances - targets) + pull * (weights - start)
        curvature = (rows.T * (chances * (1 - chances))) @ rows + np.diag(pull)
        step = np.linalg.solve(curvature, slope)
        while (after := loss(weights - step)) > before and np.abs(step).max() > 1e-6:
            step /= 2
        weights, before = weights - step, after
        if np.abs(step).max() < 0.01:
            break
    return weights
