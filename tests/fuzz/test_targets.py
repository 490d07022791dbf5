"""Keeps the fuzz targets working, and runs each on some seeded changes of its own."""

import random

import pytest

from tests.fuzz import loaders, readers, tables

TARGETS = readers.TARGETS | tables.TARGETS | loaders.TARGETS


def change_bytes(data, seed):
    rng = random.Random(seed)
    at = rng.randrange(len(data))
    return (
        data[:at] + rng.choice([b"", b"0", b"-", b" ", b"\n", b"\xff", b"9" * 30]) + data[at + 1 :]
    )


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_sound_files_are_read_and_changed_ones_are_read_or_refused(target, tmp_path):
    seeds = target.seeds()
    assert all(target.run(seed, tmp_path) for seed in seeds)
    mutate = target.mutate or change_bytes
    outcomes = {target.run(mutate(seeds[0], seed), tmp_path) for seed in range(60)}
    assert outcomes == {True, False}
