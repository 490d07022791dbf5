"""Explains coverage: which words of the part are said, missing or contradicted."""

import math

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.texts import as_batch
from fastsim._explain.explanation import Explanation
from fastsim._explain.records import Conflict, Link, Word
from fastsim._native import _core
from fastsim._scoring.catalog import ModelLike
from fastsim._scoring.coverage import coverage, coverage_model

# Coverage is graded. These decide what is shown as said, and as a conflict.
_LEAST_LIKENESS, _LEAST_COVERED, _LEAST_CONTRADICTED = 0.5, 0.8, 0.25
# A claim with fewer of its words in the evidence is just missing.
_LEAST_SAID = 0.3
# In the order of CoveredWord::Match in csrc/api/coverage_trace.hpp.
_SOURCES = ("same word", "spelling", "word vectors")


def explain_coverage(part: str, whole: str, model: ModelLike) -> Explanation:
    scorer, value = coverage_model(model), coverage(part, whole, model=model)
    if math.isnan(value):
        return Explanation(part, whole, scorer.signature, value, value, measure="coverage")
    claims, traced = _core.trace_coverage(scorer._pipeline.plan, as_batch(part), as_batch(whole))
    claim_shares = claims["weight"].astype(float) / claims["weight"].sum(dtype=float)
    said = np.maximum(claims["said"], claims["covered"])
    lost = (said - claims["covered"]) / np.maximum(said, 1e-6)
    missing, contradicted = claim_shares @ (1 - said), claim_shares @ (said * lost)

    of_claim = traced["claim"]
    shares = traced["weight"] * (claim_shares / np.bincount(of_claim, traced["weight"]))[of_claim]
    words = {
        start: Word(part[start:end], start, end, share)
        for (start, end), share in zip(traced["place"].tolist(), shares.tolist(), strict=True)
    }
    is_linked = traced["likeness"] >= _LEAST_LIKENESS
    # A rewording may be said in full though some of its words have no partner.
    is_missing = ~is_linked & (claims["covered"] < _LEAST_COVERED)[of_claim]
    conflicts = [
        Conflict(
            claim["clash_kind"].decode(),
            float(share),
            words[claim["clash_in_part"][0]] if claim["clash_in_part"][1] else None,
            _word_at(whole, claim["clash_in_whole"]) if claim["clash_in_whole"][1] else None,
        )
        for claim, share in zip(claims, lost, strict=True)
        if claim["clash_kind"] and share >= _LEAST_CONTRADICTED and claim["said"] >= _LEAST_SAID
    ]
    return Explanation(
        part,
        whole,
        scorer.signature,
        value,
        value,
        {"all of the part": 1.0, "missing": -float(missing), "contradicted": -float(contradicted)},
        has_alignment=True,
        alignment=[_link(words[word["place"][0]], whole, word) for word in traced[is_linked]],
        unaligned_left=[words[start] for start in traced["place"][is_missing, 0]],
        conflicts=conflicts,
        measure="coverage",
    )


def _word_at(whole: str, place: NDArray[np.uint32]) -> Word:
    """A word of the whole has no weight, since none of them is asked for."""
    start, end = place.tolist()
    return Word(whole[start:end], start, end, 0.0)


def _link(word: Word, whole: str, traced: np.void) -> Link:
    partner = _word_at(whole, traced["partner"])
    return Link(word, partner, float(traced["likeness"]), _SOURCES[traced["match"]])
