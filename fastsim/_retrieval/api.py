"""The public function."""

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError, is_lenient
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._retrieval.retriever import Retriever, retriever_of
from fastsim._search.arrays import Ids, Scores
from fastsim._search.index import Index
from fastsim._search.search import checked_count


@overload
def retrieve(
    queries: Texts,
    corpus: Texts | Index,
    k: int = ...,
    *,
    passages: Literal[False] = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> tuple[Ids, Scores]: ...
@overload
def retrieve(
    queries: Texts,
    corpus: Texts | Index,
    k: int = ...,
    *,
    passages: Literal[True],
    workers: int | None = ...,
    on_error: OnError = ...,
) -> tuple[Ids, Scores, NDArray[np.object_]]: ...
def retrieve(
    queries: Texts,
    corpus: Texts | Index,
    k: int = 10,
    *,
    passages: bool = False,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> tuple[NDArray[Any], ...]:
    """The positions in `corpus` of the `k` texts most relevant to each query, and their relevance.

    Both arrays have a row for each query, best first, padded with -1 and NaN. Relevance is from 0
    to 1, and a long text has that of its best passage. With `passages=True`, a third array holds
    the sentences that matched. An `Index` prepares its words on first use, and keeps them.
    """
    k, workers, lenient = checked_count(k, "k"), resolve_workers(workers), is_lenient(on_error)
    asked = as_batch(queries, "queries")
    if isinstance(corpus, Index):
        retriever = retriever_of(corpus._state.rows, workers)
    else:
        texts = as_batch(corpus, "corpus")
        retriever = Retriever(texts, np.arange(len(texts)), workers, lenient)
    rows, relevance, shown = retriever.find(asked, k, workers, lenient, passages=passages)
    return (rows, relevance) if shown is None else (rows, relevance, shown)
