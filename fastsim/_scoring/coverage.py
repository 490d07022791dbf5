"""How much of one text another says."""

import weakref
from typing import overload

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError, Pipeline
from fastsim._engine.texts import Texts
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._scoring.model import Model
from fastsim._scoring.synonyms import with_synonyms_of
from fastsim._storage import Resource

#: What a model from `coverage_model` scores for a part that is said in full.
FULL_SCORE = 5.0

_models: weakref.WeakKeyDictionary[Model, Model] = weakref.WeakKeyDictionary()


@overload
def coverage(  # type: ignore[overload-overlap]
    part: str | None,
    whole: str | None,
    *,
    model: ModelLike = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> float: ...
@overload
def coverage(
    part: Texts,
    whole: Texts,
    *,
    model: ModelLike = ...,
    workers: int | None = ...,
    on_error: OnError = ...,
) -> NDArray[np.float32]: ...
def coverage(
    part: Texts,
    whole: Texts,
    *,
    model: ModelLike = "default",
    workers: int | None = None,
    on_error: OnError = "raise",
) -> float | NDArray[np.float32]:
    """How much of `part` is said in `whole`, from 0 (none of it) to 1 (all).

    Extra text in `whole` costs nothing, and what it contradicts doesn't count. Swap the arguments
    for precision. Inputs are as for `score`; a list in place of a text gives the best of them.
    """
    scores = coverage_model(model).score(part, whole, workers=workers, on_error=on_error)
    shares = np.asarray(scores, np.float32) / np.float32(FULL_SCORE)
    return shares if shares.ndim else float(shares)


def coverage_model(model: ModelLike) -> Model:
    """The model whose score is `FULL_SCORE` times coverage, and that reads text as `model` does."""
    base = resolve_model(model)
    if base not in _models:
        meta = {"name": f"coverage of {base.name}"}
        _models[base] = Model(_pipeline_like(base._pipeline), _said_less_contradicted(), meta)
    return _models[base]


def _pipeline_like(own: Pipeline) -> Pipeline:
    if own.has_matcher:
        return Pipeline(["coverage"], resources=own.resources)
    # The papers' models and those of earlier releases get the bundled one, with their own synonyms.
    bundled = Pipeline(["coverage"])
    return with_synonyms_of(own, bundled) if own.has_aligner else bundled


def _said_less_contradicted() -> Resource:
    hidden = np.zeros(32, np.float32)
    arrays = {
        "direct": np.array([FULL_SCORE, -FULL_SCORE], np.float32),
        "bias": np.array(0, np.float32),
        "layer0/weights": np.stack([hidden, hidden]),
        "layer0/bias": hidden,
        "output": hidden,
    }
    return Resource("net", arrays)
