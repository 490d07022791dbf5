"""Pairs to time: real sentences, none repeated, in which 3% of the words are new at each call."""

import functools
import itertools
import random
import string

from benchmarks.real_sentences import real_pairs

NEW_WORDS = 0.03
REAL_PAIRS = 8000
_calls = itertools.count()


def fresh_pairs(count, words=None):
    """The two sides of `count` pairs: single sentences, or texts of `words=(least, most)` words.

    Once the real sentences run out they are used again, each time with other words put in.
    """
    rng, left, right, seen = random.Random(next(_calls)), [], [], set()
    for pair in _sentences(count, rng) if words is None else _passages(*words, rng):
        a, b = (" ".join(_with_new_words(side, rng)) for side in pair)
        if a != b and a not in seen and b not in seen:
            left.append(a)
            right.append(b)
            seen.update((a, b))
        if len(left) == count:
            return left, right


def with_a_few_long_texts(count):
    """Sentences, but for a run of 20 pairs of 2,000 words a side at the very end."""
    short, long = fresh_pairs(count - 20), fresh_pairs(20, (2000, 2000))
    return short[0] + long[0], short[1] + long[1]


@functools.cache
def _real():
    pairs = [(a.split(), b.split()) for a, b in zip(*real_pairs(REAL_PAIRS), strict=True)]
    return sorted(pairs, key=lambda pair: len(pair[0]) + len(pair[1]))


def _sentences(count, rng):
    """A small sample is spread evenly over the lengths, so that it costs what a large one does."""
    real, size = _real(), min(count, REAL_PAIRS)
    yield from rng.sample([real[int((i + 0.5) * len(real) / size)] for i in range(size)], size)
    while True:
        for a, b in rng.sample(real, len(real)):
            a, b, other = list(a), list(b), rng.choice(real)[0]
            for _ in range(2):
                place = rng.random()
                a[int(place * len(a))] = b[int(place * len(b))] = rng.choice(other)
            yield a, b


def _passages(least, most, rng):
    sentences = _sentences(REAL_PAIRS, rng)
    while True:
        a, b, length = [], [], rng.randint(least, most)
        while min(len(a), len(b)) < length:
            more = next(sentences)
            a, b = a + more[0], b + more[1]
        yield a[:length], b[:length]


def _with_new_words(words, rng):
    def new_word():
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 10)))

    return [new_word() if rng.random() < NEW_WORDS else word for word in words]
