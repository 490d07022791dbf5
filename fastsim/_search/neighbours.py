"""The nearest vectors among some that are added: by an exact scan, or from FAISS."""

import math
from typing import Protocol

import numpy as np

from fastsim._search.arrays import Ids, blocks
from fastsim._search.faiss_calls import faiss, on_threads
from fastsim._search.vectors import Cosines, Nearest, Vectors, first_by

CELLS_PER_ROOT = 3
TRAINING_VECTORS_A_CELL, TRAINING_ROUNDS = 16, 3
DIMENSIONS_A_CODE, DIMENSIONS_A_CODE_OF_A_CELL = 4, 2
LEAST_PROBES, MOST_PROBES = 32, 128
# The codes are rough, so this many times the wanted neighbours get their true cosines.
OVERSAMPLING = 2
# Few enough for Ctrl-C to be seen between calls, and for a block of rows to fill the threads.
ADD_AT_ONCE, QUERIES_AT_ONCE = 8192, 256


class Neighbours(Protocol):
    def add(self, ids: Ids) -> None:
        """Lets these vectors be found. Precondition: ids rise, also from call to call."""

    def nearest(self, queries: Vectors, count: int, least: Cosines) -> Nearest:
        """At most `count` for each query, whose cosines reach its least."""


class Scan:
    """Exact. With `is_full`, it holds all the vectors from the start, and takes no more."""

    def __init__(self, vectors: Vectors, workers: int, *, is_full: bool = False) -> None:
        self._vectors, self._workers = vectors, workers
        self._count = len(vectors) * is_full
        self._ids = np.append(np.arange(len(vectors)), -1)
        empty = Vectors(np.empty_like(vectors.values), np.empty_like(vectors.scales))
        self._held = vectors if is_full else empty

    def add(self, ids: Ids) -> None:
        places = slice(self._count, self._count + len(ids))
        self._held[places], self._ids[places] = self._vectors[ids], ids
        self._count += len(ids)

    def nearest(self, queries: Vectors, count: int, least: Cosines) -> Nearest:
        cosines, places = self._held[: self._count].nearest(queries, count, least, self._workers)
        return cosines, self._ids[places]


class InvertedFile:
    """FAISS's inverted file with 4-bit fast-scan codes (André, Kermarrec and Le Scouarnec 2017).

    It looks only in the cells near a query, so it may miss a neighbour.
    """

    def __init__(self, vectors: Vectors, workers: int) -> None:
        self._vectors, self._workers = vectors, workers
        cells = math.ceil(CELLS_PER_ROOT * math.sqrt(len(vectors)))
        # The cells' centres are coded too, or finding a query's cells would take most of the time.
        of_cells = f"PQ{vectors.dimensions // DIMENSIONS_A_CODE_OF_A_CELL}x4fs"
        layout = f"IVF{cells}({of_cells}),PQ{vectors.dimensions // DIMENSIONS_A_CODE}x4fs"
        self._index = index = faiss().index_factory(vectors.dimensions, layout)
        for k_means in (index.cp, index.pq.cp, faiss().downcast_index(index.quantizer).pq.cp):
            k_means.niter, k_means.min_points_per_centroid = TRAINING_ROUNDS, 1
        index.cp.spherical = True
        size = min(len(vectors), TRAINING_VECTORS_A_CELL * cells)
        sample = np.random.RandomState(0).permutation(len(vectors))[:size]
        on_threads(index.train, [vectors[sample].floats()], 1)

    def add(self, ids: Ids) -> None:
        def add_block(part: Ids) -> None:
            self._index.add_with_ids(self._vectors[part].floats(), part)

        on_threads(add_block, blocks(ids, ADD_AT_ONCE), 1)

    def nearest(self, queries: Vectors, count: int, least: Cosines) -> Nearest:
        self._index.nprobe = min(max(count // 2, LEAST_PROBES), MOST_PROBES)

        def search(places: Ids) -> Nearest:
            found = self._index.search(queries[places].floats(), OVERSAMPLING * count)[1]
            cosines = queries.cosines(places[:, None], self._vectors, found)
            cosines[cosines < least[places, None]] = -np.inf
            cosines, found = first_by(-cosines, (cosines, found), count)
            return cosines, np.where(cosines > -np.inf, found, -1)

        parts = on_threads(search, blocks(len(queries), QUERIES_AT_ONCE), self._workers)
        cosines, ids = map(np.concatenate, zip(*parts, strict=True))
        return cosines, ids


def all_of(vectors: Vectors, workers: int, *, is_inverted: bool) -> Neighbours:
    if not is_inverted:
        return Scan(vectors, workers, is_full=True)
    neighbours = InvertedFile(vectors, workers)
    neighbours.add(np.arange(len(vectors)))
    return neighbours
