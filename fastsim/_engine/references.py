"""A list in place of a text: a row's score is that of its best pair."""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.texts import (
    Texts,
    as_batch,
    as_batch_or_items,
    check_equally_long,
    is_missing,
    is_single,
)
from fastsim._errors import TextError
from fastsim._native._core import TextBatch

Ids = NDArray[np.int64]
Scores = NDArray[np.float32]


class Alternatives(NamedTuple):
    """Row k holds `texts[offsets[k]:offsets[k + 1]]`, and so at least one text, if a missing one.

    `offsets` is None where no row was a list.
    """

    texts: TextBatch
    offsets: Ids | None

    def bounds(self) -> Ids:
        return np.arange(len(self.texts) + 1) if self.offsets is None else self.offsets


def as_alternatives(texts: Texts, name: str) -> Alternatives:
    """As `as_batch`, but a row may also be a list, tuple or array of texts."""
    rows = as_batch_or_items(texts, name)
    if isinstance(rows, TextBatch):
        return Alternatives(rows, None)
    try:
        return Alternatives(as_batch(rows, name), None)
    except TypeError:
        if not any(map(_is_list, rows)):
            raise
    # The usual case needs no loop in Python. The loop below names a wrong item by its row.
    if set(map(type, rows)) <= {list, tuple} and all(rows):
        with suppress(TypeError):
            batch = as_batch(list(chain.from_iterable(rows)), name)
            return Alternatives(batch, np.cumsum([0, *map(len, rows)], dtype=np.int64))
    flat: list[Any] = []
    offsets = [0]
    for position, row in enumerate(rows):
        items = (list(row) or [None]) if _is_list(row) else [row]
        for item in items:
            if not isinstance(item, str) and not is_missing(item):
                raise TypeError(
                    f"{name}: expected a str or a list of str at position {position}, "
                    f"got {type(item).__name__}{'' if item is row else ' in a list'}"
                )
        flat += items
        offsets.append(len(flat))
    return Alternatives(as_batch(flat, name), np.array(offsets, np.int64))


def best_of(
    score_pairs: Callable[[TextBatch, TextBatch], Scores],
    left: Texts,
    right: Texts,
    names: tuple[str, str] = ("left", "right"),
    score_crossed: Callable[[TextBatch, TextBatch], Scores] | None = None,
) -> Scores:
    """The highest score of each row; NaN where none of its pairs has one.

    A single text on one side goes with every row of the other. `score_crossed`, if given, is for
    that case: it reads the single text once.
    """
    first, second = as_alternatives(left, names[0]), as_alternatives(right, names[1])
    has_single = is_single(left) or is_single(right)
    if first.offsets is None and second.offsets is None:
        if not has_single:
            check_equally_long(len(first.texts), len(second.texts), names)
            return score_pairs(first.texts, second.texts)
        if score_crossed:
            return score_crossed(first.texts, second.texts)
    a, b = first.bounds(), second.bounds()
    if not has_single:
        check_equally_long(len(a) - 1, len(b) - 1, names)
    starts_a, sizes_a, starts_b, sizes_b = np.broadcast_arrays(
        a[:-1], np.diff(a), b[:-1], np.diff(b)
    )
    counts = sizes_a * sizes_b
    rows, firsts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
    i, j = np.divmod(np.arange(len(rows)) - firsts[rows], sizes_b[rows])
    try:
        scores = score_pairs(
            first.texts.take(starts_a[rows] + i), second.texts.take(starts_b[rows] + j)
        )
    except TextError as error:
        raise TextError(error.reason, int(rows[error.position]), error.side) from None
    return np.fmax.reduceat(scores, firsts)


def _is_list(row: object) -> bool:
    return isinstance(row, list | tuple) or (isinstance(row, np.ndarray) and row.ndim == 1)
