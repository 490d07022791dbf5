"""A model whose regressor runs in Python, because the compiled predictor can't express it."""

import functools
import hashlib
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import EQUAL, SCORED, Pipeline
from fastsim._engine.texts import as_batch
from fastsim._errors import TextError
from fastsim._scoring.catalog import load
from fastsim._scoring.model import Model
from fastsim._scoring.synonyms import with_synonyms_of
from fastsim._storage import Container, Resource

_ROWS_AT_ONCE = 16_384  # bounds the memory that feature rows take


class UncompiledModel(Model):
    """Scores and pickles like any model. `refusal` says why it can't be saved."""

    def __init__(self, pipeline: Pipeline, learner: Any, refusal: str) -> None:
        self._learner, self._refusal = learner, refusal
        super().__init__(pipeline, Resource("python", {"fingerprint": _fingerprint(learner)}))

    def _make_engine(self) -> Any:
        return _Engine(self._pipeline.engine, self._learner)

    @functools.cached_property
    def _core_engine(self) -> Any:
        return self._engine

    @functools.cached_property
    def _same_engine(self) -> Any:
        """That of the starting model, since the guards run in the core."""
        start = load()
        if self._pipeline.has_vectors:
            start = start._with_pipeline(with_synonyms_of(self._pipeline, start._pipeline))
        return start._same_engine

    def _with_pipeline(self, pipeline: Pipeline) -> Model:
        return UncompiledModel(pipeline, self._learner, self._refusal)

    def _predict(self, rows: NDArray[np.float32]) -> NDArray[np.floating]:
        return np.ravel(self._learner.predict(rows.astype(float)))

    def _container(self) -> Container:
        raise ValueError(f"{self._refusal}; a model file holds no code, so keep it with pickle")

    def __reduce__(self) -> tuple[Any, ...]:
        return UncompiledModel, (self._pipeline, self._learner, self._refusal)


def _fingerprint(learner: Any) -> NDArray[np.uint8]:
    """A hash of the learner, for the model's signature."""
    try:
        state = pickle.dumps(learner)
    except (pickle.PicklingError, AttributeError, TypeError):
        state = repr(learner).encode()
    return np.frombuffer(hashlib.sha256(state).digest(), np.uint8)


class _Engine:
    """The compiled engine's methods, with the rows handed to `learner` a slice at a time."""

    def __init__(self, features: Any, learner: Any) -> None:
        self._features, self._learner = features, learner

    def paired(self, left: Any, right: Any, *options: Any) -> NDArray[np.float32]:
        return self._pairs(left, right, len(left), lambda k: (k, k), *options)

    def crossed(self, left: Any, right: Any, *options: Any) -> NDArray[np.float32]:
        count = len(left) * len(right)
        return self._pairs(left, right, count, lambda k: divmod(k, len(right)), *options)

    def indexed(self, texts: Any, first: Any, second: Any, *options: Any) -> NDArray[np.float32]:
        try:
            return self._pairs(texts, texts, len(first), lambda k: (first[k], second[k]), *options)
        except TextError as error:
            raise TextError(error.reason, error.position) from None

    def single(self, left: str, right: str, lenient: bool, cutoff: float = 0) -> float:
        return float(self.paired(as_batch(left), as_batch(right), 1, lenient, cutoff)[0])

    def _pairs(
        self,
        left: Any,
        right: Any,
        count: int,
        places: Callable[..., Any],
        workers: int,
        lenient: bool,
        cutoff: float = 0,
    ) -> NDArray[np.float32]:
        """`places(k)` gives the positions of the two texts of each pair k."""
        scores = np.empty(count, np.float32)
        for start in range(0, count, _ROWS_AT_ONCE):
            i, j = places(np.arange(start, min(count, start + _ROWS_AT_ONCE), dtype=np.int64))
            try:
                rows, states = self._features.paired(left.take(i), right.take(j), workers, lenient)
            except TextError as error:
                position = int((i if error.side == "left" else j)[error.position])
                raise TextError(error.reason, position, error.side) from None
            part = np.where(states == EQUAL, 5.0, np.nan)
            if (scored := states == SCORED).any():
                part[scored] = np.ravel(self._learner.predict(rows[scored].astype(float)))
            scores[start : start + len(part)] = part.clip(0, 5)
        scores[scores < np.float32(cutoff)] = 0
        return scores
