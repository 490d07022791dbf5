"""Scoring without holding a model."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._catalog import ModelLike, resolve_model
from fastsim._errors import TextError
from fastsim._model import Model
from fastsim._pipeline import OnError, is_lenient
from fastsim._runtime import resolve_workers
from fastsim._texts import Texts, as_batch, split_pairs


@overload
def score(  # type: ignore[overload-overlap]
    left: str,
    right: str,
    *,
    model: ModelLike = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> float: ...
@overload
def score(
    left: Texts,
    right: Texts,
    *,
    model: ModelLike = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> NDArray[np.float32]: ...
def score(
    left: Texts,
    right: Texts,
    *,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
) -> float | NDArray[np.float32]:
    """How close two texts are in meaning, from 0 (unrelated) to 5 (the same).

    Two texts give a float. Two equally long collections give a float32 array, by position, and
    one side may be a single text. A missing or blank text scores NaN. A text over the limits
    raises `TextError`, or scores NaN with `on_error="nan"`.
    """
    return resolve_model(model).score(left, right, workers=workers, on_error=on_error)


def cdist(
    queries: Texts,
    choices: Texts,
    *,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
) -> NDArray[np.float32]:
    """The matrix of every query against every choice. Each text is analysed once.

    A result too big for memory raises `MemoryError` before any work starts.
    """
    return resolve_model(model).cdist(queries, choices, workers=workers, on_error=on_error)


def score_indexed(
    texts: Texts,
    i: ArrayLike,
    j: ArrayLike,
    *,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
) -> NDArray[np.float32]:
    """Score `texts[i[k]]` against `texts[j[k]]` for each k. Each text is analysed once."""
    return resolve_model(model).score_indexed(texts, i, j, workers=workers, on_error=on_error)


def iter_scores(
    pairs: Iterable[Any],
    *,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
    batch_size: int = 4096,
) -> Iterator[float]:
    """Yield a score for each (left, right) of `pairs`, which may be endless.

    It reads at most `batch_size` pairs ahead. Batches start at one pair and double, so the first
    score comes at once. Before a bad pair raises, every score ahead of it is yielded.
    """
    if batch_size < 1:
        raise ValueError(f"batch_size must be 1 or more, got {batch_size}")
    is_lenient(on_error)
    if len(getattr(pairs, "shape", ())) == 2:
        left, right = split_pairs(pairs)
        pairs = zip(iter(as_batch(left, "left")), iter(as_batch(right, "right")), strict=True)  # type: ignore[call-overload]
    return _scores(
        iter(pairs), resolve_model(model), resolve_workers(workers), on_error, batch_size
    )


def _scores(
    pairs: Iterator[Any], model: Model, workers: int, on_error: OnError, batch_size: int
) -> Iterator[float]:
    def scored(batch: list[Any], start: int) -> list[float]:
        left, right = split_pairs(batch, start)
        sides = as_batch(left, "left", start), as_batch(right, "right", start)
        try:
            return model.score(*sides, workers=workers, on_error=on_error).tolist()
        except TextError as error:
            raise TextError(error.reason, start + error.position, error.side) from None

    start, size = 0, 1
    while True:
        batch: list[Any] = []
        failure = None
        try:
            batch.extend(itertools.islice(pairs, size))
        except Exception as error:
            failure = error
        try:
            scores: Iterable[float] = scored(batch, start)
        except (TypeError, ValueError):
            scores = (scored([pair], at)[0] for at, pair in enumerate(batch, start))
        yield from scores
        if failure:
            raise failure
        if len(batch) < size:
            return
        start, size = start + size, min(2 * size, batch_size)
