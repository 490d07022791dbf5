"""Learns from labels which words tell two rows apart, such as "refill", and which are padding."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from scipy.special import expit

from fastsim._linking.arrays import Floats, Ids, positions_in
from fastsim._linking.comparison import Comparison
from fastsim._linking.evidence import word_credits
from fastsim._native import _core

_PULL = 2.0
_PAIRS_AT_ONCE = 20_000


class TellingWords(NamedTuple):
    """What a word adds to a pair's log odds if only one of the rows has it. `hashes` are sorted."""

    hashes: NDArray[np.uint64]
    weights: Floats

    @classmethod
    def none(cls) -> "TellingWords":
        return cls(np.zeros(0, np.uint64), np.zeros(0))

    @classmethod
    def fit(cls, compared: Comparison, log_odds: Floats) -> "TellingWords":
        """`log_odds` are what all other evidence says of the labelled pairs."""
        missed = _missed_words(compared, compared.labelled)
        words = np.flatnonzero(missed.getnnz(axis=0) > 1)
        if not len(words):
            return cls.none()
        hashes = _core.text_hashes(compared.records.vocabulary.take(words))
        missed, matches = missed[:, words[np.argsort(hashes)]], compared.matches

        def loss(weights: Floats) -> tuple[float, Floats]:
            odds = log_odds + missed @ weights
            misfit = (np.logaddexp(0, odds) - matches * odds).sum() + _PULL * weights @ weights / 2
            return misfit, missed.T @ (expit(odds) - matches) + _PULL * weights

        best = optimize.minimize(loss, np.zeros(len(words)), jac=True, method="L-BFGS-B")
        return cls(np.sort(hashes), best.x)

    def weighed(self, compared: Comparison, pairs: Ids) -> Floats:
        if not len(self.hashes):
            return np.zeros(len(pairs))
        known = positions_in(self.hashes, _core.text_hashes(compared.records.vocabulary))
        weights = np.append(self.weights, 0)[known]
        parts = np.array_split(pairs, 1 + len(pairs) // _PAIRS_AT_ONCE)
        return np.concatenate([_missed_words(compared, part) @ weights for part in parts])


def _missed_words(compared: Comparison, pairs: Ids) -> sparse.csr_matrix:
    """By pair and word. A word of a long cell counts for less."""
    records, (i, j, *_) = compared.records, compared.pairs
    credits, at, sizes = word_credits(records, i[pairs], j[pairs], compared.workers)
    values = (1 - credits) * records.weights[at] / records.rarities[at]
    places = np.repeat(np.arange(len(sizes)) // 2, sizes), records.words[at]
    missed = sparse.csr_matrix((values, places), (len(pairs), len(records.vocabulary)))
    missed.eliminate_zeros()
    return missed
