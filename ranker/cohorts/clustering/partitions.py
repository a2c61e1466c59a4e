"""Cut a cohort into a given number of clusters, or into the number that suits it."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from features.arrays import Array
from ranker.cohorts.clustering.layouts import LAYOUTS, spectral
from ranker.cohorts.clustering.quality import silhouettes

SPECTRAL = "spectral"
MOST_CLUSTERS_TRIED = 12

Cut = Callable[[int], Array]  # each patient's cluster, given how many there are to be


def k_means(distances: Array, space: str, twins: Array, seed: int) -> Cut:
    fixed = None if space == SPECTRAL else LAYOUTS[space](distances, seed)
    _, firsts, copies = np.unique(twins, return_index=True, return_counts=True)

    def cut(clusters: int) -> Array:
        if clusters == len(firsts):
            return twins
        places = spectral(distances, clusters, seed) if fixed is None else fixed
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            means = KMeans(clusters, n_init=10, random_state=seed).fit(places[firsts], sample_weight=copies)
        return means.labels_[twins]

    return cut


def hierarchical(distances: Array) -> Cut:
    """Ward's linkage: the others leave a few outliers beside one large cluster."""
    # SciPy's squareform would hold one more copy of the pairs.
    pairs = np.concatenate([row[number + 1 :] for number, row in enumerate(distances)], dtype=np.float64)
    tree = linkage(pairs, "ward")
    order = np.arange(len(tree), dtype=float)  # cutting by height could not part merges that tie
    return lambda clusters: fcluster(tree, clusters, "maxclust_monocrit", monocrit=order)


def widest_silhouette(cut: Cut, distances: Array, most: int) -> tuple[Array, dict[int, float]]:
    """Return the best of the cuts into 2 or more clusters, and the mean silhouette of each."""
    cuts = {clusters: cut(clusters) for clusters in range(2, min(most, MOST_CLUSTERS_TRIED) + 1)}
    widths = {clusters: float(silhouettes(distances, labels).mean()) for clusters, labels in cuts.items()}
    return cuts[max(widths, key=widths.__getitem__)], widths
