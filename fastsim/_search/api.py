"""The public functions."""

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError
from fastsim._engine.texts import Texts
from fastsim._scoring.catalog import ModelLike
from fastsim._search.index import Index
from fastsim._search.search import Method, Search


def top_k(
    queries: Texts,
    corpus: Texts | Index,
    *,
    k: int = 10,
    method: Method = "auto",
    model: ModelLike | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The positions in `corpus` of each query's `k` best matches, and their scores.

    Both arrays have a row for each query, best first. Ties go to the lower position, and rows are
    padded with -1 and NaN. A missing or blank text matches nothing.

    `method="exact"` scores every pair. `"index"` scores only those whose sentence vectors are
    near, so it may miss a match, but every score is the model's own. `"auto"` is exact for small
    inputs. `model` defaults to that of the `Index`, or else to "default".
    """
    return Search(model, method, workers, on_error, corpus).top_k(queries, corpus, k)


def near_duplicates(
    texts: Texts | Index,
    *,
    threshold: float = 4.0,
    against: Texts | Index | None = None,
    method: Method = "auto",
    model: ModelLike | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
    """The pairs that score `threshold` or more, as arrays `(i, j, scores)` sorted by i, then j.

    Both index `texts`, with i < j; or, given a second collection, j indexes `against`. A list
    too big for memory raises `MemoryError`: `duplicate_groups` has no such limit. The other
    options are those of `top_k`.
    """
    searched = texts if against is None else against
    return Search(model, method, workers, on_error, searched).pairs(texts, against, threshold)


def duplicate_groups(
    texts: Texts | Index,
    *,
    threshold: float = 4.0,
    method: Method = "auto",
    model: ModelLike | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> NDArray[np.int64]:
    """For each row, the earliest kept row that it matches, or its own position if it is kept.

    A row joins a group only if it scores `threshold` or more with the kept row itself, never
    through a chain. A missing or blank text is kept. The other options are those of `top_k`.
    """
    return Search(model, method, workers, on_error, texts).groups(texts, threshold)
