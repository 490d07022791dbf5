"""Clusters of texts, by FAISS's spherical k-means on their vectors."""

import importlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from fastsim._search.arrays import Ids, blocks
from fastsim._search.rows import DistinctRows
from fastsim._search.vectors import Vectors

ROUNDS = 25
# The centres are found from a sample of this many rows for each cluster, or at least this many.
ROWS_A_CLUSTER, LEAST_SAMPLE = 256, 20_000
# K-means starts at random, so a small problem is solved many times and the best is kept.
MOST_STARTS, COMPARISONS_A_ROUND = 32, 2_000_000
SUM_AT_ONCE = 8192


def find_clusters(rows: DistinctRows, count: int, workers: int) -> tuple[Ids, Ids]:
    """The label of each row, or -1; and each cluster's row that is nearest to its mean."""
    if count > len(rows):
        raise ValueError(f"can't make {count:,} clusters of {len(rows):,} distinct texts")
    vectors = rows.columns[0].vectors
    centres = Vectors.from_floats(_centres(rows, count))
    cosines, nearest = centres.nearest(vectors, 1, workers)
    labels = nearest[:, 0]
    _fill_empty(labels, cosines[:, 0], count)

    sizes = np.bincount(labels, rows.copies, count)
    first_members = np.unique(labels, return_index=True)[1]
    labels = np.argsort(np.lexsort([first_members, -sizes]))[labels]
    return rows.spread(labels, -1), rows.first_rows[_most_typical(rows, labels, count)]


def _centres(rows: DistinctRows, count: int) -> NDArray[np.float32]:
    size = max(ROWS_A_CLUSTER * count, LEAST_SAMPLE)
    sample = rows.ids[np.random.RandomState(0).permutation(rows.rows)[:size]]
    vectors = rows.columns[0].vectors
    faiss = importlib.import_module("faiss")
    k_means = faiss.Kmeans(
        vectors.dimensions,
        count,
        niter=ROUNDS,
        nredo=min(max(COMPARISONS_A_ROUND // (len(sample) * count), 1), MOST_STARTS),
        spherical=True,
        min_points_per_centroid=1,
        max_points_per_centroid=len(sample),
    )
    # OpenMP's settings and its pool belong to the calling thread. With a thread of our own, the
    # user's stay as they are, and no pool is left behind to hang a forked child.
    with ThreadPoolExecutor(1, initializer=faiss.omp_set_num_threads, initargs=(1,)) as thread:
        thread.submit(k_means.train, vectors[sample].floats()).result()
    return k_means.centroids


def _fill_empty(labels: Ids, cosines: NDArray[np.float32], count: int) -> None:
    """A cluster with no text takes the one that fits worst in a cluster of several."""
    sizes = np.bincount(labels, minlength=count)
    empty = np.flatnonzero(sizes == 0).tolist()
    for text in np.argsort(cosines, kind="stable") if empty else ():
        if empty and sizes[labels[text]] > 1:
            sizes[labels[text]] -= 1
            labels[text] = empty.pop()


def _most_typical(rows: DistinctRows, labels: Ids, count: int) -> Ids:
    vectors = rows.columns[0].vectors
    sums, fits = np.zeros((count, vectors.dimensions)), np.empty(len(rows))
    for ids in blocks(len(rows), SUM_AT_ONCE):
        np.add.at(sums, labels[ids], vectors[ids].floats() * rows.copies[ids, None])
    for ids in blocks(len(rows), SUM_AT_ONCE):
        fits[ids] = np.einsum("ij,ij->i", vectors[ids].floats(), sums[labels[ids]])
    order = np.lexsort([-fits, labels])
    return order[np.searchsorted(labels[order], np.arange(count))]
