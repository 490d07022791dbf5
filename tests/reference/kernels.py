"""Twins of csrc/kernels, each written straight from its definition."""

import itertools
import math
from collections import Counter

import numpy as np


def levenshtein(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b, 1):
            row.append(min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (x != y)))
    return row[-1]


def levenshtein_similarity(a, b):
    longer = max(len(a), len(b))
    return (longer - levenshtein(a, b)) / longer if longer else 1.0


def quantize(vector):
    peak = np.abs(vector).max()
    return np.rint(vector / peak * 127) if peak else vector


def cosine(a, b):
    dot = sum(int(x) * int(y) for x, y in zip(a, b, strict=True))
    return dot and dot / math.sqrt(sum(int(x) ** 2 for x in a) * sum(int(y) ** 2 for y in b))


def greedy_alignment(similarity, threshold):
    cells = [
        (-value, row, column)
        for row, line in enumerate(similarity)
        for column, value in enumerate(line)
        if value >= threshold
    ]
    column_of = {}
    for _, row, column in sorted(cells):
        if row not in column_of and column not in column_of.values():
            column_of[row] = column
    return sorted(column_of.items())


def crossings(values):
    return sum(x > y for x, y in itertools.combinations(values, 2))


def kendall_tau(values):
    signs = [(y > x) - (y < x) for x, y in itertools.combinations(values, 2)]
    untied = sum(map(abs, signs))
    return sum(signs) / math.sqrt(len(signs) * untied) if untied else math.nan


def ngrams(symbols, order):
    return Counter(zip(*(symbols[start:] for start in range(order)), strict=False))


def share(part, whole):
    return part / whole if whole else 0.0


def count_cosine(a, b):
    dot = sum(count * b[gram] for gram, count in a.items())
    return share(dot, math.hypot(*a.values()) * math.hypot(*b.values()))


# Each takes the n-gram counts of the two sides.
NGRAM_MEASURES = {
    "cosine": count_cosine,
    "jaccard": lambda a, b: share(len(a.keys() & b.keys()), len(a.keys() | b.keys())),
    "dice": lambda a, b: share(2 * len(a.keys() & b.keys()), len(a) + len(b)),
    "precision": lambda a, b: share((a & b).total(), a.total()),
    "recall": lambda a, b: share((a & b).total(), b.total()),
}
