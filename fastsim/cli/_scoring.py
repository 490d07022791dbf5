"""Scores a batch of rows, and turns a model's refusal of a text into a bad row."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

import fastsim
from fastsim._engine.pipeline import refusals
from fastsim._engine.texts import as_batch
from fastsim._native._core import Engine
from fastsim.cli._parser import Options
from fastsim.cli._synonyms import with_synonyms
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._reader import with_faults

DECIMALS = 4


def load_model(options: Options, name: str) -> fastsim.Model:
    model = with_synonyms(options, fastsim.load(name))
    options.report(f"model {model.signature}")
    return model


def score_batch(
    model: fastsim.Model,
    batch: Batch,
    workers: int | None,
    min_score: float | None = None,
    *,
    same: bool = False,
) -> NDArray[np.float32]:
    """NaN for blank and refused texts alike; `with_refusals` tells them apart.

    A score that would be printed as less than `min_score` may be given as 0.
    """
    cutoff = None if min_score is None else max(min_score - 10**-DECIMALS, 0)
    measure = model.same if same else model.score
    scores = measure(*batch.texts, score_cutoff=cutoff, workers=workers, on_error="nan")
    return np.asarray(scores)


def as_printed(scores: NDArray[np.float32]) -> NDArray[np.float64]:
    """What limits are compared with, so that a row shown as 4.0000 passes --min-score 4."""
    return scores.astype(np.float64).round(DECIMALS)


def with_refusals(engine: Engine, batch: Batch, scores: NDArray[np.float32]) -> Batch:
    """The batch with each row that `engine` refuses marked as bad, with its reason."""
    unscored = np.flatnonzero(np.isnan(scores))
    if not len(unscored):
        return batch
    left, right = (as_batch(texts).take(unscored) for texts in batch.texts)
    errors = refusals(engine, left, right).items()
    return with_faults(batch, {int(unscored[at]): describe_refusal(error) for at, error in errors})


def describe_refusal(error: fastsim.TextError) -> str:
    return f"the {error.side} text {error.reason}"
