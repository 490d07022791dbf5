"""Builds fastsim/data/count.fsr from the plain-text corpus."""

from functools import cache
from typing import Any

from fastsim._storage import Resource
from fastsim.resources._corpus import IndexedCorpus, index_corpus
from fastsim.resources._count import MAX_CONTEXTS, cooccurrences, count_resource
from recipes import corpus
from recipes.paths import BUNDLED

WINDOW = 5
TERMS = 20_000
TOP_CONTEXTS = 16


@cache
def counted() -> tuple[IndexedCorpus, Any]:
    indexed = index_corpus(corpus.sentences(), stem=True, extra_words=corpus.common_words())
    size = indexed.frequent_terms(1, MAX_CONTEXTS)
    return indexed, cooccurrences(indexed, WINDOW, (size, size))


def build(terms: int = TERMS, top_contexts: int = TOP_CONTEXTS) -> Resource:
    indexed, counts = counted()
    return count_resource(indexed, counts[:terms], top_contexts)


if __name__ == "__main__":
    build().save(BUNDLED / "count.fsr")
