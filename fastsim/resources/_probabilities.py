"""Smoothed unigram and bigram probabilities, from counts laid out as in Web1T."""

import os
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._engine.word_tables import lookup_form
from fastsim._storage import PathLike, Resource, word_array
from fastsim.resources._lines import parse_lines
from fastsim.resources._terms import check_range

_START = "<s>"
_WORDS_A_SENTENCE = 20  # stands in for the count of <s> where the counts have none
_BIGRAM_WEIGHT = 0.8
_COSTS_PER_NAT = 1024
_MAX_WORDS = 2**24 - 3


def import_web1t(
    unigrams: PathLike,
    bigrams: PathLike | Sequence[PathLike] = (),
    *,
    max_words: int = 1_000_000,
    max_bigrams: int = 10_000_000,
) -> Resource:
    """Read word probabilities from lines of one or two words and a count, as in Web1T.

    Words are lower-cased and their counts added. The most frequent words and bigrams are kept.
    """
    check_range("max_words", max_words, 1, _MAX_WORDS)
    check_range("max_bigrams", max_bigrams, 0)
    words: Counter[str] = Counter()
    for (word,), count in read_counts(unigrams, 1):
        words[word] += count
    if not any(words.values()):
        raise ValueError(f"{unigrams}: no word has a count")
    paths = [bigrams] if isinstance(bigrams, str | os.PathLike) else bigrams
    pairs = (row for path in paths for row in read_counts(path, 2))
    return from_counts(words, pairs, max_words=max_words, max_bigrams=max_bigrams)


def read_counts(path: PathLike, order: int) -> Iterator[tuple[list[str], int]]:
    def parse(line: str) -> tuple[list[str], int]:
        # Not str.split(): counts from the web hold tokens with rarer spaces in them.
        *words, count = filter(None, lookup_form(line).replace("\t", " ").split(" "))
        if len(words) != order or not (count.isascii() and count.isdigit() and len(count) < 19):
            wanted = "a word" if order == 1 else "two words"
            raise ValueError(f"expected {wanted} and a whole count, with spaces or tabs between")
        return words, int(count)

    return parse_lines(path, parse)


def from_counts(
    unigrams: Mapping[str, float],
    bigrams: Iterable[tuple[list[str], float]],
    *,
    max_words: int,
    max_bigrams: int,
) -> Resource:
    """Add-one unigrams; bigrams interpolated with the product of their unigrams."""
    counts = dict(unigrams)
    total = sum(counts.values())
    if _START not in counts:
        counts[_START] = total / _WORDS_A_SENTENCE
        total += counts[_START]
    ranked = sorted(counts.items(), key=itemgetter(1), reverse=True)
    kept = dict(ranked[:max_words])
    kept.setdefault(_START, counts[_START])
    # An unknown word is as likely as the most frequent word that was cut, or else was never seen.
    unknown = ranked[max_words][1] if len(ranked) > max_words else 0
    unigram = (np.array([*kept.values(), unknown], np.float64) + 1) / (total + len(counts) + 1)

    keys, shares = _bigram_shares(bigrams, {w: i for i, w in enumerate(kept)}, max_bigrams)
    first, second = np.divmod(keys, len(kept))
    weight = _BIGRAM_WEIGHT if len(keys) else 0.0
    bigram = weight * shares + (1 - weight) * unigram[first] * unigram[second]
    arrays: dict[str, ArrayLike] = {
        "words": word_array(kept),
        "unigram_costs": _costs(unigram),
        "bigram_offsets": np.searchsorted(first, np.arange(len(kept) + 1)).astype(np.uint32),
        "bigram_words": second.astype(np.uint32),
        "bigram_costs": _costs(bigram),
        "unseen_bigram_cost": _costs([1 - weight]),
    }
    return Resource("probabilities", arrays, {})


def _bigram_shares(
    bigrams: Iterable[tuple[list[str], float]], row_of: dict[str, int], limit: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The sorted keys of the most frequent bigrams, and the share of each in all bigrams."""
    keys, counts = array("q"), array("d")
    total = 0.0
    for (first, second), count in bigrams:
        total += count
        if count and first in row_of and second in row_of:
            keys.append(row_of[first] * len(row_of) + row_of[second])
            counts.append(count)
            # Web1T has 315 million bigrams: prune on the way, to bound the memory.
            if len(keys) > 4 * limit + 1_000_000:
                kept_keys, kept_counts = _most_frequent(keys, counts, 2 * limit)
                keys, counts = array("q", kept_keys.tobytes()), array("d", kept_counts.tobytes())
    kept_keys, kept_counts = _most_frequent(keys, counts, limit)
    return kept_keys, kept_counts / max(total, 1)


def _most_frequent(
    keys: ArrayLike, counts: ArrayLike, limit: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    distinct, position = np.unique(np.asarray(keys), return_inverse=True)
    sums = np.bincount(position, np.asarray(counts)).astype(np.float64)
    best = np.sort(np.argsort(-sums, kind="stable")[:limit])
    return distinct[best], sums[best]


def _costs(probabilities: ArrayLike) -> NDArray[np.uint16]:
    return np.rint(-np.log(probabilities) * _COSTS_PER_NAT).clip(0, 2**16 - 1).astype(np.uint16)
