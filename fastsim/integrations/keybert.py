"""fastsim's vectors in KeyBERT: `KeyBERT(model=FastsimBackend())`."""

from keybert.backend import BaseEmbedder

from fastsim.integrations._backend import Backend

__all__ = ["FastsimBackend"]


class FastsimBackend(Backend, BaseEmbedder):
    """Takes a fastsim model, or its name or path."""
