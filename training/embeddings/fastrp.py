"""Fast random projection (Chen et al. 2019), with PPAR's settings."""

from typing import TYPE_CHECKING

import numpy as np

from ranker.features.support.arrays import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ITERATION_WEIGHTS = (2, 1.5, 1.2, 1, 0.8, 0.6, 0.4, 0.2)
NORMALISATION_STRENGTH = -0.75
_SIGNS = np.array([-1, 1, 0, 0, 0, 0], np.float32)


def fastrp(graph: "csr_array", dimensions: int, seed: int) -> Array:
    """Return a unit vector for each node, or zeros for one without an edge."""
    degrees = np.diff(graph.indptr)
    linked = np.flatnonzero(degrees)
    graph = graph[linked][:, linked]
    step = _SIGNS[np.random.default_rng(seed).integers(6, size=(len(linked), dimensions), dtype=np.uint8)]
    step *= degrees[linked, None] ** NORMALISATION_STRENGTH
    total = np.zeros_like(step)
    for weight in ITERATION_WEIGHTS:
        # The neighbours' sum points the same way as their mean.
        step = _normalised(graph @ step)
        total += np.float32(weight) * step
    vectors = np.zeros((len(degrees), dimensions), np.float32)
    vectors[linked] = _normalised(total)
    return vectors


def _normalised(vectors: Array) -> Array:
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-20)[:, None]
    return vectors
