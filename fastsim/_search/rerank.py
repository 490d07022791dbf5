"""One query's relevance to texts, from 0 to 1, as the server and the adapters give it."""

from fastsim._scoring.model import Model
from fastsim._search.api import top_k
from fastsim._search.index import Index


def most_relevant(
    query: str, corpus: list[str] | Index, k: int, model: Model, workers: int | None
) -> list[tuple[int, float]]:
    """Positions and their relevance, best first."""
    rows, relevance = top_k([query], corpus, k=k, model=model, workers=workers)
    found = zip(rows[0].tolist(), (relevance[0] / 5).tolist(), strict=True)
    return [(row, value) for row, value in found if row >= 0]


def rerank(
    query: str, texts: list[str], model: Model, workers: int | None
) -> list[tuple[int, float]]:
    """Every text's position and relevance, best first. A blank text comes last, with 0."""
    ranked = dict(most_relevant(query, texts, len(texts), model, workers) if texts else ())
    return [*ranked.items(), *((at, 0.0) for at in range(len(texts)) if at not in ranked)]
