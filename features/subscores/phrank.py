"""The information in the ancestors that a patient and a gene share (Jagadeesh et al. 2019)."""

import numpy as np

from features.arrays import Array
from features.comparison import Comparison


def phrank(comparison: Comparison, genes: Array, source: str) -> Array:
    knowledge = comparison.knowledge
    compiled = knowledge.sources[source]
    scores = np.zeros(len(compiled.gene_terms))
    for term in comparison.closure.tolist():
        slots, parents = compiled.genes_under[term], knowledge.ontology.parents[term]
        if len(slots) and len(parents):
            under_parents = compiled.genes_under[parents[0]]
            if len(parents) > 1:
                under_parents = np.flatnonzero(np.bincount(compiled.genes_under.take(parents).items))
            scores[slots] += np.log2(len(under_parents) / len(slots))
    return scores[knowledge.slots[genes]]
