"""Scoring without holding a model."""

import itertools
import numbers
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._engine.pipeline import OnError, is_lenient
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_aligned_batches, as_batch, split_pairs
from fastsim._errors import TextError
from fastsim._native._core import TextBatch
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._scoring.model import Model

_Batches: TypeAlias = Iterator[tuple[TextBatch, TextBatch]]


@overload
def score(  # type: ignore[overload-overlap]
    left: str | None,
    right: str | None,
    *,
    model: ModelLike = ...,
    score_cutoff: float | None = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> float: ...
@overload
def score(
    left: Texts,
    right: Texts,
    *,
    model: ModelLike = ...,
    score_cutoff: float | None = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> NDArray[np.float32]: ...
def score(
    left: Texts,
    right: Texts,
    *,
    model: ModelLike = "default",
    score_cutoff: float | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> float | NDArray[np.float32]:
    """How close two texts are in meaning, from 0 (unrelated) to 5 (the same).

    Two texts give a float. Two equally long collections give a float32 array, by position, and
    one side may be a single text. A missing or blank text scores NaN. A text over the limits
    raises `TextError`, or scores NaN with `on_error="nan"`.

    A row of a collection may be a list of texts, such as several references: it gets the best of
    their scores. A score under `score_cutoff` is given as 0.0, which saves most of its work; the
    others don't change.
    """
    return resolve_model(model).score(
        left, right, score_cutoff=score_cutoff, workers=workers, on_error=on_error
    )


@overload
def same(  # type: ignore[overload-overlap]
    left: str | None,
    right: str | None,
    *,
    model: ModelLike = ...,
    score_cutoff: float | None = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> float: ...
@overload
def same(
    left: Texts,
    right: Texts,
    *,
    model: ModelLike = ...,
    score_cutoff: float | None = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> NDArray[np.float32]: ...
def same(
    left: Texts,
    right: Texts,
    *,
    model: ModelLike = "default",
    score_cutoff: float | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> float | NDArray[np.float32]:
    """The chance, from 0 to 1, that either text can stand in for the other.

    De-duplication merges a pair from 0.5. Texts that differ in a name, a value, a code, a negation
    or a mark that carries meaning stay far below that, however long they are. So does text that the
    model can't read, unless it is equal after normalising. Inputs and keywords are as for `score`,
    with `score_cutoff` from 0 to 1.
    """
    return resolve_model(model).same(
        left, right, score_cutoff=score_cutoff, workers=workers, on_error=on_error
    )


def cdist(
    queries: Texts,
    choices: Texts,
    *,
    model: ModelLike = "default",
    score_cutoff: float | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> NDArray[np.float32]:
    """The matrix of every query against every choice. Each text is analysed once.

    With `score_cutoff`, a model that has a ceiling rules out most pairs by a matrix product.
    A result too big for memory raises `MemoryError` before any work starts.
    """
    return resolve_model(model).cdist(
        queries, choices, score_cutoff=score_cutoff, workers=workers, on_error=on_error
    )


def score_indexed(
    texts: Texts,
    i: ArrayLike,
    j: ArrayLike,
    *,
    model: ModelLike = "default",
    score_cutoff: float | None = None,
    workers: int | None = None,
    on_error: OnError = "raise",
) -> NDArray[np.float32]:
    """Score `texts[i[k]]` against `texts[j[k]]` for each k. Each text is analysed once."""
    return resolve_model(model).score_indexed(
        texts, i, j, score_cutoff=score_cutoff, workers=workers, on_error=on_error
    )


def embed(
    texts: Texts,
    *,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
) -> NDArray[np.float32]:
    """A float32 row of length 1 for each text, or one vector for a single text.

    Their cosines find candidates: they barely see negation, numbers or word order, so let `score`
    decide. A missing or blank text gets zeros, as does one over the limits with `on_error="nan"`.
    """
    return resolve_model(model).embed(texts, workers=workers, on_error=on_error)


def iter_scores(
    pairs: Iterable[Any],
    *,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
    batch_size: int = 4096,
) -> Iterator[float]:
    """Yield a score for each (left, right) of `pairs`, which may be endless, or be a table.

    It reads at most `batch_size` pairs ahead. Batches start at one pair and double, so the first
    score comes at once. Before a bad pair raises, every score ahead of it is yielded. Only the
    types in a table are checked up front.
    """
    if not isinstance(batch_size, numbers.Integral) or batch_size < 1:
        raise ValueError(f"batch_size must be a whole number from 1, got {batch_size!r}")
    is_lenient(on_error)
    if len(getattr(pairs, "shape", ())) == 2:
        batches = _table_batches(*as_aligned_batches(*split_pairs(pairs)), batch_size)
    else:
        batches = _stream_batches(iter(pairs), batch_size)
    return _scores(batches, resolve_model(model), resolve_workers(workers), on_error)


def _scores(batches: _Batches, model: Model, workers: int, on_error: OnError) -> Iterator[float]:
    def score(left: TextBatch, right: TextBatch) -> list[float]:
        return model.score(left, right, workers=workers, on_error=on_error).tolist()

    start = 0
    for left, right in batches:
        try:
            scores = score(left, right)
        except TextError as error:
            ahead = np.arange(error.position)
            yield from score(left.take(ahead), right.take(ahead))
            raise TextError(error.reason, start + error.position, error.side) from None
        yield from scores
        start += len(left)


def _table_batches(left: TextBatch, right: TextBatch, size: int) -> _Batches:
    for start in range(0, len(left), size):
        rows = np.arange(start, min(start + size, len(left)))
        yield left.take(rows), right.take(rows)


def _stream_batches(pairs: Iterator[Any], largest: int) -> _Batches:
    """Whatever fails, the stream or a pair in it, the pairs ahead come first."""

    def sides(batch: list[Any], start: int) -> tuple[TextBatch, TextBatch]:
        left, right = split_pairs(batch, start)
        return as_batch(left, "left", start), as_batch(right, "right", start)

    start, size = 0, 1
    while True:
        batch: list[Any] = []
        failure = None
        try:
            batch.extend(itertools.islice(pairs, size))
        except Exception as error:
            failure = error
        try:
            parts: Iterable[tuple[TextBatch, TextBatch]] = [sides(batch, start)]
        except (TypeError, ValueError):
            parts = (sides([pair], at) for at, pair in enumerate(batch, start))
        yield from parts
        if failure:
            raise failure
        if len(batch) < size:
            return
        start, size = start + size, min(2 * size, largest)
