"""A column of texts with their vectors, and the columns of a user's table."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError
from fastsim._engine.texts import Texts, as_batch
from fastsim._errors import TextError
from fastsim._native import _core
from fastsim._native._core import TextBatch
from fastsim._search.arrays import Hashes, Ids, numbered
from fastsim._search.run import SearchRun
from fastsim._search.vectors import Vectors

# TextStatus in csrc/text/text.hpp. Higher values say why a text was refused.
READ, BLANK = 0, 1
# Like a refused text, a key matches only its equal.
KEY, KEY_PATTERNS = 255, 1024


class Column:
    """Texts that were blank or refused share one vector, so that equal ones still meet."""

    def __init__(self, texts: TextBatch, vectors: Vectors, statuses: NDArray[np.uint8]) -> None:
        self.texts, self.vectors, self.statuses = texts, vectors, statuses
        #: For what later stages work out from the texts, and may use again.
        self.cache: dict[Any, Any] = {}

    @classmethod
    def read(cls, run: SearchRun, texts: TextBatch, on_error: OnError) -> "Column":
        """Analyses each distinct text once, which gives its vector and also checks it."""
        distinct, places = numbered(_core.first_equal(texts))
        try:
            values, scales, statuses = run.model._text_vectors(
                texts.take(distinct), run.workers, on_error
            )
        except TextError as error:
            raise TextError(error.reason, int(distinct[error.position]), None) from None
        vectors = Vectors(values, scales)
        if len(unread := np.flatnonzero(statuses != READ)):
            vectors[unread] = Vectors.from_floats(np.ones((1, vectors.dimensions), np.float32))
        return cls(
            texts, vectors if len(vectors) == len(texts) else vectors[places], statuses[places]
        )

    @classmethod
    def of_keys(cls, keys: TextBatch, dimensions: int) -> "Column":
        """Each key gets a vector of its own at random, so that only equal keys are near."""
        hashes, places = np.unique(_core.text_hashes(keys), return_inverse=True)
        patterns = np.random.RandomState(0).randint(-20, 21, (KEY_PATTERNS, dimensions), np.int8)
        picks = hashes.view(np.uint16).reshape(-1, 4) % KEY_PATTERNS
        sums = functools.reduce(np.add, (patterns[pick] for pick in picks.T))
        pieces = np.array_split(sums, len(sums) // 8192 + 1)
        vectors = Vectors.joined([Vectors.from_floats(piece) for piece in pieces])
        return cls(keys, vectors[places], np.full(len(keys), KEY, np.uint8))

    @classmethod
    def joined(cls, parts: Sequence["Column"]) -> "Column":
        return cls(
            _core.join_batches([part.texts for part in parts]),
            Vectors.joined([part.vectors for part in parts]),
            np.concatenate([part.statuses for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, ids: Ids) -> "Column":
        if np.array_equal(ids, np.arange(len(self))):
            return self
        return Column(self.texts.take(ids), self.vectors[ids], self.statuses[ids])

    @functools.cached_property
    def sizes(self) -> Ids:
        """In bytes."""
        return _core.text_sizes(self.texts)

    @functools.cached_property
    def mean_size(self) -> float:
        return float(self.sizes.mean())

    @functools.cached_property
    def common_phrases(self) -> Hashes:
        return _core.common_phrases(self.texts.take(np.flatnonzero(self.statuses == READ)))


def are_equal(left: TextBatch, right: TextBatch) -> NDArray[np.bool_]:
    """Whether `left[i]` and `right[i]` have the same bytes."""
    firsts = _core.first_equal(_core.join_batches([left, right]))
    return np.equal(firsts[: len(left)], firsts[len(left) :])


def as_columns(table: Texts, name: str) -> dict[Any, TextBatch]:
    """The columns of a data frame, an Arrow table, a 2-D array, a dict of columns or a list of
    rows, by their names or positions. Any other texts are one column."""
    columns = _split(table)
    if columns is None:
        return {0: as_batch(table, name)}
    batches = {key: as_batch(texts, f"{name}, column {key!r}") for key, texts in columns.items()}
    if not batches:
        raise ValueError(f"{name} has no columns")
    if len(lengths := {len(batch) for batch in batches.values()}) > 1:
        raise ValueError(f"{name}: its columns must be equally long, got {sorted(lengths)}")
    return batches


def _split(table: Any) -> Mapping[Any, Texts] | None:
    if isinstance(table, Mapping):
        # Its values would be taken for columns of one text each.
        return None if any(isinstance(texts, str) for texts in table.values()) else table
    if isinstance(table, list | tuple) and table and isinstance(table[0], list | tuple):
        for position, row in enumerate(table):
            if not isinstance(row, list | tuple) or len(row) != len(table[0]):
                raise TypeError(f"expected a row of {len(table[0])} texts at position {position}")
        return dict(enumerate(zip(*table, strict=True)))
    shape = getattr(table, "shape", None)
    if not isinstance(shape, tuple) or len(shape) != 2:
        return None
    names = list(getattr(table, "column_names", None) or getattr(table, "columns", []))
    if len(set(names)) != shape[1]:
        names = list(range(shape[1]))
    if hasattr(table, "iloc"):
        return {name: table.iloc[:, at] for at, name in enumerate(names)}
    if hasattr(table, "column_names"):
        return {name: table[name] for name in names}
    return {name: table[:, at] for at, name in enumerate(names)}
