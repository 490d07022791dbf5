"""Why a pair is not the same."""

from fastsim._explain.records import DIFFERENCES, Difference, Word
from fastsim._scoring.model import Model
from fastsim._scoring.same import SAME_FROM


def explain_sameness(model: Model, left: str, right: str) -> tuple[float, Difference | None]:
    """The pair's chance, and what keeps it from merging. Precondition: neither text is blank."""
    chance, reason, *spans = model._same_engine.explain(left, right)
    if chance >= SAME_FROM:
        return chance, None
    words = [
        Word(text[start:end], start, end, (end - start) / len(text)) if start < end else None
        for text, (start, end) in zip((left, right), spans, strict=True)
    ]
    kind = list(DIFFERENCES)[reason - 1] if reason else "meaning"
    return chance, Difference(kind, *words)
