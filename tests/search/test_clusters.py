import numpy as np
import pytest

import fastsim

TOPICS = [
    [
        f"The {pet} eats its food {when}."
        for pet in ("dog", "puppy", "cat")
        for when in ("now", "daily")
    ],
    [f"The bank raised its {what}." for what in ("interest rates", "loan fees", "mortgage rates")],
    [f"Heavy {what} is forecast for the coast." for what in ("rain", "snow")],
]


def test_topics_are_found_largest_first_each_with_its_most_typical_row():
    rows = [*TOPICS[2], None, *TOPICS[0], *TOPICS[1], " ", TOPICS[1][0]]
    labels, typical = fastsim.cluster(rows, 3)
    assert labels.tolist() == [2, 2, -1, *[0] * 6, 1, 1, 1, -1, 1]
    vectors = fastsim.embed(rows)
    for label, row in enumerate(typical):
        fits = vectors @ vectors[labels == label].mean(axis=0)
        assert labels[row] == label and fits[row] > fits[labels == label].max() - 1e-6


def test_threads_change_nothing(texts):
    one, three = (fastsim.cluster(texts, 40, workers=n) for n in (1, 3))
    assert all(map(np.array_equal, one, three))


def test_no_cluster_is_empty_even_among_equal_vectors():
    labels, typical = fastsim.cluster(["a" + " " * n + "box" for n in range(1, 5)], 4)
    assert sorted(labels) == [0, 1, 2, 3] and labels[typical].tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("count", "error", "message"),
    [
        (3, ValueError, "3 clusters of 2 distinct texts"),
        (0, ValueError, "count must be 1 or more"),
        (1.5, TypeError, "count must be a whole number"),
    ],
)
def test_a_bad_count_is_refused(count, error, message):
    with pytest.raises(error, match=message):
        fastsim.cluster(["a box", "a box", "a fox", None], count)
