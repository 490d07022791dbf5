"""Ranking texts by how relevant they are to a query."""

from fastsim._retrieval.api import retrieve

__all__ = ["retrieve"]
