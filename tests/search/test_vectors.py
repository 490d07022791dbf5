import numpy as np
import pytest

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
