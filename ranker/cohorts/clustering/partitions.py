"""Cut a cohort into a given number of clusters, or into the number that suits it."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from ranker.cohorts.clustering.layouts import LAYOUTS, neighbour_ties, spectral
from ranker.cohorts.clustering.quality import sample
from ranker.features.support.arrays import Array
from ranker.features.support.grouping import numbered

K_MEANS, HIERARCHICAL, SPECTRAL = "k-means", "hierarchical", "spectral"
MOST_COUNTED_ON = 2_000  # patients; a larger cohort's number of clusters is chosen on a sample
MOST_CLUSTERS_TRIED = 50
PATIENCE = 4  # cuts in a row that are no better

Cut = Callable[[int], Array]  # each patient's cluster, given how many there are to be


def partition(
    distances: Array, clusters: int | None, method: str, space: str, twins: Array, seed: int
) -> Array:
    """Return each patient's cluster. Identical patients share a number in `twins`."""

    def cut_of(distances: Array, twins: Array) -> Cut:
        return _k_means(distances, space, twins, seed) if method == K_MEANS else _hierarchical(distances)

    if clusters is None:
        drawn = sample(np.arange(len(twins)), MOST_COUNTED_ON, seed)
        among, own = distances[np.ix_(drawn, drawn)], numbered(twins[drawn].tolist())
        clusters = _most_modular(cut_of(among, own), among, own.max() + 1) if own.any() else 2
    return cut_of(distances, twins)(clusters)


def _k_means(distances: Array, space: str, twins: Array, seed: int) -> Cut:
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


def _hierarchical(distances: Array) -> Cut:
    """Ward's linkage: the others leave a few outliers beside one large cluster."""
    # SciPy's squareform would hold one more copy of the pairs.
    pairs = np.concatenate([row[number + 1 :] for number, row in enumerate(distances)], dtype=np.float64)
    tree = linkage(pairs, "ward")
    order = np.arange(len(tree), dtype=float)  # cutting by height could not part merges that tie
    return lambda clusters: fcluster(tree, clusters, "maxclust_monocrit", monocrit=order)


def _most_modular(cut: Cut, distances: Array, most: int) -> int:
    """Count the clusters that keep the most ties between neighbours inside, beyond what chance would.

    The silhouette keeps rising as clusters of sparse findings are split, so it would choose too many.
    """
    ties = neighbour_ties(distances, 3).tocoo()
    shares, modularities = ties.data / ties.data.sum(), {}
    for clusters in range(2, min(most, MOST_CLUSTERS_TRIED) + 1):
        labels = cut(clusters)
        inside = shares[labels[ties.row] == labels[ties.col]].sum()
        modularities[clusters] = inside - (np.bincount(labels[ties.row], shares) ** 2).sum()
        best = max(modularities, key=modularities.__getitem__)
        if clusters - best >= PATIENCE:
            break
    return best
