"""Learns from the tables themselves what each kind of evidence is worth, and then from labels.

As in Fellegi and Sunter's model, it alternates between the chances and the weights. The weights
are a logistic regression's, since fields such as a town and its postcode are not independent.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fastsim._linking.arrays import Floats
from fastsim._linking.comparison import Comparison
from fastsim._linking.competition import Competition
from fastsim._linking.evidence import OF_ROWS
from fastsim._linking.logistic import fit_logistic
from fastsim._linking.telling_words import TellingWords

#: Where estimation starts. `python -m recipes.linking` fits these on made-up tables.
START = {
    "bias": -4.1,
    "cosine": 3.31,
    "crowd": -3.29,
    "found": 1.06,
    "shared": 3.06,
    "conflict": -2.66,
    "figures_conflict": -0.77,
    "rare_code": 2.84,
    "rare_conflict": -0.95,
    "fields_agree": 2.66,
    "fields_differ": -0.3,
    "names_differ": -3.29,
    "dates_differ": -3.95,
    "numbers_close": 4.0,
}
#: What a pair's rivals say: see `_context`.
CONTEXT_WIDTH = 7

_ROUNDS, _SETTLING = 3, 6
_MOST_FITTED_PAIRS = 150_000
_CERTAIN = 12.0
# The chances are not independent evidence, so the pull to the start grows with their sum.
_ROW_PULL, _FIELD_PULL, _PRIOR_MATCHES = 0.005, 0.003, 400
_LABEL_PULL = 2.0


class Weights(NamedTuple):
    """`own` weigh a pair's evidence. `correction` comes from labels, and is all 0 without any; it
    weighs the evidence and then the context. `words` come from labels too."""

    own: Floats
    correction: Floats
    words: TellingWords


def estimate_weights(compared: Comparison) -> Weights:
    count, width = compared.evidence.shape
    start, pull = np.zeros(width), np.full(width, _FIELD_PULL)
    start[: len(OF_ROWS)], pull[: len(OF_ROWS)] = [START[name] for name in OF_ROWS], _ROW_PULL
    fitted = np.random.default_rng(0).permutation(count)[:_MOST_FITTED_PAIRS]
    fitted = np.union1d(fitted, compared.labelled)
    competition = compared.competition()
    own: Floats = start
    for _ in range(_ROUNDS):
        chances = competition.settle(_with_labels(compared, compared.weighed(own)), 3)
        chances[compared.labelled] = compared.matches
        strength = chances[fitted].sum() + _PRIOR_MATCHES
        rows = compared.evidence[fitted]
        own = fit_logistic(rows, chances[fitted], start, pull * strength)
    uncorrected = Weights(own, np.zeros(width + CONTEXT_WIDTH), TellingWords.none())
    return _corrected(compared, uncorrected) if len(compared.labelled) else uncorrected


def _corrected(compared: Comparison, weights: Weights) -> Weights:
    at = compared.labelled
    log_odds, context = _context(compared, weights.own, compared.competition())
    rows = np.column_stack([log_odds[at], compared.evidence[at], context[at]])
    start = np.append(1, weights.correction)
    pull = np.where(start, 1e9, _LABEL_PULL)  # which keeps the log odds as an offset
    fitted = fit_logistic(rows, compared.matches * 1.0, start, pull)
    return Weights(weights.own, fitted[1:], TellingWords.fit(compared, rows @ fitted))


def estimate_chances(compared: Comparison, weights: Weights) -> Floats:
    log_odds, context = _context(compared, weights.own, compared.competition())
    log_odds += compared.weighed(weights.correction[:-CONTEXT_WIDTH])
    log_odds += context @ weights.correction[-CONTEXT_WIDTH:]
    in_reach = np.flatnonzero(log_odds > -_CERTAIN)
    log_odds[in_reach] += weights.words.weighed(compared, in_reach)
    chances = expit(log_odds)
    chances[compared.labelled] = compared.matches
    return np.asarray(chances, np.float32)


def _with_labels(compared: Comparison, log_odds: Floats) -> Floats:
    known = log_odds.copy()
    known[compared.labelled] = np.where(compared.matches, _CERTAIN, -_CERTAIN)
    return known


def _context(compared: Comparison, own: Floats, competition: Competition) -> tuple[Floats, Floats]:
    """Each pair's log odds among its rivals, and the parts of that. Neither uses its own label."""
    log_odds = compared.weighed(own)
    competition.settle(_with_labels(compared, log_odds), _SETTLING)
    messages = competition.messages()
    leads = [np.tanh(5 * lead) for lead in competition.leads(compared.pairs.cosines)]
    ranks = [np.tanh(lead / 2) for lead in competition.leads(np.maximum(log_odds + _CERTAIN, 0))]
    parts = [log_odds / 5, *(message / 5 for message in messages), *leads, *ranks]
    return log_odds + sum(messages), np.column_stack(parts)
