"""A corpus's passages, indexed by their words."""

import weakref
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.runtime import check_fits
from fastsim._engine.terms import term_reader
from fastsim._native._core import RelevanceIndex, TextBatch
from fastsim._search.arrays import Ids, Scores
from fastsim._search.rows import DistinctRows


class Retrieved(NamedTuple):
    """A row for each query. -1, NaN and None pad."""

    rows: Ids
    relevance: Scores
    passages: NDArray[np.object_] | None


class Retriever:
    """It never changes, so threads may share it."""

    def __init__(self, texts: TextBatch, rows: Ids, workers: int, lenient: bool) -> None:
        """`rows` has the row number of each text."""
        self._index = RelevanceIndex(term_reader(), texts, workers, lenient)
        self._rows = np.append(rows, -1)

    def find(
        self, queries: TextBatch, k: int, workers: int, lenient: bool, *, passages: bool
    ) -> Retrieved:
        what = f"{k:,} matches for each of {len(queries):,} queries"
        check_fits(64 * len(queries) * k, what, "ask for fewer")
        found = self._index.find(queries, k, passages, workers, lenient)
        shown = None
        if passages:
            shown, is_found = np.full(found.shape, None), found["text"] >= 0
            places = found[is_found].tolist()
            shown[is_found] = [self._index.passage(*place[:3]).strip() for place in places]
        return Retrieved(self._rows[found["text"]], found["relevance"].astype(np.float32), shown)


_retrievers: weakref.WeakKeyDictionary[DistinctRows, Retriever] = weakref.WeakKeyDictionary()


def retriever_of(corpus: DistinctRows, workers: int) -> Retriever:
    """Kept for as long as the rows are, which an `Index` replaces when it changes."""
    if (retriever := _retrievers.get(corpus)) is None:
        rows = np.flatnonzero(corpus.ids >= 0)
        texts = corpus.columns[0].texts.take(corpus.ids[rows])
        retriever = _retrievers[corpus] = Retriever(texts, rows, workers, lenient=True)
    return retriever
