"""LangChain's embeddings, vector store, reranker and cache. They need the `langchain` extra."""

from fastsim._extras import require

require("langchain_core", extra="langchain")

from fastsim.integrations.langchain._cache import FastsimCache  # noqa: E402
from fastsim.integrations.langchain._retrieval import (  # noqa: E402
    FastsimEmbeddings,
    FastsimReranker,
    FastsimVectorStore,
)

__all__ = ["FastsimCache", "FastsimEmbeddings", "FastsimReranker", "FastsimVectorStore"]
