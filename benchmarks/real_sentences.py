"""Real sentences from the public STS data."""

import random

import pytest

from recipes import paths, sts_data


def real_pairs(count):
    """The two sides of `count` pairs, drawn from all years, in which no sentence repeats."""
    if not (paths.data_dir() / "sts").is_dir():
        pytest.skip("needs the public data sets in ../shared/data (or FASTSIM_DATA)")
    subsets = [subset for year in sts_data.YEARS for subset in sts_data.load_year(year)]
    pairs = [pair for subset in subsets for pair in zip(subset.left, subset.right, strict=True)]
    random.Random(0).shuffle(pairs)
    left, right, seen = [], [], set()
    for a, b in pairs:
        if len(left) < count and a != b and seen.isdisjoint((a, b)):
            left.append(a)
            right.append(b)
            seen.update((a, b))
    assert len(left) == count
    return left, right
