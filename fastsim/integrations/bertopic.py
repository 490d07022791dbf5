"""fastsim's vectors in BERTopic: `BERTopic(embedding_model=FastsimBackend())`."""

from bertopic.backend import BaseEmbedder

from fastsim.integrations._backend import Backend

__all__ = ["FastsimBackend"]


class FastsimBackend(Backend, BaseEmbedder):
    """Takes a fastsim model, or its name or path."""
