"""The subscores that rest on the gene graph, and so reach genes that no source gives a finding."""

import numpy as np

from features.arrays import Array
from features.comparison import Comparison


def ppar(comparison: Comparison, genes: Array) -> Array:
    graph = comparison.knowledge.embeddings.ppar
    return np.zeros(len(genes)) if graph is None else graph.scores(comparison, genes)


def ppar_link(comparison: Comparison, genes: Array) -> Array:
    graph = comparison.knowledge.embeddings.ppar
    return np.zeros(len(genes)) if graph is None else graph.best_link(comparison, genes)


def ppar_parent(comparison: Comparison, genes: Array) -> Array:
    graph = comparison.knowledge.embeddings.ppar
    return np.zeros(len(genes)) if graph is None else graph.parent_score(comparison, genes)


def neighbours(comparison: Comparison, genes: Array) -> Array:
    """Return how well the patient fits each gene's neighbours among the disease genes."""
    graph = comparison.knowledge.embeddings.neighbours
    if graph is None:
        return np.zeros(len(genes))
    return graph.smoothed(comparison.fit.slot_likelihoods[comparison.knowledge.slots[graph.lenders]], genes)
