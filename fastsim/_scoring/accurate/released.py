"""`accurate` as releases 0.1 and 0.2 saved it: the aligner's score, moved by the encoder."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import SCORED, Pipeline
from fastsim._errors import ModelFileError
from fastsim._native._core import TextBatch
from fastsim._scoring.accurate.encoder import Encoder
from fastsim._scoring.accurate.files import ENCODER
from fastsim._scoring.accurate.memory import Memory
from fastsim._scoring.accurate.revising import RevisingEngine, RevisingModel, strings
from fastsim._scoring.rules import ScoreRules
from fastsim._storage import Resource

Floats = NDArray[Any]

#: The encoder's own score is linear between these cosines.
KNOTS = (0.0, 0.25, 0.5, 0.75, 1.0)
_FADE = 8


class Blend(NamedTuple):
    """The score moves `weight` of the way to the encoder's own, which is `levels` at the knots.

    The encoder is blind to negation, numbers, antonyms and roles. So where the aligner is sure
    of such a conflict, `veto` of any move upwards is taken back. It also misjudges small edits, so
    the move fades as the share of equal words passes `small_edit`.
    """

    levels: tuple[float, ...]
    weight: float
    veto: float
    small_edit: float | None = None

    def apply(
        self, score: Floats, conflict: Floats, same_words: Floats, cosine: Floats, coverage: Floats
    ) -> Floats:
        """`conflict` is the aligner's largest logit. The result is not clipped."""
        move = np.interp(cosine, KNOTS, self.levels) - score
        probability = (1 + np.tanh(conflict / 2)) / 2
        move *= np.where(move > 0, 1 - self.veto * probability, 1)
        if self.small_edit is not None:
            move *= (1 - np.tanh(_FADE * (same_words - self.small_edit))) / 2
        return score + self.weight * coverage**2 * move

    def may_reach(self, score: Floats, least: float) -> NDArray[np.bool_]:
        """False only where neither the score nor any move of it reaches `least`."""
        if self.weight < 0 or not 0 <= self.veto <= 1:
            return np.ones(len(score), bool)
        return score + self.weight * np.maximum(max(self.levels) - score, 0) >= least - 1e-4


def _conflict_columns(pipeline: Pipeline) -> list[int]:
    return [at for at, name in enumerate(pipeline.columns) if "_conflict" in name]


def _aligner_findings(rows: Floats, pipeline: Pipeline) -> tuple[Floats, Floats]:
    """The largest conflict and the share of equal words. Documents may have rows of NaN."""
    conflicts = np.fmax.reduce(rows[:, _conflict_columns(pipeline)], axis=1, initial=-np.inf)
    if "inexact_share_high" not in pipeline.columns:  # The first release's aligner lacks it.
        return conflicts, np.zeros_like(conflicts)
    return conflicts, np.nan_to_num(1 - rows[:, pipeline.columns.index("inexact_share_high")])


class BlendedModel(RevisingModel):
    def __init__(
        self,
        pipeline: Pipeline,
        regressor: Resource,
        meta: Mapping[str, Any],
        entry: Any,
        folder: str | None,
        rules: ScoreRules,
    ) -> None:
        if rules != rules.without_ceiling():
            raise ModelFileError("damaged: it has an encoder and a ceiling")
        self._blend = _checked_blend(entry)
        if not _conflict_columns(pipeline):
            raise ModelFileError("damaged: it has an encoder and no aligner")
        self._encoder = Encoder(folder)
        super().__init__(pipeline, regressor, meta, entry, folder, rules)

    def _make_engine(self) -> Any:
        return _Engine(self)

    def _features(
        self, left: TextBatch, right: TextBatch
    ) -> tuple[list[str], Floats, NDArray[np.uint8]]:
        """Precondition: no text is missing."""
        columns, rows, states = super()._features(left, right)
        encoded = self._encoder.compare(strings(left), strings(right), 1, Memory(0))
        columns = [*columns, "encoder_cosine", "encoder_coverage"]
        return columns, np.column_stack([rows, *encoded]), states

    def _predict(self, rows: Floats) -> Floats:
        scores = super()._predict(np.ascontiguousarray(rows[:, :-2])).clip(0, self._rules.top)
        return self._blend.apply(scores, *_aligner_findings(rows, self._pipeline), *rows.T[-2:])


class _Engine(RevisingEngine):
    def __init__(self, model: BlendedModel) -> None:
        super().__init__(model._compile(model._regressor), model._memory)
        self._model = model

    def _first_cutoff(self, cutoff: float) -> float:
        return math.inf  # no feature is computed, but the missing texts are found

    def _may_change(self, first: Floats) -> NDArray[np.bool_]:
        return ~np.isnan(first)

    def _revised(
        self,
        left: TextBatch,
        right: TextBatch,
        first: Floats,
        workers: int,
        cutoff: float,
        memory: Memory,
    ) -> Floats:
        model, blend = self._model, self._model._blend
        scores, rows, states = self._compiled.paired(left, right, workers, False, with_rows=True)
        k = np.flatnonzero((states == SCORED) & blend.may_reach(scores, cutoff))
        if len(k):
            found = _aligner_findings(rows[k], model._pipeline)
            texts = strings(left.take(k)), strings(right.take(k))
            encoded = model._encoder.compare(*texts, workers, memory)
            scores[k] = blend.apply(scores[k], *found, *encoded).clip(0, model._rules.top)
        return scores


def _checked_blend(entry: Any) -> Blend:
    try:
        sha256, values = entry["sha256"], entry["blend"]
        levels = tuple(map(float, values["levels"]))
        small_edit = float(values["small_edit"]) if "small_edit" in values else None
        blend = Blend(levels, float(values["weight"]), float(values["veto"]), small_edit)
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise ModelFileError(f"damaged: its encoder's entry is not valid ({error!r})") from None
    if sha256 != ENCODER.sha256:
        raise ModelFileError("it needs an encoder that this release lacks; upgrade fastsim")
    if len(levels) != len(KNOTS) or not all(
        abs(v) < 100 for v in (*levels, *filter(None, blend[1:]))
    ):
        raise ModelFileError("damaged: its blend is not valid")
    return blend
