"""Explains coverage: which words of the part are said, missing or contradicted."""

import math

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.texts import as_batch
from fastsim._explain.explanation import Explanation
from fastsim._explain.records import Conflict, Link, Word
from fastsim._native import _core
from fastsim._scoring.catalog import ModelLike
from fastsim._scoring.coverage import IS_FORM, IS_SAME, SIMILARITY, coverage, coverage_model

# Coverage is graded. These decide what is shown as said, and as a conflict.
_LEAST_SAID, _LEAST_SIMILARITY, _LEAST_CONTRADICTED = 0.5, 0.35, 0.25


def explain_coverage(part: str, whole: str, model: ModelLike) -> Explanation:
    scorer, value = coverage_model(model), coverage(part, whole, model=model)
    if math.isnan(value):
        return Explanation(part, whole, scorer.signature, value, value, measure="coverage")
    claims, traced = _core.trace_coverage(scorer._pipeline.plan, as_batch(part), as_batch(whole))
    shares = traced["weight"].astype(float) / traced["weight"].sum(dtype=float)
    words = {
        start: Word(part[start:end], start, end, share)
        for (start, end), share in zip(traced["place"].tolist(), shares.tolist(), strict=True)
    }
    is_said = (traced["said"] >= _LEAST_SAID) & (
        traced["measures"][:, SIMILARITY] >= _LEAST_SIMILARITY
    )
    missing = float(shares @ (1 - traced["said"]))
    contradicted = float(shares * traced["said"] @ claims["contradicted"][traced["claim"]])
    conflicts = [
        Conflict(
            claim["clash_kind"].decode(),
            float(claim["contradicted"]),
            words[claim["clash_in_part"][0]] if claim["clash_in_part"][1] else None,
            _word_at(whole, claim["clash_in_whole"]) if claim["clash_in_whole"][1] else None,
        )
        for claim in claims[
            (claims["contradicted"] >= _LEAST_CONTRADICTED) & (claims["clash_kind"] != b"")
        ]
    ]
    return Explanation(
        part,
        whole,
        scorer.signature,
        value,
        value,
        {"all of the part": 1.0, "missing": -missing, "contradicted": -contradicted},
        has_alignment=True,
        alignment=[_link(words[word["place"][0]], whole, word) for word in traced[is_said]],
        unaligned_left=[words[start] for start in traced["place"][~is_said, 0]],
        conflicts=conflicts,
        measure="coverage",
    )


def _word_at(whole: str, place: NDArray[np.uint32]) -> Word:
    """A word of the whole has no weight, since none of them is asked for."""
    start, end = place.tolist()
    return Word(whole[start:end], start, end, 0.0)


def _link(word: Word, whole: str, traced: np.void) -> Link:
    measures, partner = traced["measures"], _word_at(whole, traced["partner"])
    if measures[IS_SAME]:
        return Link(word, partner, 1.0, "same word")
    source = "spelling" if measures[IS_FORM] else "word vectors"
    return Link(word, partner, min(float(measures[SIMILARITY]), 1.0), source)
