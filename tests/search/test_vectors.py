import numpy as np
import pytest

from fastsim._native import _core
from fastsim._search.vectors import Vectors


def random_vectors(count, dimensions=128):
    """With copies, which tie."""
    random = np.random.default_rng(0)
    return Vectors.from_floats(random.normal(size=(count // 2, dimensions)))[
        random.integers(count // 2, size=count)
    ]


@pytest.mark.parametrize("queries", [1, 40])
@pytest.mark.parametrize("count", [1, 32, 33, 400])
def test_the_nearest_are_those_of_a_plain_product(queries, count, simd):
    rows = random_vectors(333)
    dots = rows.values[:queries].astype(np.int32) @ rows.values.T.astype(np.int32)
    cosines = dots.astype(np.float32) * np.outer(rows.scales[:queries], rows.scales)
    wanted = np.argsort(-cosines, axis=1, kind="stable")[:, :count]
    found_cosines, found = rows.nearest(rows[:queries], count, 2)
    np.testing.assert_array_equal(found[:, :333], wanted)
    np.testing.assert_array_equal(found_cosines[:, :333], np.take_along_axis(cosines, wanted, 1))
    assert (found[:, 333:] == -1).all()


@pytest.mark.parametrize("dimensions", [64, 128, 512])
@pytest.mark.parametrize(
    ("count", "least"), [(1, -np.inf), (30, -np.inf), (30, 0.2), (30, 0.9999), (900, -1)]
)
def test_the_coarse_scan_finds_the_nearest(dimensions, count, least, simd):
    rows = random_vectors(777, dimensions)
    coarse = _core.make_coarse(rows.values, rows.scales)
    cosines, found = rows.nearest(rows[:8], count, 1, np.full(8, least, np.float32))
    for at, is_found in enumerate(found >= 0):
        query = rows.values[at], rows.scales[at]
        ours = _core.coarse_nearest(*query, rows.values, rows.scales, *coarse, least, count)
        np.testing.assert_array_equal(ours, (cosines[at, is_found], found[at, is_found]))
