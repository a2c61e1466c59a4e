"""Decision trees as flat arrays, so that scoring needs only NumPy."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ranker.features.support.arrays import Array

LEVELS_AT_ONCE = 5  # below the root; then the rows that have reached a leaf are put aside


class Tree(NamedTuple):
    """A node goes left where its feature is at most its threshold. A leaf's children are negative."""

    left: Array
    right: Array
    feature: Array
    threshold: Array
    value: Array


@dataclass(frozen=True)
class Trees:
    roots: Array
    children: Array  # left and right in turn; a leaf is both its own children
    feature: Array
    threshold: Array
    value: Array

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> Self:
        trees = list(trees)
        sizes = [len(tree.left) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        left, right, feature, threshold, value = (np.concatenate(part) for part in zip(*trees, strict=True))
        children = np.stack([left, right], axis=1) + roots.repeat(sizes)[:, None]
        children[left < 0] = np.flatnonzero(left < 0)[:, None]
        # Rounding a threshold up would send a feature that equals the rounded value the wrong way.
        rounded = threshold.astype(np.float32)
        rounded = np.where(rounded > threshold, np.nextafter(rounded, np.float32(-np.inf)), rounded)
        return cls(
            roots, children.ravel(), feature.clip(0).astype(np.int64), rounded, value.astype(np.float32)
        )

    @cached_property
    def extremes(self) -> Array:
        """The least and the most that `mean` can be."""
        is_leaf = self.children[::2] == np.arange(len(self.value))
        leaves = np.where(is_leaf, self.value, np.nan)
        return np.array([end.reduceat(leaves, self.roots).mean(dtype=float) for end in (np.fmin, np.fmax)])

    @cached_property
    def _by_side(self) -> tuple[Array, Array, Array]:
        """The tables again with two entries a node, so that a step down is one sum and one look-up."""
        return 2 * self.children, self.feature.repeat(2), self.threshold.repeat(2)

    def mean(self, features: Array) -> Array:
        """Return the trees' mean leaf value for each row of float32 features."""
        (count, width), (children, feature, threshold) = features.shape, self._by_side
        # The roots are the same for every row, so their features are whole columns.
        roots = 2 * self.roots
        nodes = children.take(roots + (features.take(feature[roots], axis=1) > threshold[roots])).ravel()
        offsets = np.arange(0, count * width, width).repeat(len(roots))
        places, values = np.arange(len(nodes)), np.empty(len(nodes))
        while len(nodes):
            for _ in range(LEVELS_AT_ONCE):
                cells = feature.take(nodes, mode="wrap")  # the quickest mode, as it checks least
                cells += offsets
                nodes += features.take(cells, mode="wrap") > threshold.take(nodes, mode="wrap")
                nodes = children.take(nodes, mode="wrap")
            values[places] = self.value.take(nodes >> 1)
            (inner,) = (children.take(nodes) != nodes).nonzero()
            nodes, offsets, places = nodes[inner], offsets[inner], places[inner]
        return values.reshape(count, len(roots)).mean(axis=1)
