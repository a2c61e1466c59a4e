"""The best-match average of Resnik similarity.

A best match is the IC of the most telling ancestor that the two sides share, so no pair of terms is compared.
"""

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.support.arrays import Array, Rows


def resnik(comparison: Comparison, genes: Array, source: str) -> Array:
    knowledge, ancestry = comparison.knowledge, comparison.ancestry(comparison.patient.observed)
    slots, count = knowledge.slots.take(genes), len(knowledge.sources[source].gene_terms)
    # For many genes, scoring every slot is the quicker.
    columns, places = (np.arange(count), slots) if len(slots) > count else (slots, slice(None))
    shared = knowledge.gene_reach[source].most_telling(ancestry, columns)
    patient_side = ancestry.content.take(shared).sum(axis=0)[places]

    def gene_side(rows: Rows) -> Array:
        return rows.reduce(np.add, comparison.best_matches.take(rows.items))

    sizes = knowledge.profile_sizes[source].take(genes)
    return (patient_side + comparison.by_gene(source, genes, gene_side)) / (len(ancestry.terms) + sizes)
