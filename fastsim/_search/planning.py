"""Chooses how to search, by estimated cost.

A cost of 1 is that of scoring two sentences. The figures are constants and not timings, so that the
same input always gets the same method, and so the same result.
"""

import math
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._search.arrays import Ids
from fastsim._search.matching import ColumnPair, Matcher
from fastsim._search.nearby import FIRST_BYTES, FIRST_NEIGHBOURS, FIRST_WITHOUT_RADIUS
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun

Method: TypeAlias = Literal["auto", "exact", "index"]
METHODS = ("auto", "exact", "index")

SENTENCE_BYTES = 100
PASSAGES_FROM = 15  # sentences
DOT_COST = 1 / 4000
# Of the inverted file: to train it on and add a vector, and to look up a short list of neighbours.
ADD_COST, LOOKUP_COST = 2, 4.5
# The share of all pairs that exact `top_k` scores under a ceiling.
RANKED_SHARE = 0.03
# A method that misses nothing is taken up to this many times the cost of one that may, and always
# up to a fixed cost, which is higher for a model that has no cheap exact method.
WORTH_OF_EXACT, WORTH_OF_SCAN = 2, 1.1
ALWAYS_EXACT, ALWAYS_EXACT_WITHOUT_CEILING = 500_000, 4_000_000
# An Index is there to answer each query quickly.
ALWAYS_EXACT_A_QUERY = 2000
LEAST_INVERTED = 20_000
SAMPLE = 1024


class SearchPlan(NamedTuple):
    is_exact: bool
    #: Whether the index method finds neighbours with FAISS, and not by a scan.
    is_inverted: bool

    @property
    def method(self) -> str:
        return "exact" if self.is_exact else "index"


def plan_matching(matcher: Matcher, method: Method) -> SearchPlan:
    """Also puts the column that rules out the most pairs first in the matcher."""
    queries, rows = len(matcher.left), len(matcher.right)
    pairs = queries * rows / (2 if matcher.left is matcher.right else 1)
    if not pairs:
        return SearchPlan(method != "index", False)
    samples = _sample(queries, 0), _sample(rows, 1)
    estimates = [_cost_of_a_pair(matcher, column, *samples) for column in matcher.columns]
    order = sorted(range(len(estimates)), key=estimates.__getitem__)
    matcher.columns = [matcher.columns[at] for at in order]
    scoring = pairs * min(estimates)

    size = sum(float(column.right.sizes[samples[1]].mean()) for column in matcher.columns)
    count = min(FIRST_NEIGHBOURS, FIRST_BYTES // size + 1)
    count = count if matcher.has_radius else FIRST_WITHOUT_RADIUS
    nearby = min(scoring, queries * count * float(_scoring_cost(size, size)))
    finding, is_inverted = _finding(pairs, queries * LOOKUP_COST, rows, nearby)
    always = ALWAYS_EXACT if matcher.has_radius else ALWAYS_EXACT_WITHOUT_CEILING
    exact = scoring + pairs * DOT_COST * matcher.has_radius
    return _chosen(method, exact <= max(always, WORTH_OF_EXACT * (finding + nearby)), is_inverted)


def plan_ranking(
    run: SearchRun,
    queries: DistinctRows,
    corpus: DistinctRows,
    count: int,
    method: Method,
    *,
    is_index: bool,
) -> SearchPlan:
    """`count` is how many neighbours of a query the index method would score."""
    pairs = len(queries) * len(corpus)
    if not pairs or len(corpus) <= count:
        return SearchPlan(True, False)
    sizes = (float(rows.columns[0].sizes.mean()) for rows in (queries, corpus))
    cost = float(_scoring_cost(*sizes))
    nearby = len(queries) * count * cost
    lookups = len(queries) * LOOKUP_COST * count / FIRST_NEIGHBOURS
    finding, is_inverted = _finding(pairs, lookups, len(corpus), nearby)
    always = len(queries) * ALWAYS_EXACT_A_QUERY if is_index else ALWAYS_EXACT_WITHOUT_CEILING
    is_cheap = pairs * cost <= always
    if run.has_ceiling:
        exact = pairs * (DOT_COST + RANKED_SHARE * cost)
        is_cheap |= exact <= max(ALWAYS_EXACT * (not is_index), WORTH_OF_EXACT * (finding + nearby))
    return _chosen(method, is_cheap, is_inverted)


def _chosen(method: Method, is_exact_cheap: bool, is_inverted: bool) -> SearchPlan:
    return SearchPlan(is_exact_cheap if method == "auto" else method == "exact", is_inverted)


def _finding(pairs: float, lookups: float, rows: int, scoring: float) -> tuple[float, bool]:
    """The cost of finding neighbours, and whether it is that of the inverted file."""
    scan, inverted = pairs * DOT_COST, rows * ADD_COST + lookups
    is_inverted = rows >= LEAST_INVERTED and scan + scoring > WORTH_OF_SCAN * (inverted + scoring)
    return inverted if is_inverted else scan, is_inverted


def _sample(count: int, seed: int) -> Ids:
    return np.random.RandomState(seed).randint(count, size=min(count, SAMPLE)).astype(np.int64)


def _cost_of_a_pair(matcher: Matcher, column: ColumnPair, i: Ids, j: Ids) -> float:
    """The mean cost of scoring, if only the pairs within this column's radius are scored."""
    if matcher.has_radius:
        least = np.full(len(i), matcher.radius, np.float32)
        left, right = column.right.vectors[j].within(column.left.vectors[i], least, 1)
        pairs, i, j = len(i) * len(j), i[left], j[right]
        if matcher.left is matcher.right:
            i, j = i[i != j], j[i != j]
    else:
        pairs = max(len(i), len(j))
        i, j = np.resize(i, pairs), np.resize(j, pairs)
    return math.fsum(_scoring_cost(*column.sizes(i, j))) / pairs


def _scoring_cost(left_bytes: Ids | float, right_bytes: Ids | float) -> NDArray[np.float64]:
    """Reading grows with the two lengths, and aligning with their product. Documents are aligned
    by passages, which grows only with the longer."""
    a, b = left_bytes / SENTENCE_BYTES, right_bytes / SENTENCE_BYTES
    return np.maximum(
        1.0, 0.4 * (a + b) + 0.2 * np.minimum(a * b, PASSAGES_FROM * np.maximum(a, b))
    )
