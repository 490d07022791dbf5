"""Reads an explanation from the values that scoring computes."""

import dataclasses
import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import EQUAL
from fastsim._engine.texts import as_batch, is_single
from fastsim._explain.contributions import contributions
from fastsim._explain.coverage import explain_coverage
from fastsim._explain.documents import passage_contributions, read_passages
from fastsim._explain.explanation import Explanation
from fastsim._explain.records import Conflict, Link, Word
from fastsim._explain.sameness import explain_sameness
from fastsim._native import _core
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._scoring.model import Model

# The model gives every word a partner. These decide which of them are shown as aligned.
_LEAST_IF_MUTUAL, _LEAST_IF_SHARED = 0.35, 0.6
# The detectors learned mostly from small edits, and are shy in a reworded text.
_LEAST_CONFLICT_LOGIT = math.log(0.2 / 0.8)


def explain(
    left: str | None, right: str | None, *, model: ModelLike = "default", coverage: bool = False
) -> Explanation:
    """Show why a pair gets its score: aligned words, conflicts, and each feature's part.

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
    else:
        explanation = _explain_sentences(scorer, left, right, score)
    same, difference = explain_sameness(scorer, left, right)
    return dataclasses.replace(explanation, same=same, difference=difference)


def _explain_sentences(scorer: Model, left: str, right: str, score: float) -> Explanation:
    firsts, seconds = as_batch([left, left, right]), as_batch([right, left, right])
    columns, rows, states = scorer._features(firsts, seconds)
    parts = contributions(scorer._predict, columns, rows[0], (rows[1] + rows[2]) / 2)
    raw_score = float(scorer._predict(rows[:1])[0])
    if states[0] == EQUAL:
        parts["equal texts"], raw_score = score - raw_score, score
    elif abs(min(max(raw_score, 0), scorer._rules.top) - score) > 1e-6:
        parts["ceiling"], raw_score = score - raw_score, score
    has_alignment = scorer._pipeline.has_judge
    words = (
        _read_trace((left, right), scorer._inspector.trace(left, right)) if has_alignment else {}
    )
    return Explanation(
        left, right, scorer.signature, score, raw_score, parts, has_alignment, **words
    )


def _explain_documents(
    model: Model, left: str, right: str, score: float, passages: NDArray[np.void]
) -> Explanation:
    @functools.cache  # two passages that chose each other are asked for twice
    def align_words(first: str, second: str) -> dict[str, Any]:
        return _read_trace((first, second), model._inspector.trace(first, second))

    has_alignment = model._pipeline.has_judge
    found = read_passages((left, right), passages, align_words if has_alignment else None)
    parts = passage_contributions(passages, score)
    return Explanation(left, right, model.signature, score, score, parts, has_alignment, **found)


def _read_trace(texts: tuple[str, str], trace: NDArray[np.void]) -> dict[str, Any]:
    # Both texts' words are numbered together, the left text's first.
    is_left = trace["side"] == 0
    partners = (trace["partner"] + np.where(is_left, is_left.sum(), 0)).tolist()
    words = [
        Word(texts[side][start:end], start, end, share)
        for side, start, end, share in trace[["side", "start", "end", "share"]].tolist()
    ]
    links: dict[tuple[int, int], Link] = {}
    for at, (partner, similarity) in enumerate(zip(partners, trace["similarity"], strict=True)):
        if similarity >= (_LEAST_IF_MUTUAL if partners[partner] == at else _LEAST_IF_SHARED):
            i, j = sorted((at, partner))
            source = _core.SOURCE_NAMES[trace["source"][at]]
            shown = 1.0 if source.startswith("same") else min(float(similarity), 1.0)
            links[i, j] = Link(words[i], words[j], shown, source)
    linked = {at for pair in links for at in pair}
    mutual = {at for at in linked if partners[partners[at]] == at}
    unaligned = [at for at in range(len(words)) if at not in linked]

    conflicts = []
    for kind, logits in zip(_core.CONFLICT_NAMES, trace["conflicts"].T, strict=True):
        at = int(logits.argmax())
        if logits[at] > _LEAST_CONFLICT_LOGIT:
            other = partners[at] if at in linked else None
            if kind not in ("negation", "role", "direction") and at not in mutual:
                # Opposites lie far apart, so its partner may be any word. Ask the detector.
                rivals = [i for i in unaligned if is_left[i] != is_left[at]]
                other = max(rivals, key=logits.__getitem__, default=other)
            pair = words[at], None if other is None else words[other]
            probability = 1 / (1 + math.exp(-logits[at]))
            conflicts.append(Conflict(kind, probability, *(pair if is_left[at] else pair[::-1])))
    return {
        "alignment": [links[pair] for pair in sorted(links)],
        "unaligned_left": [words[at] for at in unaligned if is_left[at]],
        "unaligned_right": [words[at] for at in unaligned if not is_left[at]],
        "conflicts": conflicts,
    }
