"""What the models that revise the core's answers outside it have in common."""

import abc
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.texts import as_batch
from fastsim._native._core import TextBatch
from fastsim._scoring.accurate.memory import Memory
from fastsim._scoring.model import Model
from fastsim._scoring.rules import ScoreRules
from fastsim._storage import Container, Resource

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]

_PAIRS_AT_ONCE = 4096


class RevisingModel(Model):
    """`entry` is what its file holds under "encoder", and `folder` holds the transformers."""

    def __init__(
        self,
        pipeline: Pipeline,
        regressor: Resource,
        meta: Mapping[str, Any],
        entry: dict[str, Any],
        folder: str | None,
        rules: ScoreRules,
    ) -> None:
        self._entry, self._folder = entry, folder
        self._memory: Memory | None = None
        super().__init__(pipeline, regressor, meta, rules)

    def _signed_parts(self) -> list[Any]:
        return [*super()._signed_parts(), self._entry]

    def _container(self) -> Container:
        kind, manifest, arrays = super()._container()
        return Container(kind, manifest | {"encoder": self._entry}, arrays)

    def _with_pipeline(self, pipeline: Pipeline) -> Model:
        return type(self)(*self._arguments(pipeline))

    def _with_cache(self, texts: int | None = None) -> Model:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _memory=self._memory or Memory(texts))
        vars(twin).pop("_same_engine", None)
        twin._engine = twin._make_engine()
        return twin

    def _arguments(self, pipeline: Pipeline) -> tuple[Any, ...]:
        return pipeline, self._regressor, self._meta, self._entry, self._folder, self._rules

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reloader or (type(self), self._arguments(self._pipeline))


class RevisingEngine(abc.ABC):
    """Has the methods of `compiled`, which runs first, and so refuses a bad text at once."""

    def __init__(self, compiled: Any, memory: Memory | None) -> None:
        self._compiled, self._memory = compiled, memory

    @abc.abstractmethod
    def _first_cutoff(self, cutoff: float) -> float:
        """The cutoff of the compiled engine."""

    @abc.abstractmethod
    def _may_change(self, first: Floats) -> NDArray[np.bool_]:
        """Which of its answers are passed to `_revised`."""

    @abc.abstractmethod
    def _revised(
        self,
        left: TextBatch,
        right: TextBatch,
        first: Floats,
        workers: int,
        cutoff: float,
        memory: Memory,
    ) -> Floats:
        """An answer under the cutoff need not be exact."""

    def paired(
        self, left: TextBatch, right: TextBatch, workers: int, lenient: bool, cutoff: float = 0
    ) -> Floats:
        first = self._compiled.paired(left, right, workers, lenient, self._first_cutoff(cutoff))
        return self._revise(first, lambda k: (left.take(k), right.take(k)), workers, cutoff, 0)

    def crossed(
        self, left: TextBatch, right: TextBatch, workers: int, lenient: bool, cutoff: float = 0
    ) -> Floats:
        def sides(k: Ids) -> tuple[TextBatch, TextBatch]:
            return left.take(k // len(right)), right.take(k % len(right))

        first = self._compiled.crossed(left, right, workers, lenient, self._first_cutoff(cutoff))
        is_one_against_many = min(len(left), len(right)) == 1
        return self._revise(first, sides, workers, cutoff, 0 if is_one_against_many else None)

    def indexed(
        self, texts: TextBatch, i: Ids, j: Ids, workers: int, lenient: bool, cutoff: float = 0
    ) -> Floats:
        first = self._compiled.indexed(texts, i, j, workers, lenient, self._first_cutoff(cutoff))
        return self._revise(first, lambda k: (texts.take(i[k]), texts.take(j[k])), workers, cutoff)

    def single(self, left: str, right: str, lenient: bool, cutoff: float = 0) -> float:
        return float(self.paired(as_batch(left), as_batch(right), 1, lenient, cutoff)[0])

    def _revise(
        self,
        answers: Floats,
        sides: Callable[[Ids], tuple[TextBatch, TextBatch]],
        workers: int,
        cutoff: float,
        texts_to_cache: int | None = None,
    ) -> Floats:
        """`sides(k)` gives the texts of the pairs k."""
        memory = self._memory or Memory(texts_to_cache)
        for start in range(0, len(answers), _PAIRS_AT_ONCE):
            part = answers[start : start + _PAIRS_AT_ONCE]
            if len(k := np.flatnonzero(self._may_change(part))):
                part[k] = self._revised(*sides(start + k), part[k], workers, cutoff, memory)
            part[part < np.float32(cutoff)] = 0
        return answers


def strings(batch: TextBatch) -> list[str]:
    return [str(batch[at]) for at in range(len(batch))]
