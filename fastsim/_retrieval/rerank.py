"""Texts in the order of their relevance to one query, as the server and the adapters give them."""

from fastsim._retrieval.api import retrieve


def rerank(query: str, texts: list[str], workers: int | None) -> list[tuple[int, float]]:
    """Every text's position and relevance, best first. One that `retrieve` leaves out gets 0."""
    rows, relevance = retrieve([query], texts, k=max(len(texts), 1), workers=workers)
    ranked = dict(zip(rows[0].tolist(), relevance[0].tolist(), strict=True))
    ranked.pop(-1, None)
    return [*ranked.items(), *((at, 0.0) for at in range(len(texts)) if at not in ranked)]
