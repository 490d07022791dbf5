"""Twin of csrc/metrics/beer.cpp and permutation_tree.hpp."""

from collections import Counter
from itertools import combinations
from math import comb


def precision_recall_f(hypothesis, reference):
    """Of two lists, as bags; None if both are empty."""
    if not hypothesis and not reference:
        return None
    matches = (Counter(hypothesis) & Counter(reference)).total()
    sizes = len(hypothesis), len(reference), (len(hypothesis) + len(reference)) / 2
    return [matches / size if matches else 0.0 for size in sizes]


def permutation_of(hypothesis, reference):
    places = []
    for word in hypothesis:
        free = [j for j, other in enumerate(reference) if other == word and j not in places]
        if free:
            places.append(places[-1] + 1 if places and places[-1] + 1 in free else free[0])
    return [sorted(places).index(place) for place in places]


def is_block(values):
    return max(values) - min(values) + 1 == len(values)


def catalan(n):
    return comb(2 * n, n) // (n + 1)


def factorize(values, nodes):
    """Top down. Counts the nodes by kind, and returns the number of trees."""
    size = len(values)
    if size < 2:
        return 1
    cuts = [cut for cut in range(1, size) if is_block(values[:cut]) and is_block(values[cut:])]
    trees = catalan(len(cuts))
    if cuts:
        nodes["straight" if values[0] < values[-1] else "inverted"] += len(cuts)
        cuts.append(size)
    else:
        while (start := max(cuts, default=0)) < size:
            ends = range(start + 1, size + (start > 0))
            cuts.append(max(end for end in ends if is_block(values[start:end])))
        nodes["four_way" if len(cuts) == 4 else "wider"] += 1
    for start, end in zip([0, *cuts], cuts, strict=False):
        trees *= factorize(values[start:end], nodes)
    return trees


def order_measures(permutation):
    if len(permutation) < 2:
        return [1.0] * 6
    nodes, most = Counter(), len(permutation) - 1
    trees = factorize(permutation, nodes)
    in_order = [a < b for a, b in combinations(permutation, 2)]
    return [
        sum(in_order) / len(in_order),
        nodes["straight"] / most,
        *(1 - nodes[kind] / most for kind in ("inverted", "four_way", "wider")),
        trees / catalan(most),
    ]


def measures(hypothesis, reference, function_words):
    """Of two lower-cased texts whose tokens are set apart by single spaces."""
    values = []
    for n in range(1, 7):
        ngrams = ([t[i : i + n] for i in range(len(t) - n + 1)] for t in (hypothesis, reference))
        values += precision_recall_f(*ngrams) or values[-3:]
    sides = hypothesis.split(), reference.split()
    of_all = precision_recall_f(*sides)
    for wanted in (True, False):
        chosen = (
            [word for word in words if (word in function_words or not word[0].isalnum()) == wanted]
            for words in sides
        )
        values += precision_recall_f(*chosen) or of_all
    return values + of_all + [of_all[2] * value for value in order_measures(permutation_of(*sides))]
