"""Pairs a second by CPU time, with the rivals taking turns, so that a drift in speed hits all.

For tuning: `python -m benchmarks.rates default hybrid` prints each model's ratio to RapidFuzz.
"""

import argparse
import functools
import time

from benchmarks.scorers import OURS, PEERS, pairs_a_round, scorer
from benchmarks.workload import REAL_PAIRS, fresh_pairs
from fastsim._engine.runtime import simd_level


def seconds_of(function, *arguments, clock=time.process_time, **options):
    start = clock()
    function(*arguments, **options)
    return clock() - start


def rates(names, words=None, rounds=5, *, in_bulk=False):
    """The best round of each scorer. Large batches are made once, since that is slow."""
    best, made_once = dict.fromkeys(names, 0.0), functools.cache(fresh_pairs)
    for name in names:
        scorer(name)(*fresh_pairs(4))
    for _ in range(rounds):
        for name in names:
            count = pairs_a_round(name, words, in_bulk=in_bulk)
            pairs = (made_once if count > REAL_PAIRS else fresh_pairs)(count, words)
            best[name] = max(best[name], count / seconds_of(scorer(name), *pairs))
    return best


def bulk_rates(names):
    """On sentences, and on texts of 50 to 100 words."""
    return [rates(names, words, rounds=3, in_bulk=True) for words in (None, (50, 100))]


def path_and_rates(names):
    """For a new process, since the SIMD path is chosen on import."""
    return simd_level(), *bulk_rates(names)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=[*OURS, *PEERS])
    parser.add_argument("--long", action="store_true", help="texts of 50 to 100 words")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    found = rates(["RapidFuzz", *args.names], (50, 100) if args.long else None, args.rounds)
    for name, rate in found.items():
        print(f"{name}: {rate:,.0f} pairs a second, {rate / found['RapidFuzz']:.3g}x RapidFuzz")
