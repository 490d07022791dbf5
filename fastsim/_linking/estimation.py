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

#: Where estimation starts. `python -m recipes.linking` fits these on made-up tables.
START = {
    "bias": -4.18,
    "cosine": 2.34,
    "crowd": -2.42,
    "found": 1.15,
    "shared": 3.21,
    "conflict": -2.12,
    "figures_conflict": -0.28,
    "rare_code": 2.73,
    "rare_conflict": -1.06,
    "fields_agree": 2.86,
    "fields_differ": -2.96,
    "numbers_close": 3.44,
}
#: What a pair's rivals say: see `_context`.
CONTEXT_WIDTH = 7

_ROUNDS = 3
_MOST_FITTED_PAIRS = 150_000
_CERTAIN = 12.0
# The chances are not independent evidence, so the pull to the start grows with their sum.
_ROW_PULL, _FIELD_PULL, _PRIOR_MATCHES = 0.005, 0.002, 100
_LABEL_WEIGHT, _LABEL_PULL = 3.0, 1.0


class Weights(NamedTuple):
    """`own` weigh a pair's evidence. `correction` comes from labels, and is all 0 without any; it
    weighs the evidence and then the context."""

    own: Floats
    correction: Floats


def estimate_weights(compared: Comparison, one_to_one: bool) -> Weights:
    count, width = compared.evidence.shape
    start, pull = np.zeros(width), np.full(width, _FIELD_PULL)
    start[: len(OF_ROWS)], pull[: len(OF_ROWS)] = [START[name] for name in OF_ROWS], _ROW_PULL
    fitted = np.random.default_rng(0).permutation(count)[:_MOST_FITTED_PAIRS]
    fitted = np.union1d(fitted, compared.labelled)
    counts = np.where(np.isin(fitted, compared.labelled), _LABEL_WEIGHT, 1.0)
    competition, own = compared.competition(one_to_one), start
    for _ in range(_ROUNDS):
        chances = competition.settle(_with_labels(compared, compared.weighed(own)), 3)
        chances[compared.labelled] = compared.matches
        strength = chances[fitted].sum() + _PRIOR_MATCHES
        rows = compared.evidence[fitted]
        own = fit_logistic(rows, chances[fitted], counts, start, pull * strength)
    correction = np.zeros(width + CONTEXT_WIDTH)
    if len(at := compared.labelled):
        log_odds, context = _context(compared, own, compared.competition(one_to_one))
        rows = np.column_stack([log_odds[at], compared.evidence[at], context[at]])
        pull = np.append(
            1e9, np.full(len(correction), _LABEL_PULL)
        )  # the log odds stay as they are
        ones = np.ones(len(at))
        correction = fit_logistic(
            rows, compared.matches * ones, ones, np.append(1, correction), pull
        )[1:]
    return Weights(own, correction)


def estimate_chances(compared: Comparison, weights: Weights, one_to_one: bool) -> Floats:
    log_odds, context = _context(compared, weights.own, compared.competition(one_to_one))
    log_odds += compared.weighed(weights.correction[:-CONTEXT_WIDTH])
    chances = expit(log_odds + context @ weights.correction[-CONTEXT_WIDTH:])
    chances[compared.labelled] = compared.matches
    return np.asarray(chances, np.float32)


def _with_labels(compared: Comparison, log_odds: Floats) -> Floats:
    known = log_odds.copy()
    known[compared.labelled] = np.where(compared.matches, _CERTAIN, -_CERTAIN)
    return known


def _context(compared: Comparison, own: Floats, competition: Competition) -> tuple[Floats, Floats]:
    """Each pair's log odds among its rivals, and the parts of that. Neither uses its own label."""
    log_odds = compared.weighed(own)
    competition.settle(_with_labels(compared, log_odds), 6)
    messages = competition.messages()
    leads = [np.tanh(5 * lead) for lead in competition.leads(compared.pairs.cosines)]
    ranks = [np.tanh(lead / 2) for lead in competition.leads(np.maximum(log_odds + _CERTAIN, 0))]
    parts = [log_odds / 5, *(message / 5 for message in messages), *leads, *ranks]
    return log_odds + sum(messages), np.column_stack(parts)
