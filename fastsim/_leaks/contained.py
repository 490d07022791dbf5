"""Finds short texts inside long ones, such as test items inside training documents."""

import numbers
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError, is_lenient
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._leaks.streaming import find_all
from fastsim._native import _core
from fastsim._scoring.catalog import ModelLike
from fastsim._scoring.coverage import FULL_SCORE, coverage_model

#: Positions of parts, positions of texts, and coverage.
Contained: TypeAlias = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]

DEFAULT_THRESHOLD = 0.7
# A text with this many parts to check gets a call of its own, in which it is read only once.
_MANY_PARTS = 3


def find_contained(
    parts: Texts,
    texts: Texts,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
) -> Contained:
    """Arrays `(i, j, coverage)` of where `parts[i]` is said in `texts[j]`, ordered by i, then j.

    A word-for-word copy is always found, with a coverage of 1. A reworded one is found if it keeps
    about half of its wording and its `coverage` reaches `threshold`; use 0.25 to find copies
    with other numbers or names too. `texts` may be an iterator far larger than memory. Blank texts
    match nothing; those over the limits raise `TextError`, or match nothing with `on_error="nan"`.
    """
    finder = PartFinder(parts, threshold, model, workers, on_error)
    return find_all(finder.find, texts, "texts")


class PartFinder:
    """An index of the parts, past which texts stream."""

    def __init__(
        self,
        parts: Texts,
        threshold: float,
        model: ModelLike,
        workers: int | None,
        on_error: OnError,
    ) -> None:
        is_number = isinstance(threshold, numbers.Real)
        if not is_number or not 0 < threshold <= 1:
            raise ValueError(f"threshold is a coverage above 0 and up to 1, got {threshold!r}")
        self._threshold, self._model = np.float32(threshold), coverage_model(model)
        self._workers, self._lenient = resolve_workers(workers), is_lenient(on_error)
        self._parts = as_batch(parts, "parts")
        plan = self._model._pipeline.plan
        self._index = _core.PartIndex(plan, self._parts, self._workers, self._lenient)
        self._own_texts, self._is_framed = self._parts, np.zeros(len(self._parts), np.bool_)
        if len(phrases := _core.common_phrases(self._parts)):
            self._own_texts, _, self._is_framed = _core.own_texts(
                self._parts, phrases, self._workers
            )

    @property
    def engine(self) -> _core.Engine:
        """Refuses the texts that `find` does."""
        return self._model._text_engine

    def find(self, texts: _core.TextBatch, most: int) -> Contained | None:
        """Ordered by text, then by part. None if there are more than `most` pairs to check."""
        found = self._index.find(texts, most, self._workers, self._lenient)
        if found is None:
            return None
        i, j = found["part"].astype(np.int64), found["text"].astype(np.int64)
        values, is_reworded = np.ones(len(found), np.float32), found["is_copy"] == 0
        values[is_reworded] = self._coverage(self._parts, i[is_reworded], texts, j[is_reworded])
        # A prompt that many parts share must not make up for the rest of a part.
        again = is_reworded & self._is_framed[i] & (values >= self._threshold)
        own = self._coverage(self._own_texts, i[again], texts, j[again])
        values[again] = np.fmin(values[again], own)
        is_kept = values >= self._threshold
        return i[is_kept], j[is_kept], values[is_kept]

    def _coverage(
        self,
        all_parts: _core.TextBatch,
        i: NDArray[np.int64],
        texts: _core.TextBatch,
        j: NDArray[np.int64],
    ) -> NDArray[np.float32]:
        scores, workers = np.empty(len(i), np.float32), self._workers
        _, starts, counts = np.unique(j, return_index=True, return_counts=True)
        is_many = counts >= _MANY_PARTS
        for start, end in zip(starts[is_many], (starts + counts)[is_many], strict=True):
            parts, text = all_parts.take(i[start:end]), texts.take(j[start : start + 1])
            scores[start:end] = self._model.cdist(parts, text, workers=workers)[:, 0]
        rest = ~np.repeat(is_many, counts)
        parts = all_parts.take(i[rest])
        scores[rest] = self._model.score(parts, texts.take(j[rest]), workers=workers)
        return scores / np.float32(FULL_SCORE)
