"""The nearest sentence vectors, from a graph when there are many and by a scan otherwise."""

import numpy as np
from numpy.typing import NDArray

from fastsim._native._core import TextBatch
from fastsim._scoring.model import Model
from fastsim._search.corpus import Ids, Scores, blocks
from fastsim._search.graph import ADD_AT_ONCE, Graph, Nearest, Vectors, on_threads, scan

# Building a graph costs about as much as scanning for this many queries.
GRAPH_FROM = 20_000
SCAN_AT_ONCE = 16_384
QUERIES_AT_ONCE = 128
EMBED_AT_ONCE = 8192
VECTOR_LENGTH = 127


def embed(model: Model, texts: TextBatch, workers: int) -> Vectors:
    parts = [
        np.rint(model._embed(texts.take(ids), workers) * VECTOR_LENGTH).astype(np.int8)
        for ids in blocks(len(texts), EMBED_AT_ONCE)
    ]
    return np.concatenate(parts) if parts else np.empty((0, 0), np.int8)


def are_within(distances: Scores, cosine: float) -> NDArray[np.bool_]:
    return distances <= 2 * (1 - cosine) * VECTOR_LENGTH**2


class Neighbours:
    """Searches `vectors`. The graph, if there is one, holds the first of them."""

    def __init__(self, vectors: Vectors, graph: Graph | None = None) -> None:
        self.vectors, self.graph = vectors, graph

    def __len__(self) -> int:
        return len(self.vectors)

    def update_graph(self, workers: int) -> None:
        """Links the vectors that the graph lacks, if they are enough to be worth it."""
        if len(self) < GRAPH_FROM:
            return
        if self.graph is None:
            self.graph = Graph(self.vectors.shape[1])
        elif len(self) - len(self.graph) < ADD_AT_ONCE:
            return
        self.graph.add(self.vectors[len(self.graph) :], workers)

    def nearest(self, queries: Vectors, count: int, workers: int) -> Nearest:
        """Precondition: there are queries, and `count` is from 1 to `len(self)`."""

        def search(places: Ids) -> Nearest:
            return self._nearest(queries[places], count)

        parts = on_threads(search, blocks(len(queries), QUERIES_AT_ONCE), workers)
        distances, ids = zip(*parts, strict=True)
        return np.concatenate(distances), np.concatenate(ids)

    def _nearest(self, queries: Vectors, count: int) -> Nearest:
        if self.graph is None:
            return self._scan(queries, count, 0)
        linked = self.graph.search(queries, count)
        stuck = linked[1][:, -1] < 0
        distances, ids = _merge([linked, self._scan(queries, count, len(self.graph))], count)
        if stuck.any():
            distances[stuck], ids[stuck] = self._scan(queries[stuck], count, 0)
        return distances, ids

    def _scan(self, queries: Vectors, count: int, first: int) -> Nearest:
        best = np.empty((len(queries), 0), np.float32), np.empty((len(queries), 0), np.int64)
        for start in range(first, len(self), SCAN_AT_ONCE):
            part = self.vectors[start : start + SCAN_AT_ONCE]
            distances, places = scan(queries, part, min(count, len(part)))
            best = _merge([best, (distances, places + start)], count)
        return best


def _merge(parts: list[Nearest], count: int) -> Nearest:
    distances, ids = map(np.hstack, zip(*parts, strict=True))
    order = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(distances, order, axis=1), np.take_along_axis(ids, order, axis=1)
