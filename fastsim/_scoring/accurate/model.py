"""A compiled model that passes the pairs that it is unsure of on to two transformers."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._errors import ModelFileError
from fastsim._native._core import TextBatch
from fastsim._scoring.accurate.cascade import Mask, SameStep, ScoreStep, read_steps
from fastsim._scoring.accurate.files import CROSS_ENCODER, ENCODER
from fastsim._scoring.accurate.findings import COLUMNS, Finder
from fastsim._scoring.accurate.memory import Memory
from fastsim._scoring.accurate.revising import Floats, Ids, RevisingEngine, RevisingModel, strings
from fastsim._scoring.accurate.transformers import OPINION, open_transformers
from fastsim._scoring.rules import ScoreRules
from fastsim._scoring.same import SAME_FROM, SAME_RADIUS
from fastsim._storage import Resource

_SHA256 = {source.repository: source.sha256 for source in (ENCODER, CROSS_ENCODER)}
# A pair that may not merge keeps this share of its chance, so that such pairs still rank.
_BARRED_SHARE = 0.49
_LEAST_COVERAGE = 0.8


def cascade_entry(score: ScoreStep, same: SameStep) -> dict[str, Any]:
    """What a model file's manifest holds under "encoder"."""
    return {"sha256": _SHA256, "score": score._asdict(), "same": same._asdict()}


class CascadeModel(RevisingModel):
    def __init__(
        self,
        pipeline: Pipeline,
        regressor: Resource,
        meta: Mapping[str, Any],
        entry: Any,
        folder: str | None,
        rules: ScoreRules,
    ) -> None:
        self._score_step, self._same_step = read_steps(entry)
        if entry.get("sha256") != _SHA256:
            raise ModelFileError("it needs an encoder that this release lacks; upgrade fastsim")
        if pipeline.columns != COLUMNS:
            raise ModelFileError("damaged: it has a cascade and no matcher")
        self._transformers = open_transformers(folder)
        super().__init__(pipeline, regressor, meta, entry, folder, rules)

    @functools.cached_property
    def _finder(self) -> Finder:
        return Finder(self)

    def _make_engine(self) -> Any:
        return _ScoreEngine(self)

    @functools.cached_property
    def _same_engine(self) -> Any:
        return _SameEngine(self)

    def _same_radius(self) -> float:
        return min(self._same_step.radius, SAME_RADIUS)

    def _radii(self, thresholds: ArrayLike) -> NDArray[np.float32]:
        return super()._radii(self._score_step.least_start(np.asarray(thresholds, np.float32)))

    def _readable(self, left: TextBatch, right: TextBatch, k: Ids) -> Ids:
        """Those of the pairs k that are short enough for the transformers."""
        texts = strings(left.take(k)), strings(right.take(k))
        return k[np.fromiter(map(self._transformers.can_read, *texts), bool, len(k))]

    def _opinions(
        self, left: TextBatch, right: TextBatch, workers: int, memory: Memory
    ) -> dict[str, NDArray[Any]]:
        rows = self._transformers.opinions(strings(left), strings(right), workers, memory)
        return dict(zip(OPINION, rows.T, strict=True))


class _ScoreEngine(RevisingEngine):
    def __init__(self, model: CascadeModel) -> None:
        super().__init__(model._finder.engine, model._memory)
        self._model, self._step = model, model._score_step

    def _first_cutoff(self, cutoff: float) -> float:
        return float(self._step.least_start(np.array([cutoff], np.float32))[0])

    def _may_change(self, first: Floats) -> Mask:
        return self._step.is_unsure(first)

    def _revised(
        self,
        left: TextBatch,
        right: TextBatch,
        first: Floats,
        workers: int,
        cutoff: float,
        memory: Memory,
    ) -> Floats:
        model = self._model
        k = model._readable(left, right, np.arange(len(first)))
        left, right = left.take(k), right.take(k)
        found = model._finder.answers(left, right, workers) | model._finder.wording(left, right)
        is_open = np.isfinite(found["same"]) & ~found["settled"]
        is_open &= self._step.highest(found) >= np.float32(cutoff)
        at = np.flatnonzero(is_open & (found["shared"] < self._step.small_edit))
        found = _rows(found, at) | model._opinions(left.take(at), right.take(at), workers, memory)
        first[k[at]] = self._step.apply(found).clip(0, model._rules.top)
        return first


class _SameEngine(RevisingEngine):
    def __init__(self, model: CascadeModel) -> None:
        super().__init__(model._finder.sameness, model._memory)
        self._model, self._step = model, model._same_step
        self.sketches = self._compiled.sketches

    def explain(self, left: str, right: str) -> tuple[Any, ...]:
        return self.single(left, right, False), *self._compiled.explain(left, right)[1:]

    def _first_cutoff(self, cutoff: float) -> float:
        return 0

    def _may_change(self, first: Floats) -> Mask:
        return first < min(self._step.high, 1)

    def _revised(
        self,
        left: TextBatch,
        right: TextBatch,
        first: Floats,
        workers: int,
        cutoff: float,
        memory: Memory,
    ) -> Floats:
        model = self._model
        found = model._finder.answers(left, right, workers)
        is_far = model._finder.cosines(left, right) < model._same_radius()
        is_far |= found["same"] < self._step.merging_from
        only_merges = cutoff >= SAME_FROM
        # If the core merges a far pair, it has one wording in two spellings.
        is_unsure = (found["same"] > self._step.low) & ~(is_far & (first >= SAME_FROM))
        k = model._readable(left, right, np.flatnonzero(is_unsure & ~(is_far & only_merges)))
        left, right = left.take(k), right.take(k)
        found = _rows(found, k) | model._finder.wording(left, right)
        is_barred = is_far[k] | (found["stopped"] > 0)
        is_open = ~found["settled"] & ~(is_barred & only_merges)
        at = np.flatnonzero(is_open)
        found = _rows(found, at) | model._opinions(left.take(at), right.take(at), workers, memory)
        chances = self._step.apply(found) * np.where(is_barred[at], _BARRED_SHARE, 1)
        # Text that the encoder can't read is no evidence for a merge.
        most = np.where(found["coverage"] < _LEAST_COVERAGE, first[k[at]], 1)
        first[k[at]] = np.minimum(chances, most)
        return first


def _rows(found: Mapping[str, NDArray[Any]], at: Ids) -> dict[str, NDArray[Any]]:
    return {name: values[at] for name, values in found.items()}
