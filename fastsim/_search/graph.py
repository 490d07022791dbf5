"""FAISS: its exhaustive scan, and its HNSW graph (Malkov and Yashunin 2018).

A graph is saved as our own arrays and checked link by link, so FAISS's reader never sees a file.
"""

import functools
import importlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastsim._errors import ModelFileError
from fastsim._search.corpus import Ids, Scores, blocks

#: Unit vectors times 127. Their squared distances are whole numbers, exact in float32.
Vectors: TypeAlias = NDArray[np.int8]
#: For each query, the squared distances and the ids of its neighbours, nearest first; -1 pads.
Nearest: TypeAlias = tuple[Scores, Ids]
Int32s: TypeAlias = NDArray[np.int32]
Task = TypeVar("Task")
Result = TypeVar("Result")

# A node has this many links on each upper level and twice as many on the lowest. Part of the
# file format.
LINKS = 16
BUILD_BREADTH = 40
LEAST_SEARCH_BREADTH = 32
# Few enough for Ctrl-C to be seen between calls.
ADD_AT_ONCE = 2048


def _faiss() -> Any:
    """Loaded on first use, since the exact method needs none of it."""
    return importlib.import_module("faiss")


def scan(queries: Vectors, vectors: Vectors, count: int) -> Nearest:
    faiss = _faiss()
    left, right = queries.astype(np.float32), vectors.astype(np.float32)
    return faiss.knn(left, right, count, faiss.METRIC_L2)


def on_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], threads: int, openmp_threads: int = 1
) -> list[Result]:
    """Runs FAISS calls on threads that end with the call.

    OpenMP's settings and its pool belong to the calling thread. So the user's own stay as they
    are, and no pool is left behind to hang a forked child.
    """
    faiss = _faiss()
    pool = ThreadPoolExecutor(
        threads, initializer=faiss.omp_set_num_threads, initargs=(openmp_threads,)
    )
    try:
        return list(pool.map(function, tasks))
    finally:
        pool.shutdown(cancel_futures=True)


class Graph:
    def __init__(self, dim: int) -> None:
        faiss = _faiss()
        bytes_as_given = faiss.ScalarQuantizer.QT_8bit_direct_signed
        self._index = faiss.IndexHNSWSQ(dim, bytes_as_given, LINKS, faiss.METRIC_L2)
        self._index.hnsw.efConstruction = BUILD_BREADTH

    def __len__(self) -> int:
        return self._index.ntotal

    def add(self, vectors: Vectors, workers: int) -> None:
        def add_block(ids: Ids) -> None:
            self._index.add(_jittered(vectors[ids], len(self)).astype(np.float32))

        on_threads(add_block, blocks(len(vectors), ADD_AT_ONCE), 1, openmp_threads=workers)

    def search(self, queries: Vectors, count: int) -> Nearest:
        faiss = _faiss()
        breadth = faiss.SearchParametersHNSW(efSearch=max(count, LEAST_SEARCH_BREADTH))
        return self._index.search(queries.astype(np.float32), count, params=breadth)

    def to_arrays(self) -> dict[str, Int32s]:
        """Each node's number of levels, all links node by node, and where a search starts."""
        faiss = _faiss()
        hnsw = self._index.hnsw
        return {
            "levels": faiss.vector_to_array(hnsw.levels),
            "links": faiss.vector_to_array(hnsw.neighbors),
            "entry": np.array([hnsw.entry_point], np.int32),
        }

    @classmethod
    def from_arrays(cls, vectors: Vectors, levels: Int32s, links: Int32s, entry: Int32s) -> "Graph":
        faiss = _faiss()
        graph = cls(vectors.shape[1])
        index, hnsw = graph._index, graph._index.hnsw
        most_levels = hnsw.cum_nneighbor_per_level.size() - 1
        offsets = _checked_offsets(levels, links, entry, len(vectors), most_levels)

        for ids in blocks(len(vectors), ADD_AT_ONCE):
            index.storage.add_sa_codes(_jittered(vectors[ids], ids[0]).view(np.uint8) ^ 0x80)
        index.ntotal = len(vectors)
        faiss.copy_array_to_vector(levels, hnsw.levels)
        faiss.copy_array_to_vector(links, hnsw.neighbors)
        faiss.copy_array_to_vector(offsets.astype(np.uint64), hnsw.offsets)
        hnsw.entry_point, hnsw.max_level = int(entry[0]), int(levels.max()) - 1
        return graph


def _jittered(vectors: Vectors, first_id: int) -> Vectors:
    """Equal vectors would fill each other's links and close off the rest of their kind."""
    table = _jitter(vectors.shape[1])
    return vectors.clip(-126, 126) + table[(first_id + np.arange(len(vectors))) % len(table)]


@functools.cache
def _jitter(dim: int) -> Vectors:
    steps = np.array([-1, 1] + [0] * 22, np.int8)
    return np.random.RandomState(0).choice(steps, (4093, dim))


def _checked_offsets(
    levels: Int32s, links: Int32s, entry: Int32s, size: int, most_levels: int
) -> Ids:
    """Where each node's links start. A search of a graph that passes stays within its arrays."""

    def check(is_valid: object, what: str) -> None:
        if not is_valid:
            raise ModelFileError(f"damaged: its graph has {what}")

    check(size > 0 and len(levels) == size and len(entry) == 1, "the wrong size")
    check(levels.min() >= 1 and levels.max() <= most_levels, "a level out of range")
    check(0 <= entry[0] < size and levels[entry[0]] == levels.max(), "a bad entry point")
    offsets = np.concatenate([[0], np.cumsum(levels + 1, dtype=np.int64) * LINKS])
    check(len(links) == offsets[-1], "the wrong number of links")
    check(links.min() >= -1 and links.max() < size, "a link out of range")
    for level in range(1, levels.max()):
        starts = offsets[:-1][levels > level] + (level + 1) * LINKS
        targets = links.reshape(-1, LINKS)[starts // LINKS]
        check(np.all(levels[targets[targets >= 0]] > level), "a link to a node of a lower level")
    return offsets
