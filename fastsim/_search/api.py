"""The public functions."""

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._search.candidates import Method
from fastsim._search.clusters import find_clusters
from fastsim._search.index import Index
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._search.search import Search, checked_count


def top_k(
    queries: Texts,
    corpus: Texts | Index,
    *,
    k: int = 10,
    score_cutoff: float | None = None,
    method: Method = "auto",
    model: ModelLike | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The positions in `corpus` of each query's `k` best matches, and their scores.

    Both arrays have a row for each query, best first. Ties go to the lower position, and rows are
    padded with -1 and NaN. Matches under `score_cutoff` are left out. A missing or blank text
    matches nothing.

    `method="exact"` misses nothing. `"index"` scores only the pairs whose vectors are nearest, so
    it may miss a match, but every score is the model's own. `"auto"` is exact where that costs
    little more. `model` defaults to that of the `Index`, or else to "default".
    """
    return Search(model, method, workers, on_error, corpus).top_k(queries, corpus, k, score_cutoff)


def near_duplicates(
    texts: Texts | Index,
    *,
    threshold: float | None = None,
    against: Texts | Index | None = None,
    whole_texts: bool = False,
    method: Method = "auto",
    model: ModelLike | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
    """The pairs of rows that match, as arrays `(i, j, scores)` sorted by i, then j.

    Both index `texts`, with i < j; or, given a second collection, j indexes `against`. A list
    too big for memory raises `MemoryError`: `duplicate_groups` has no such limit.

    Two rows match if they are the `same`, or, given a `threshold`, if they score that much. Either
    way, `scores` are those of `score`. `texts` may be a table, such as a data frame: then every
    column must match, and the score is the lowest. Rows that hold a prompt, a footer or other text
    that many rows share must also match without it, unless `whole_texts` is true. The other options
    are those of `top_k`.
    """
    searched = texts if against is None else against
    search = Search(model, method, workers, on_error, searched, whole_texts=whole_texts)
    return search.pairs(texts, against, threshold)


def duplicate_groups(
    texts: Texts | Index,
    *,
    threshold: float | None = None,
    whole_texts: bool = False,
    method: Method = "auto",
    model: ModelLike | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> NDArray[np.int64]:
    """For each row, the earliest kept row that it matches, or its own position if it is kept.

    A row joins a group only if it matches the kept row itself, never through a chain. A row with
    no text is kept. What a match is, and the options, are as for `near_duplicates`.
    """
    search = Search(model, method, workers, on_error, texts, whole_texts=whole_texts)
    kept = search.duplicates(texts, None, threshold).rows
    return np.where(kept < 0, np.arange(len(kept)), kept)


def cluster(
    texts: Texts,
    count: int,
    *,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Sort texts into `count` clusters, by k-means on the vectors of `embed`.

    Returns the label of each row, and the most typical row of each cluster. Cluster 0 is the
    largest, and a missing or blank text gets -1. Clusters go by topic: the vectors are blind to
    negation and word order, so a cluster is no group of duplicates.
    """
    count = checked_count(count, "count")
    run = SearchRun(resolve_model(model), resolve_workers(workers))
    rows = DistinctRows.read(run, [as_batch(texts)], on_error).scorable()
    return find_clusters(rows, count, run.workers)
