"""Scores a batch of rows, and turns a model's refusal of a text into a bad row."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

import fastsim
from fastsim.cli._flags import RunFlags
from fastsim.cli.tables._arrays import from_numpy, true_positions
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._reader import with_faults

DECIMALS = 4


def load_model(options: RunFlags, name: str) -> fastsim.Model:
    model = fastsim.load(name)
    options.report(f"model {model.signature}")
    return model


def score_batch(model: fastsim.Model, batch: Batch, workers: int | None) -> NDArray[np.float32]:
    """NaN for blank and refused texts alike; `with_refusals` tells them apart."""
    return np.asarray(model.score(*batch.texts, workers=workers, on_error="nan"))


def as_printed(scores: NDArray[np.float32]) -> NDArray[np.float64]:
    """What limits are compared with, so that a row shown as 4.0000 passes --min-score 4."""
    return scores.astype(np.float64).round(DECIMALS)


def with_refusals(model: Any, batch: Batch, scores: NDArray[np.float32]) -> Batch:
    """The batch with each row that the model refused marked as bad, with the model's reason.

    `model` is anything with a `score(left, right, workers=...)` that raises `TextError`.
    """
    unscored = np.flatnonzero(np.isnan(scores))
    if not len(unscored):
        return batch
    left, right = (texts.take(from_numpy(unscored)) for texts in batch.texts)
    has_text = pc.and_(*(pc.match_substring_regex(texts, r"\S") for texts in (left, right)))
    faults = {}
    for at in true_positions(has_text).tolist():
        try:
            model.score(left[at : at + 1], right[at : at + 1], workers=1)
        except fastsim.TextError as error:
            faults[int(unscored[at])] = describe_refusal(error)
    return with_faults(batch, faults)


def describe_refusal(error: fastsim.TextError) -> str:
    return f"the {error.side} text {error.reason}"
