"""Number things by group: those that are equal, or those that are tied directly or through others."""

from collections.abc import Hashable, Iterable

import numpy as np

from ranker.features.support.arrays import Array


def numbered(keys: Iterable[Hashable]) -> Array:
    """Number the keys from 0 as they first appear, so that equal keys share a number."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def tied_groups(ties: Iterable[Iterable[Hashable]]) -> Array:
    """Number the items, given the ties of each, so that those that share a tie share a number."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first_with: dict[Hashable, int] = {}
    each = [[first_with.setdefault(tie, item) for tie in own] for item, own in enumerate(ties)]
    pairs = np.array([(item, first) for item, own in enumerate(each) for first in own], int).reshape(-1, 2)
    graph = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(each),) * 2)
    return connected_components(graph, directed=False)[1]
