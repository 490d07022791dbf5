"""Reads an explanation from the values that scoring computes."""

import dataclasses
import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import EQUAL
from fastsim._engine.texts import as_batch, is_single
from fastsim._explain.aligner import detected_conflicts
from fastsim._explain.conflicts import find_conflicts
from fastsim._explain.contributions import contributions
from fastsim._explain.coverage import explain_coverage
from fastsim._explain.documents import passage_contributions, read_passages
from fastsim._explain.explanation import Explanation
from fastsim._explain.links import Alignment
from fastsim._explain.losses import word_losses
from fastsim._explain.records import Conflict
from fastsim._explain.sameness import explain_sameness
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._scoring.model import Model


def explain(
    left: str | None, right: str | None, *, model: ModelLike = "default", coverage: bool = False
) -> Explanation:
    """Show why a pair gets its score: aligned words, conflicts, and what each difference costs.

    `difference` says why the two are not the same, if they aren't.
    The baseline among the contributions is what the model gives when nothing differs. For long
    texts it also shows the matched passages, and lists the conflicts of each. With `coverage`, it
    shows what `right` says of `left`, and what is missing.
    """
    for name, text in (("left", left), ("right", right)):
        if not is_single(text):
            raise TypeError(f"{name}: explain takes one str, got {type(text).__name__}")
    # An exact str, whatever a subclass such as an enum would print.
    left, right = (str.__str__(text) if isinstance(text, str) else "" for text in (left, right))
    if coverage:
        return explain_coverage(left, right, model)
    scorer = resolve_model(model)
    score = scorer.score(left, right)
    if math.isnan(score):
        return Explanation(left, right, scorer.signature, score, score)

    passages = scorer._trace_passages(left, right)
    if len(passages):
        explanation = _explain_documents(scorer, left, right, score, passages)
    elif scorer._pipeline.has_matcher:
        explanation = _explain_words(scorer, left, right, score)
    else:
        explanation = _explain_features(scorer, left, right, score)
    same, difference = explain_sameness(scorer, left, right)
    if difference is None and scorer._pipeline.has_matcher:
        explanation = dataclasses.replace(explanation, conflicts=[])
    return dataclasses.replace(explanation, same=same, difference=difference)


def _explain_words(scorer: Model, left: str, right: str, score: float) -> Explanation:
    def score_in_core(firsts: list[str], seconds: list[str]) -> NDArray[np.float32]:
        return scorer._core_engine.paired(as_batch(firsts), as_batch(seconds), 1, True, 0)

    found, conflicts = _align(scorer, left, right)
    parts = word_losses(score_in_core, found, conflicts)
    if abs(rest := score - sum(parts.values())) > 1e-6:
        parts["cross-encoder"] = rest
    fields = {**found.fields(), "conflicts": conflicts}
    return Explanation(left, right, scorer.signature, score, score, parts, True, **fields)


def _explain_features(scorer: Model, left: str, right: str, score: float) -> Explanation:
    firsts, seconds = as_batch([left, left, right]), as_batch([right, left, right])
    columns, rows, states = scorer._features(firsts, seconds)
    parts = contributions(scorer._predict, columns, rows[0], (rows[1] + rows[2]) / 2)
    raw_score = float(scorer._predict(rows[:1])[0])
    if states[0] == EQUAL:
        parts["equal texts"], raw_score = score - raw_score, score
    elif abs(min(max(raw_score, 0), scorer._rules.top) - score) > 1e-6:
        parts["ceiling"], raw_score = score - raw_score, score
    has_alignment = scorer._pipeline.has_judge
    words = _word_fields(scorer, left, right) if has_alignment else {}
    return Explanation(
        left, right, scorer.signature, score, raw_score, parts, has_alignment, **words
    )


def _explain_documents(
    model: Model, left: str, right: str, score: float, passages: NDArray[np.void]
) -> Explanation:
    # Two passages that chose each other are asked for twice.
    align_words = functools.cache(functools.partial(_word_fields, model))
    has_alignment = model._pipeline.has_matcher or model._pipeline.has_judge
    found = read_passages((left, right), passages, align_words if has_alignment else None)
    parts = passage_contributions(passages, score)
    return Explanation(left, right, model.signature, score, score, parts, has_alignment, **found)


def _word_fields(model: Model, left: str, right: str) -> dict[str, Any]:
    found, conflicts = _align(model, left, right)
    return {**found.fields(), "conflicts": conflicts}


def _align(model: Model, left: str, right: str) -> tuple[Alignment, list[Conflict]]:
    if not model._pipeline.has_matcher:
        found = Alignment((left, right), model._aligner_inspector.trace(left, right))
        return found, detected_conflicts(found)
    units, same_logit = model._inspector.trace(left, right)
    found = Alignment((left, right), units)
    if left == right or len(units) == 0:
        return found, []
    return found, find_conflicts(found, same_logit, *explain_sameness(model, left, right))
