"""The nearest vectors: by a scan of all of them, or of the cells of k-means near a query."""

import math

import numpy as np

from fastsim._native import _core
from fastsim._search.arrays import Ids
from fastsim._search.vectors import Cosines, Nearest, Vectors

SAMPLE_A_CELL, ROUNDS = 12, 2
# What it costs to choose a cell for a query and to visit it, as so many dot products.
DOTS_A_PROBE = 300
# Vectors that k-means can't part, such as equal ones, would make the search quadratic. So a cell
# shows only its first rows.
LARGEST_CELL = 4096


def fit_centres(sample: Vectors, count: int, workers: int, rounds: int = ROUNDS) -> Vectors:
    """Spherical k-means, in integers so that every CPU gives the same. The sample is shuffled."""
    centres = sample[:count]
    for _ in range(rounds):
        cells = centres.nearest(sample, 1, workers)[1][:, 0]
        order = np.argsort(cells, kind="stable")
        starts = np.flatnonzero(np.diff(cells[order], prepend=-1))
        sums = np.add.reduceat(sample.values[order], starts, dtype=np.int32)
        centres = Vectors.from_floats(sums)
    return centres


def cost_in_dots(queries: int, rows: int, count: int) -> tuple[float, bool]:
    """Of finding `count` neighbours for each query, and whether cells are the cheaper way."""
    probes, cells = _shape(rows, count)
    building = (rows + SAMPLE_A_CELL * ROUNDS * cells) * (cells + DOTS_A_PROBE)
    by_cells = building + queries * (cells + probes * (rows / cells + DOTS_A_PROBE))
    # A scan misses nothing, and among earlier rows it is half as long.
    return (by_cells, True) if 2 * by_cells < queries * rows else (queries * rows, False)


def _shape(rows: int, count: int) -> tuple[int, int]:
    """How many cells a query visits, and how many there are."""
    probes = min(max(round(rows**0.25 / 1.5), count // 3, 1), 128)
    return probes, math.isqrt(4 * rows) + 1


class Neighbours:
    """With cells it is an inverted file, and may miss a neighbour."""

    def __init__(self, vectors: Vectors, queries: int, count: int, workers: int) -> None:
        """For about so many queries, each of which wants `count` neighbours."""
        self._vectors, self._workers, self._centres = vectors, workers, None
        if cost_in_dots(queries, len(vectors), count)[1]:
            cells = _shape(len(vectors), count)[1]
            sample = np.random.RandomState(0).permutation(len(vectors))[: SAMPLE_A_CELL * cells]
            self._centres = fit_centres(vectors[sample], cells, workers)
            homes = self._centres.nearest(vectors, 1, workers)[1][:, 0]
            self._ids = np.argsort(homes, kind="stable")
            self._vectors = vectors[self._ids]
            self._bounds = np.searchsorted(homes[self._ids], np.arange(len(self._centres) + 1))

    @property
    def has_cells(self) -> bool:
        return self._centres is not None

    def nearest(
        self, queries: Vectors, count: int, least: Cosines, ends: Ids | None = None
    ) -> Nearest:
        """As `Vectors.nearest`."""
        vectors, workers = self._vectors, self._workers
        if self._centres is None:
            return vectors.nearest(queries, count, workers, least, ends)
        ends = np.full(len(queries), len(vectors)) if ends is None else ends
        probes = self._centres.nearest(queries, _shape(len(vectors), count)[0], workers)[1]
        begins, usual = self._bounds[:-1], len(vectors) // len(self._centres)
        cell_ends = np.minimum(self._bounds[1:], begins + max(LARGEST_CELL, 4 * count, 8 * usual))
        asked = queries.values, queries.scales, least, ends, probes
        cells = vectors.values, vectors.scales, self._ids, begins, cell_ends
        return _core.nearest_rows(*asked, *cells, count, workers)
