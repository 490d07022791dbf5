"""A compiled model with a sentence encoder beside it."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import SCORED, Pipeline
from fastsim._engine.texts import as_batch
from fastsim._errors import ModelFileError
from fastsim._native._core import Predictor, TextBatch
from fastsim._scoring.accurate.blend import KNOTS, Blend
from fastsim._scoring.accurate.encoder import READING, Encoder
from fastsim._scoring.accurate.files import SHA256
from fastsim._scoring.model import Model
from fastsim._scoring.rules import NO_RULES, ScoreRules
from fastsim._storage import Container, Resource

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]

ENCODER_COLUMNS = ["encoder_cosine", "encoder_coverage"]
_PAIRS_AT_ONCE = 4096


def encoder_entry(blend: Blend) -> dict[str, Any]:
    """What a model file's manifest holds under "encoder"."""
    stated = {name: value for name, value in blend._asdict().items() if value is not None}
    return {"sha256": SHA256, "blend": stated}


def conflict_columns(pipeline: Pipeline) -> list[int]:
    return [at for at, name in enumerate(pipeline.columns) if "_conflict" in name]


def aligner_findings(rows: Floats, pipeline: Pipeline) -> tuple[Floats, Floats]:
    """The largest conflict and the share of equal words. Documents may have rows of NaN."""
    conflicts = np.fmax.reduce(rows[:, conflict_columns(pipeline)], axis=1, initial=-np.inf)
    if "inexact_share_high" not in pipeline.columns:  # The first release's aligner lacks it.
        return conflicts, np.zeros_like(conflicts)
    return conflicts, np.nan_to_num(1 - rows[:, pipeline.columns.index("inexact_share_high")])


class AccurateModel(Model):
    def __init__(
        self,
        pipeline: Pipeline,
        regressor: Resource,
        meta: Mapping[str, Any],
        entry: Any,
        folder: str | None = None,
        rules: ScoreRules = NO_RULES,
    ) -> None:
        if rules != rules.without_ceiling():
            raise ModelFileError("damaged: it has an encoder and a ceiling")
        self._blend = _checked_blend(entry)
        if not conflict_columns(pipeline):
            raise ModelFileError("damaged: it has an encoder and no aligner")
        self._predictor = Predictor(regressor, len(pipeline.columns))
        self._encoder = Encoder(folder)
        self._memory: _Memory | None = None
        super().__init__(pipeline, regressor, meta, rules)

    def _make_engine(self) -> Any:
        return _Engine(self)

    def _signed_parts(self) -> list[Any]:
        return [*super()._signed_parts(), encoder_entry(self._blend)]

    def _container(self) -> Container:
        kind, manifest, arrays = super()._container()
        return Container(kind, manifest | {"encoder": encoder_entry(self._blend)}, arrays)

    def _with_pipeline(self, pipeline: Pipeline) -> Model:
        entry, folder = encoder_entry(self._blend), self._encoder.folder
        return AccurateModel(pipeline, self._regressor, self._meta, entry, folder, self._rules)

    def _with_cache(self, texts: int | None = None) -> Model:
        twin = object.__new__(AccurateModel)
        vars(twin).update(vars(self), _memory=self._memory or _Memory(texts))
        twin._engine = twin._make_engine()
        return twin

    def _features(
        self, left: TextBatch, right: TextBatch
    ) -> tuple[list[str], Floats, NDArray[np.uint8]]:
        """Precondition: no text is missing."""
        columns, rows, states = super()._features(left, right)
        rows = np.column_stack([rows, *self._encoder_columns(left, right, 1, _Memory(0))])
        return columns + ENCODER_COLUMNS, rows, states

    def _encoder_columns(
        self, left: TextBatch, right: TextBatch, workers: int, memory: "_Memory"
    ) -> tuple[Floats, Floats]:
        texts = [str(side[at]) for side in (left, right) for at in range(len(side))]
        a, b = np.split(memory.read(self._encoder, texts, workers), 2)
        cosines = np.einsum("ij,ij->i", a["vector"], b["vector"])
        return cosines, np.minimum(a["coverage"], b["coverage"])

    def _blend_inputs(self, rows: Floats) -> tuple[Floats, ...]:
        scores = self._predictor.predict(np.ascontiguousarray(rows[:, :-2]), 1).clip(
            0, self._rules.top
        )
        return scores, *aligner_findings(rows, self._pipeline), rows[:, -2], rows[:, -1]

    def _predict(self, rows: Floats) -> NDArray[np.floating]:
        return self._blend.apply(*self._blend_inputs(rows))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._reloader:
            return self._reloader
        parts = self._pipeline, self._regressor, self._meta
        return AccurateModel, (
            *parts,
            encoder_entry(self._blend),
            self._encoder.folder,
            self._rules,
        )


class _Memory:
    """The readings of texts met before, all forgotten once there are more than `capacity`."""

    def __init__(self, capacity: int | None) -> None:
        self._capacity = capacity
        self._known: dict[str, bytes] = {}

    def read(self, encoder: Encoder, texts: list[str], workers: int) -> NDArray[np.void]:
        known = self._known  # another thread may replace it, but only ever adds to it
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, map(np.void.tobytes, encoder.read(new, workers)), strict=True))
        if self._capacity is not None and len(known) > self._capacity:
            self._known = {}
        return np.frombuffer(b"".join(known[text] for text in texts), READING)


class _Engine:
    """The compiled engine's methods.

    That engine first runs with a cutoff that no pair reaches. It then computes no feature, but
    finds the missing texts, and refuses a bad one before the slow encoder starts.
    """

    def __init__(self, model: AccurateModel) -> None:
        self._model, self._compiled = model, model._compile(model._regressor)

    def paired(
        self, left: TextBatch, right: TextBatch, workers: int, lenient: bool, cutoff: float = 0
    ) -> Floats:
        scores = self._compiled.paired(left, right, workers, lenient, math.inf)
        return self._fill(scores, lambda k: (left.take(k), right.take(k)), workers, cutoff, 0)

    def crossed(
        self, left: TextBatch, right: TextBatch, workers: int, lenient: bool, cutoff: float = 0
    ) -> Floats:
        def sides(k: Ids) -> tuple[TextBatch, TextBatch]:
            return left.take(k // len(right)), right.take(k % len(right))

        scores = self._compiled.crossed(left, right, workers, lenient, math.inf)
        is_one_against_many = min(len(left), len(right)) == 1
        return self._fill(scores, sides, workers, cutoff, 0 if is_one_against_many else None)

    def indexed(
        self, texts: TextBatch, i: Ids, j: Ids, workers: int, lenient: bool, cutoff: float = 0
    ) -> Floats:
        scores = self._compiled.indexed(texts, i, j, workers, lenient, math.inf)
        return self._fill(scores, lambda k: (texts.take(i[k]), texts.take(j[k])), workers, cutoff)

    def single(self, left: str, right: str, lenient: bool, cutoff: float = 0) -> float:
        return float(self.paired(as_batch(left), as_batch(right), 1, lenient, cutoff)[0])

    def _fill(
        self,
        scores: Floats,
        sides: Callable[[Ids], tuple[TextBatch, TextBatch]],
        workers: int,
        cutoff: float,
        texts_to_cache: int | None = None,
    ) -> Floats:
        """Scores the pairs that are not NaN. `sides(k)` gives the texts of the pairs k."""
        memory = self._model._memory or _Memory(texts_to_cache)
        for start in range(0, len(scores), _PAIRS_AT_ONCE):
            k = start + np.flatnonzero(~np.isnan(scores[start : start + _PAIRS_AT_ONCE]))
            scores[k] = self._score(*sides(k), workers, cutoff, memory)
        return scores

    def _score(
        self, left: TextBatch, right: TextBatch, workers: int, cutoff: float, memory: _Memory
    ) -> Floats:
        model, blend = self._model, self._model._blend
        scores, rows, states = self._compiled.paired(left, right, workers, False, with_rows=True)
        k = np.flatnonzero((states == SCORED) & blend.may_reach(scores, cutoff))
        if len(k):
            found = aligner_findings(rows[k], model._pipeline)
            encoded = model._encoder_columns(left.take(k), right.take(k), workers, memory)
            scores[k] = blend.apply(scores[k], *found, *encoded).clip(0, model._rules.top)
        scores[scores < np.float32(cutoff)] = 0
        return scores


def _checked_blend(entry: Any) -> Blend:
    try:
        sha256, values = entry["sha256"], entry["blend"]
        levels = tuple(map(float, values["levels"]))
        small_edit = float(values["small_edit"]) if "small_edit" in values else None
        blend = Blend(levels, float(values["weight"]), float(values["veto"]), small_edit)
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise ModelFileError(f"damaged: its encoder's entry is not valid ({error!r})") from None
    if sha256 != SHA256:
        raise ModelFileError("it needs an encoder that this release lacks; upgrade fastsim")
    if len(levels) != len(KNOTS) or not all(
        abs(v) < 100 for v in (*levels, *filter(None, blend[1:]))
    ):
        raise ModelFileError("damaged: its blend is not valid")
    return blend
