import numpy as np
import pytest
from scipy.stats import kendalltau

from fastsim.kernels import Ragged, crossings, greedy_alignment, kendall_tau
from tests.reference import kernels as twin

SIDES = [0, 1, 2, 7, 8, 9, 16, 17, 32, 33, 63, 64, 65]


def links(alignment):
    return [(row, column) for row, column in enumerate(alignment.tolist()) if column >= 0]


def random_matrices(dtype, levels, count=60):
    """With few levels, most similarities tie."""
    rng = np.random.default_rng(levels)
    values = np.append(np.linspace(-1, 1, levels), [np.nan, np.inf, -np.inf, -0.0]).astype(dtype)
    return [rng.choice(values, rng.choice(SIDES, 2)) for _ in range(count)]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("levels", "threshold"), [(3, 0), (9, -np.inf), (9, 0.5), (5000, 0.875)])
def test_alignment_equals_its_twin(dtype, levels, threshold, simd):
    matrices = random_matrices(dtype, levels)
    alignments = greedy_alignment(matrices, threshold=threshold, workers=2)
    for matrix, alignment in zip(matrices, alignments, strict=True):
        assert len(alignment) == len(matrix)
        assert links(alignment) == twin.greedy_alignment(matrix.tolist(), threshold)


def test_transposing_gives_the_same_links(simd):
    for matrix in random_matrices(np.float32, 3):
        swapped = sorted((row, column) for column, row in links(greedy_alignment(matrix.T)))
        assert links(greedy_alignment(matrix)) == swapped


def test_the_best_link_wins_even_if_the_total_suffers():
    assert greedy_alignment([[0.9, 0.8], [0.8, 0.1]], threshold=0.5).tolist() == [0, -1]


def test_the_threshold_is_inclusive_in_the_precision_of_the_matrix():
    assert greedy_alignment(np.float32([[0.7]]), threshold=0.7).tolist() == [0]
    assert greedy_alignment([[1, 1 + 1e-12]]).tolist() == [1]


def test_the_largest_matrices_with_all_ties_or_one_long_chain():
    size = 4096
    assert greedy_alignment(np.ones((size, size), np.float32)).tolist() == list(range(size))
    rising = np.arange(size, dtype=np.float32)
    chain = 2 * np.minimum.outer(rising, rising) + (rising[:, None] != rising)
    assert sorted(greedy_alignment(chain)) == list(range(size))


@pytest.mark.parametrize("with_ties", [False, True])
def test_crossings_and_tau_equal_their_twins_and_scipy(with_ties, simd):
    rng = np.random.default_rng(1)
    sizes = [*SIDES, 200] * 3
    orders = [rng.integers(9, size=size) if with_ties else rng.permutation(size) for size in sizes]
    assert crossings(orders).tolist() == [twin.crossings(order.tolist()) for order in orders]
    for order, tau in zip(orders, kendall_tau(orders), strict=True):
        assert tau == pytest.approx(twin.kendall_tau(order.tolist()), nan_ok=True)
        if len(set(order)) > 1:
            assert tau == pytest.approx(kendalltau(np.arange(len(order)), order).statistic)


def test_counts_beyond_32_bits():
    backwards = np.arange(100_000)[::-1]
    assert crossings(backwards) == 100_000 * 99_999 // 2
    assert kendall_tau(backwards) == -1


def test_unaligned_rows_are_passed_over():
    assert crossings([2, -1, 0, -1, 1]) == 2
    assert np.isnan(kendall_tau([-1, 4, -1]))


def test_the_forms_of_a_batch():
    assert crossings(np.array([[0, 1], [1, 0]])).tolist() == [0, 1]
    assert crossings(iter([[], (1, 0)])).tolist() == [0, 1]
    assert crossings([]).tolist() == greedy_alignment([]).tolist() == []
    assert greedy_alignment(np.ones((2, 1, 3))).tolist() == [[0], [0]]


@pytest.mark.parametrize(
    ("kernel", "data", "message"),
    [
        (crossings, [[0, 1], [0, -2]], "alignment 1 holds -2"),
        (kendall_tau, [0.5, 1], "alignment 0 holds 0.5"),
        (crossings, [0, 2**31], "holds 2147483648"),
        (crossings, "012", "got str"),
        (crossings, [[0], ["a"]], "position 1"),
        (greedy_alignment, [1.0, 2.0], "expected a 2-d array"),
        (greedy_alignment, [[1.0, 2.0], [1.0]], "differ in length"),
        (greedy_alignment, Ragged(np.ones(4), np.array([0, 4])), "Ragged of 2-d"),
        (greedy_alignment, Ragged(np.ones(4), np.array([0, 4]), np.array([[2, 3]])), "do not fit"),
        (crossings, Ragged(np.ones(4, int), np.array([0, 9])), "do not fit"),
        (crossings, Ragged(np.ones(4, int), np.array([3, 1])), "do not fit"),
    ],
)
def test_bad_input_is_refused(kernel, data, message):
    with pytest.raises((TypeError, ValueError), match=message):
        kernel(data)
