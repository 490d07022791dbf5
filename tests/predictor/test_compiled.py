"""The compiled regressors, on arrays that no library made."""

import numpy as np
import pytest

from fastsim import ModelFileError
from fastsim._storage import Resource
from fastsim.predictor import CompiledPredictor
from fastsim.predictor._export import stack
from fastsim.predictor._export.additive import Additive, Spline
from fastsim.predictor._mars import Hinge
from tests.reference import trees as twin

WIDTH = 5
VALUES = np.array([-3e38, -1.5, -1e-40, -0.0, 0.0, 1e-40, 0.25, 2.0, 3e38], np.float32)


def random_trees(random, count=11):
    columns = []
    for _ in range(count):
        waiting, budget = 1, random.integers(0, 60)
        while waiting:
            # A node with nothing else waiting always splits, which makes deep, lopsided trees.
            splits = budget > 0 and (waiting == 1 or random.random() < 0.45)
            columns.append(random.integers(WIDTH) if splits else twin.LEAF)
            waiting, budget = waiting + 2 * splits - 1, budget - splits
    columns = np.array(columns, np.uint16)
    leaves, thresholds = random.normal(size=len(columns)), random.choice(VALUES, len(columns))
    arrays = {
        "columns": columns,
        "values": np.where(columns == twin.LEAF, leaves, thresholds).astype(np.float32),
        "intercept": [0.5],
        "float32_sum": np.array([random.integers(2)], np.uint8),
    }
    return Resource("trees", arrays)


def additive(width=WIDTH):
    products = [(2.0, (Hinge(0, 1.0, 1.0), Hinge(1, 0.0, -1.0)))]
    splines = [Spline(2, np.array([0.0, 1.0]), np.array([[1.0, 0, 0, 0], [1.0, 0, 0, 2]]))]
    return Additive(0.5, np.eye(width)[-1], products, splines).to_resource()


@pytest.mark.parametrize("seed", range(12))
def test_trees_equal_their_twin_whatever_the_batch(seed):
    random = np.random.default_rng(seed)
    trees, rows = random_trees(random), random.choice(VALUES, (70, WIDTH))
    expected = np.array([twin.predict(trees.arrays, row) for row in rows])
    predictor = CompiledPredictor(trees, WIDTH)
    for count in (1, 6, 7, 8, 9, 63, 64, 65, 70):
        assert np.array_equal(predictor.predict(rows[-count:]), expected[-count:])


def test_additive_terms():
    rows = [[3, -2, -4, 9, 10], [0, -2, 3, 9, 0]]
    assert CompiledPredictor(additive(), WIDTH).predict(rows).tolist() == [19.5, 17.5]


def test_each_stage_of_a_stack_reads_the_results_before_it():
    random = np.random.default_rng(0)
    rows = random.normal(size=(70, WIDTH)).astype(np.float32)
    base, stages = additive(3), [random_trees(random), additive(WIDTH + 2), additive(WIDTH + 3)]
    widened = np.column_stack([rows, CompiledPredictor(base, 3).predict(rows[:, :3])])
    for stage in stages:
        result = CompiledPredictor(stage, widened.shape[1]).predict(widened)
        widened = np.column_stack([widened, result])
    assert np.array_equal(CompiledPredictor(stack([base, *stages], 3), WIDTH).predict(rows), result)


def changed(resource, name, change):
    return Resource(resource.kind, resource.arrays | {name: change(resource.arrays[name])})


TREES = random_trees(np.random.default_rng(0))
CUT_SHORT = changed(changed(TREES, "columns", lambda a: a[:-1]), "values", lambda a: a[:-1])


@pytest.mark.parametrize(
    ("damaged", "problem"),
    [
        (CUT_SHORT, "cut short"),
        (changed(TREES, "columns", np.zeros_like), "cut short"),
        (changed(TREES, "columns", lambda a: a | 8), "column"),
        (changed(TREES, "values", lambda a: a[:-1]), "size"),
        (changed(TREES, "values", lambda a: a + np.inf), "finite"),
        (changed(additive(), "weights", lambda a: a[:-1]), "size"),
        (changed(additive(), "hinge_columns", lambda a: a + WIDTH), "out of range"),
        (changed(additive(), "spline_columns", lambda a: a + WIDTH), "out of range"),
        (changed(additive(), "product_offsets", lambda a: a * 2), "offsets"),
        (changed(additive(), "piece_coefficients", lambda a: a[:-1]), "size"),
        (Additive(0, np.ones(WIDTH), [], [Spline(0, [], np.ones(0))]).to_resource(), "no piece"),
        (stack([], WIDTH), "cut short"),
        (stack([stack([TREES], WIDTH)], WIDTH), "another"),
        (stack([TREES] * 40, WIDTH), "too many"),
        (stack([additive(), additive()], WIDTH), "size"),
        (stack([TREES], WIDTH + 1), "more columns"),
    ],
)
def test_damaged_arrays_are_refused(damaged, problem):
    with pytest.raises(ModelFileError, match=problem):
        CompiledPredictor(damaged, WIDTH)
