"""From each pair's own odds to its chance, given the other candidates of its two records.

A record with k partners has the weight `further ** (k - 1)`, so 0 means one to one, and 1 that
pairs are independent. The chances come from belief propagation, as in Williams and Lau,
"Approximate evaluation of marginal association probabilities with belief propagation" (2014).
"""

import numpy as np
from scipy.special import expit

from fastsim._linking.arrays import Floats, Ids

# A further partner loses this share of the log odds by which it trails the record's best. The
# share falls to 0 in a table where further partners are usual.
_MARGIN = 0.2
# Estimates start high: among many true partners, a low start would leave none likely.
_FIRST_FURTHER = 0.6
# Ten imagined records steady a small table. How many further partners they have on average
# depends on whether there is one table or two.
_PRIOR_RECORDS, _USUAL_OTHERS = 10, {1: 0.7, 2: 0.25}
_LEAST_OTHERS, _LEAST_ROOM = 0.01, 0.1


class _Side:
    """The records of one table, and what each of them tells its candidate pairs."""

    def __init__(self, records: Ids, count: int, usual_others: float) -> None:
        self.records, self.count, self.usual_others = records, count, usual_others
        self.further = _FIRST_FURTHER
        self.margin = 0.0
        self.room = (
            1.0  # the mean message to a pair at random, which its own odds already allow for
        )
        self.messages: Floats = np.zeros(len(records))

    def hear(self, log_odds: Floats) -> None:
        """`log_odds` leave out this side's own messages."""
        further = self.further * np.exp(self.margin * (log_odds - self._best(log_odds, -np.inf)))
        terms = np.log1p(further / self.room * np.exp(log_odds))
        totals = np.bincount(self.records, terms, self.count)
        rivals = np.expm1(np.clip(totals[self.records] - terms, 0, 60)) / self.further
        self.messages = np.log((1 + further * rivals) / (1 + rivals)) - np.log(self.room)

    def leads(self, scores: Floats) -> Floats:
        best = self._best(scores, 0)
        is_best = scores == best
        is_alone = np.bincount(self.records, is_best)[self.records] == 1
        runner_up = self._best(np.where(is_best, 0, scores), 0)
        return np.asarray(scores - np.where(is_best & is_alone, runner_up, best))

    def _best(self, scores: Floats, least: float) -> Floats:
        best = np.full(self.count, least, scores.dtype)
        np.maximum.at(best, self.records, scores)
        return best[self.records]

    def adapt(self, chances: Floats) -> None:
        """Estimates from the chances how often a record has a partner, and a further one."""
        partners = np.bincount(self.records, chances, self.count)
        sure = chances * (chances > 0.5)
        pairs = (np.bincount(self.records, sure) ** 2).sum() - (sure**2).sum()
        others = min(
            (pairs + _PRIOR_RECORDS * self.usual_others) / (sure.sum() + _PRIOR_RECORDS), 1
        )
        taken = np.minimum(partners, 1).sum() / (self.count + _PRIOR_RECORDS)
        self.room = max(1 - taken * (1 - others), _LEAST_ROOM)
        self.further = max(others, _LEAST_OTHERS) * self.room
        self.margin = _MARGIN * max(1 - 2 * others, 0)


class Competition:
    """`i` and `j` count from 0 on each side. One table has one side, which holds both ends."""

    def __init__(self, i: Ids, j: Ids, counts: tuple[int, ...]) -> None:
        ends = [np.concatenate([i, j])] if len(counts) == 1 else [i, j]
        self._sides = [
            _Side(*side, _USUAL_OTHERS[len(counts)]) for side in zip(ends, counts, strict=True)
        ]

    def messages(self) -> list[Floats]:
        """In log odds, from each pair's first record and from its second."""
        return np.split(np.concatenate([side.messages for side in self._sides]), 2)

    def settle(self, log_odds: Floats, rounds: int) -> Floats:
        """The chances. A later call goes on from where this one ends."""
        log_odds = np.clip(log_odds, -30, 16)
        for _ in range(rounds):
            for _ in range(2):
                self._pass_messages(log_odds)
            chances = expit(log_odds + sum(self.messages()))
            for side in self._sides:
                side.adapt(np.resize(chances, len(side.records)))
        return np.asarray(chances)

    def _pass_messages(self, log_odds: Floats) -> None:
        if len(self._sides) == 1:
            first, second = self.messages()
            self._sides[0].hear(np.concatenate([log_odds + second, log_odds + first]))
            return
        for side, other in (self._sides, self._sides[::-1]):
            side.hear(log_odds + other.messages)

    def leads(self, scores: Floats) -> list[Floats]:
        """By how much each pair beats the best other candidate of its first record, and of its
        second. A record with no other candidate has a rival of 0."""
        leads = [side.leads(np.resize(scores, len(side.records))) for side in self._sides]
        return np.split(np.concatenate(leads), 2)
