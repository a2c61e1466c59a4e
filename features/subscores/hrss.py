"""The best-match average of hybrid relative specificity similarity (Wu et al. 2013)."""

import numpy as np

from features.arrays import Array, Rows
from features.comparison import Comparison


def hrss(comparison: Comparison, genes: Array, source: str) -> Array:
    profiles = comparison.knowledge.sources[source].gene_terms
    return comparison.by_gene(
        profiles, genes, lambda rows: best_match_average(comparison.similarity("hrss"), rows)
    )


def best_match_average(similarity: Array, profiles: Rows) -> Array:
    """Pool each patient term's best match in a profile with each profile term's best match in the patient."""
    terms = profiles.items.astype(np.intp)
    total = profiles.reduce(np.add, similarity.max(axis=0).take(terms))
    for row in similarity:
        total += profiles.reduce(np.maximum, row.take(terms))
    return total / (len(similarity) + profiles.lengths())
