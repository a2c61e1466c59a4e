"""The best-match average of Resnik similarity.

A best match is the IC of the most telling ancestor that the two sides share, so no pair of terms is compared:
each of the patient's ancestors writes its IC to all that lies below it, the most telling last.
"""

import numpy as np

from features.arrays import Array
from features.comparison import Comparison


def resnik(comparison: Comparison, genes: Array, source: str) -> Array:
    knowledge = comparison.knowledge
    compiled, content = knowledge.sources[source], knowledge.information.content
    best_for_term = np.zeros(len(knowledge.ontology), np.float32)
    slots_under = {}
    for ancestor in comparison.closure[content[comparison.closure] > 0].tolist():
        best_for_term[knowledge.ontology.descendants[ancestor].astype(np.intp)] = content[ancestor]
        slots_under[ancestor] = compiled.genes_under[ancestor].astype(np.intp)

    best_in_gene = np.zeros((len(comparison.lineages), len(compiled.gene_terms)), np.float32)
    for row, best in enumerate(best_in_gene):
        for ancestor in comparison.lineages[row].tolist():
            if ancestor in slots_under:
                best[slots_under[ancestor]] = content[ancestor]

    slots = knowledge.slots[genes]
    gene_side = comparison.by_gene(
        compiled.gene_terms, genes, lambda rows: rows.reduce(np.add, best_for_term.take(rows.items))
    )
    return (best_in_gene.sum(axis=0)[slots] + gene_side) / (
        len(best_in_gene) + compiled.gene_terms.lengths()[slots]
    )
