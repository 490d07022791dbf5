import numpy as np
from sklearn.datasets import make_friedman1

from fastsim.predictor._mars import MarsRegressor


def test_finds_friedmans_function_and_its_interaction():
    rows, target = make_friedman1(1500, 10, noise=0.5, random_state=0)
    errors = {}
    for degree in (1, 2):
        model = MarsRegressor(max_degree=degree).fit(rows[:1000], target[:1000])
        assert max(map(len, model.terms_)) == degree
        errors[degree] = np.std(model.predict(rows[1000:]) - target[1000:])
    assert errors[2] < 0.7 < 1.2 < errors[1]


def test_prunes_terms_that_fit_only_noise():
    random = np.random.default_rng(0)
    model = MarsRegressor(max_degree=1).fit(random.random((500, 3)), random.normal(size=500))
    assert len(model.terms_) <= 4


def test_rows_of_no_weight_are_ignored():
    rows = np.random.default_rng(0).random((400, 2))
    trusted = np.arange(400) % 2 == 0
    target = np.where(trusted, 3 * rows[:, 0], -50)
    model = MarsRegressor().fit(rows, target, sample_weight=trusted * 1.0)
    np.testing.assert_allclose(model.predict(rows)[trusted], target[trusted], atol=1e-6)


def test_one_row_gives_a_constant():
    assert MarsRegressor().fit([[1.0]], [2.0]).predict([[9.0]]) == [2.0]
