"""The share of terms that a patient and a gene have in common, by exact id."""

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.support.arrays import Array, Rows


def jaccard(comparison: Comparison, genes: Array, source: str) -> Array:
    def overlap(profiles: Rows) -> Array:
        shared = profiles.reduce(np.add, comparison.is_observed.take(profiles.items))
        return shared / (len(comparison.patient.observed) + profiles.lengths() - shared)

    return comparison.by_gene(source, genes, overlap)
