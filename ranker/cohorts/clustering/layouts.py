"""Place patients in a few dimensions, given their distances."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh

from ranker.cohorts.clustering.distances import blocks
from ranker.features.knowledge.vectors import unit
from ranker.features.support.arrays import Array

MOST_NEIGHBOURS = 100
BACKGROUND = 0.2  # a faint tie between all patients, so that no outlying few take a dimension
SOLVED_EXACTLY = 500  # patients


def nearest(distances: Array, count: int) -> Array:
    """Return each patient's nearest others, the nearest first."""
    neighbours = np.empty((len(distances), count), np.int64)
    for rows in blocks(len(distances)):
        block = distances[rows].copy()
        np.fill_diagonal(block[:, rows], np.inf)
        near = block.argpartition(count - 1, axis=1)[:, :count]
        neighbours[rows] = np.take_along_axis(near, np.take_along_axis(block, near, 1).argsort(axis=1), 1)
    return neighbours


def neighbour_ties(distances: Array, clusters: int) -> csr_array:
    """Tie each patient to as many nearest others as a cluster would hold, the nearer the more strongly."""
    size = len(distances)
    count = int(np.clip(size // clusters, 1, min(MOST_NEIGHBOURS, size - 1)))
    neighbours = nearest(distances, count)
    # In a small cohort the ranks reach patients with nothing in common, who must not count as neighbours.
    apart = np.take_along_axis(distances, neighbours, 1) > distances.max() - 1e-6
    weights = np.where(apart, 1e-6, 1 - np.arange(count) / count)
    ties = csr_array((weights.ravel(), neighbours.ravel(), np.arange(size + 1) * count), shape=(size, size))
    return ties + ties.T


def spectral(distances: Array, clusters: int, seed: int) -> Array:
    """Embed the network of nearest neighbours, in which clusters are rounder than in the distances."""
    size, ties = len(distances), neighbour_ties(distances, clusters)
    degrees = ties.sum(axis=1)
    faint = BACKGROUND * degrees.mean()
    scale = (degrees + faint)[:, None] ** -0.5

    def step(vectors: Array) -> Array:
        scaled = scale * vectors.reshape(size, -1)
        return scale * (ties @ scaled + faint * scaled.mean(axis=0))

    values, vectors = _leading(step, size, 2 * clusters, seed)
    return unit(vectors * values.clip(1e-3))


def mds(distances: Array, seed: int) -> Array:
    """Classical scaling. Only two axes are solved for, where scikit-learn's solves for all."""
    squares = distances.astype(np.float64) ** 2

    def step(vectors: Array) -> Array:
        product = squares @ (vectors - vectors.mean(axis=0))
        return (product.mean(axis=0) - product) / 2

    values, vectors = _leading(step, len(distances), 2, seed)
    return vectors * np.sqrt(values.clip(0))


def tsne(distances: Array, seed: int) -> Array:
    from sklearn.manifold import TSNE

    perplexity = min(30, max(1, (len(distances) - 1) / 3))
    embedder = TSNE(
        metric="precomputed", init="random", perplexity=perplexity, max_iter=500, random_state=seed
    )
    return embedder.fit_transform(distances.copy())


def umap(distances: Array, seed: int) -> Array:
    with warnings.catch_warnings(action="ignore"):  # of TensorFlow, threads and inverse transforms
        from umap import UMAP

        count = min(15, len(distances) - 1)
        embedder = UMAP(
            count, metric="precomputed", init="spectral" if count == 15 else "random", random_state=seed
        )
        return embedder.fit_transform(distances)


def _leading(step: Callable[[Array], Array], size: int, count: int, seed: int) -> tuple[Array, Array]:
    """Return a symmetric operator's largest eigenvalues and their vectors, the largest first."""
    if size <= max(SOLVED_EXACTLY, 2 * count):
        values, vectors = np.linalg.eigh(step(np.eye(size)))
    else:
        start = np.random.default_rng(seed).normal(size=size)
        values, vectors = eigsh(
            LinearOperator((size, size), step, dtype=float), count, which="LA", v0=start, tol=1e-6
        )
    return values[::-1][:count], vectors[:, ::-1][:, :count]


LAYOUTS: dict[str, Callable[[Array, int], Array]] = {"mds": mds, "tsne": tsne, "umap": umap}
