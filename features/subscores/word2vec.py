"""The cosine between the mean term vectors of a patient and a gene."""

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.support.arrays import Array


def word2vec(comparison: Comparison, genes: Array, source: str) -> Array:
    knowledge = comparison.knowledge
    if knowledge.embeddings.term_vectors is None:
        return np.zeros(len(genes), np.float32)
    patient = comparison.direction
    vectors, slots = knowledge.gene_vectors[source], knowledge.slots[genes]
    return (vectors @ patient)[slots] if len(slots) > len(vectors) else vectors.take(slots, axis=0) @ patient
