"""Lend a gene the phenotype scores of the disease genes that share its functions, pathways and partners.

No phenotype edge is used and no gene is its own neighbour, so a gene is judged alike before and after its
first disease is published.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from features.arrays import Array, Rows
from features.graph.edges import Biology, biology_graph

NEIGHBOURS = 50
DOUBT = (
    0.1  # the weight of the average disease gene, which a gene with few or distant neighbours falls back on
)
GENES_AT_ONCE = 1000


@dataclass(frozen=True)
class Neighbours:
    lenders: Array  # the disease genes
    nearest: Rows  # gene -> places among the lenders, with the cosine between the two genes' edges

    @classmethod
    def build(cls, biology: Biology, has_disease: Array) -> Self:
        from scipy.sparse import csr_array, eye_array, vstack
        from sklearn.feature_extraction.text import TfidfTransformer

        lenders, genes = np.flatnonzero(has_disease).astype(np.int32), len(has_disease)
        edges = biology_graph(biology, genes)[:genes]
        # With an edge to itself, a gene shares one with each of its partners.
        edges = TfidfTransformer().fit_transform(edges + eye_array(*edges.shape, dtype=np.float32))
        of_lenders, parts = edges[lenders].T.tocsr(), []
        for first in range(0, genes, GENES_AT_ONCE):
            cosines = (edges[first : first + GENES_AT_ONCE] @ of_lenders).toarray()
            cosines[np.arange(first, first + len(cosines))[:, None] == lenders] = 0
            if len(lenders) > NEIGHBOURS:
                np.put_along_axis(cosines, np.argpartition(-cosines, NEIGHBOURS)[:, NEIGHBOURS:], 0, axis=1)
            parts.append(csr_array(cosines))
        return cls(lenders, Rows.from_sparse(vstack(parts)))

    def smoothed(self, lender_scores: Array, genes: Array) -> Array:
        """Return how much better each gene's neighbours score than the average lender, which gives 0."""
        # The exponential lets a few neighbours that fit well outweigh many that do not.
        fit = np.exp((lender_scores - lender_scores.mean()) / (lender_scores.std() + 1e-9))
        fit /= fit.mean()
        near = self.nearest.take(genes)
        lent = near.reduce(np.add, near.weights * fit.take(near.items))
        return np.log((lent + DOUBT) / (near.reduce(np.add, near.weights) + DOUBT))
