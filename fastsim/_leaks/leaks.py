"""Finds test items in training text: copied, renumbered or reworded."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError, is_lenient
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.terms import term_reader
from fastsim._engine.texts import Texts, as_batch
from fastsim._errors import TextError
from fastsim._leaks.judge import KINDS, REWORDED, kinds_of, log_odds
from fastsim._leaks.streaming import Found, Ids, Repeats, find_all, first_of_each
from fastsim._native import _core

#: What `LeakFinder` gives for each pair. The chance is 1 for a term-for-term copy.
VERDICT = np.dtype([("kind", "u1"), ("chance", "f4")])


def find_leaks(
    test: Texts, train: Texts, *, workers: int | None = None, on_error: OnError = "raise"
) -> tuple[Ids, Ids, NDArray[np.str_]]:
    """Arrays `(i, j, kind)` of where `test[i]` is in `train[j]`, ordered by i, then j.

    `kind` is "copied", "renumbered" or "reworded". The item may be the whole text or lie inside
    it. `train` may be an iterator far larger than memory, and the result for one of its texts
    depends only on that text and on `test`. Blank texts match nothing; so do those that can't be
    read, with `on_error="nan"`.
    """
    return leak_search(test, workers, on_error)(train)


def leak_search(
    test: Texts, workers: int | None, on_error: OnError
) -> Callable[[Texts], tuple[Ids, Ids, NDArray[np.str_]]]:
    """`find_leaks` with one test set, which is indexed once."""
    items = as_batch(test, "test")
    repeats = Repeats(np.unique(_core.first_equal(items), return_inverse=True)[1])
    try:
        finder = LeakFinder(items.take(repeats.first_rows), workers, on_error)
    except TextError as error:
        position = int(repeats.first_rows[error.position])
        raise TextError(error.reason, position, error.side) from None

    def search(train: Texts) -> tuple[Ids, Ids, NDArray[np.str_]]:
        ids, j, verdicts = find_all(finder.find, train, "train")
        i, origins = repeats.spread(ids)
        order = np.argsort(i, kind="stable")
        origins = origins[order]
        return i[order], j[origins], np.array(KINDS)[verdicts["kind"][origins]]

    return search


class Candidates(NamedTuple):
    """`measures` has a row for each pair whose form is `REWORDED`, which is yet to be judged."""

    pairs: NDArray[np.void]
    measures: NDArray[np.float32]


class LeakFinder:
    """An index of distinct test items, past which texts stream. Threads may share it."""

    def __init__(
        self, items: _core.TextBatch, workers: int | None = None, on_error: OnError = "raise"
    ) -> None:
        self._workers, self._lenient = resolve_workers(workers), is_lenient(on_error)
        self._index = _core.LeakIndex(term_reader(), items, self._workers, self._lenient)
        self._size = len(items)

    def candidates(self, texts: _core.TextBatch, most: int) -> Candidates | None:
        found = self._index.find(texts, most, self._workers, self._lenient)
        return found and Candidates(*found)

    def find(self, texts: _core.TextBatch, most: int) -> Found | None:
        """With a `VERDICT` for each pair; ordered by text, then by item."""
        if (found := self.candidates(texts, most)) is None:
            return None
        pairs, measures = found
        verdicts = np.empty(len(pairs), VERDICT)
        verdicts["kind"], verdicts["chance"] = pairs["form"], 1
        judged = np.flatnonzero(pairs["form"] == REWORDED)
        odds = log_odds(measures, self._size, self._workers)
        is_kept = np.ones(len(pairs), bool)
        is_kept[judged] = odds >= 0
        verdicts["chance"][judged] = 0.5 + 0.5 * np.tanh(odds / 2)
        verdicts["kind"][judged] = kinds_of(measures)
        i, j = (pairs[side][is_kept].astype(np.int64) for side in ("item", "text"))
        best = first_of_each(-verdicts["chance"][is_kept], j, i)
        return i[best], j[best], verdicts[is_kept][best]
