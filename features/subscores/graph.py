"""The subscores that rest on the gene graph, and so reach genes that no source gives a finding."""

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.sources.source import HPOA
from ranker.features.support.arrays import Array, Rows


def ppar(comparison: Comparison, genes: Array) -> Array:
    """Return PPAR's M + S · sd(M)."""
    graph = comparison.knowledge.embeddings.ppar
    if graph is None:
        return np.zeros(len(genes))
    best = graph.best_link(ppar_terms(comparison), np.concatenate([genes, graph.yardstick]))
    return best[: len(genes)] + ppar_parent(comparison, genes) * best[len(genes) :].std()


def ppar_terms(comparison: Comparison) -> Array:
    """Return the patient's terms that HPO gives to some gene, or all if there is none.

    The paper's matrix has no column for the others. Being the rarest, they would decide M.
    """
    observed = comparison.patient.observed
    linked = observed[np.isin(observed, comparison.knowledge.sources[HPOA].gene_terms.items)]
    return linked if len(linked) else observed


def ppar_parent(comparison: Comparison, genes: Array) -> Array:
    """Return PPAR's S: how many of the patient's terms HPO gives each gene, times how rare they are."""
    graph = comparison.knowledge.embeddings.ppar
    if graph is None:
        return np.zeros(len(genes))

    def score(terms: Rows) -> Array:
        hits = np.flatnonzero(comparison.is_observed.take(terms.items))
        owners = terms.starts.searchsorted(hits, "right") - 1
        rarity = np.bincount(owners, 1 - graph.term_shares[terms.items[hits]], len(terms))
        return np.bincount(owners, minlength=len(terms)) * rarity

    return comparison.by_gene(HPOA, genes, score)


def neighbours(comparison: Comparison, genes: Array) -> Array:
    """Return how well the patient fits each gene's neighbours among the disease genes."""
    graph = comparison.knowledge.embeddings.neighbours
    if graph is None:
        return np.zeros(len(genes))
    return graph.smoothed(
        comparison.inference.slot_likelihoods[comparison.knowledge.slots[graph.lenders]], genes
    )
