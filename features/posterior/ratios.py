"""Likelihood ratios: how much likelier a finding is under a profile than under the average profile."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from features.arrays import Array, Rows
from features.ontology import Ontology
from features.posterior.settings import RAREST_SHARE, SIZE_OFFSET, Shape

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class RatioTable:
    """A row a term and a column a profile. Rows that are mostly full are quicker kept whole."""

    whole: Array
    whole_row: Array  # each term's row in `whole`, or -1
    rest: Rows

    @classmethod
    def of(cls, ratios: "csr_array", whole_terms: Array, added: Array | float = 0) -> Self:
        whole_row = np.full(ratios.shape[0], -1, np.int32)
        whole_row[whole_terms] = np.arange(len(whole_terms))
        whole = (ratios[whole_terms].toarray() + added).astype(np.float32)
        return cls(whole, whole_row, Rows.from_sparse(scaled_rows(ratios, whole_row < 0)))

    def mix(self, terms: Array, shares: Array) -> Array:
        """Return `shares` times the terms' rows."""
        rows = self.whole_row[terms]
        is_whole = rows >= 0
        mixed = shares[:, is_whole] @ self.whole[rows[is_whole]]
        lines, places = np.nonzero(shares * ~is_whole)
        rest = self.rest.take(terms[places])
        lengths = rest.lengths()
        cells = (lines * mixed.shape[1]).repeat(lengths) + rest.items
        np.add.at(mixed.ravel(), cells, shares[lines, places].repeat(lengths) * rest.weights)
        return mixed


def scaled_rows(matrix: "csr_array", factors: Array) -> "csr_array":
    scaled = matrix.copy()
    scaled.data *= factors.repeat(np.diff(scaled.indptr))
    scaled.eliminate_zeros()
    return scaled


def spread(profiles: "csr_array", ontology: Ontology, decay: float) -> "csr_array":
    """Count each finding towards its ancestors too."""
    above = ontology.ancestors
    return profiles @ Rows(above.starts, above.items, (1 + above.weights) ** -decay).to_sparse(len(ontology))


def likelihood_ratios(profiles: "csr_array", ontology: Ontology, shape: Shape, counts: Array) -> "csr_array":
    """Turn profiles (rows) into weighted ratios, a row a term. `counts` says how many each one pools."""
    likelihoods = spread(profiles, ontology, shape.decay)
    likelihoods.data **= shape.saturation
    likelihoods = scaled_rows(likelihoods, (profiles.sum(axis=1) + SIZE_OFFSET) ** -shape.dilution)
    average = likelihoods.sum(axis=0) / max(1, np.count_nonzero(counts))
    average += RAREST_SHARE * average[ontology.is_phenotype].max(initial=0) + 1e-12
    return scaled_rows(scaled_rows(likelihoods, weights(shape, counts)).T.tocsr(), 1 / average)


def weights(shape: Shape, counts: Array) -> Array:
    return (counts > 0) * shape.weight * counts.astype(np.float32) ** shape.growth


def related_ratios(genes: "csr_array", diseases: "csr_array", ontology: Ontology, terms: Array) -> Array:
    """Return each term's ratio for each gene, from the diseases that share the gene's findings."""
    outcomes = spread(diseases, ontology, 0)[:, terms].toarray()
    average = outcomes.mean(axis=0) + 1e-9
    shares = _as_shares(diseases).T.tocsr()
    given_finding = (shares @ outcomes + 0.02 * average) / (shares.sum(axis=1)[:, None] + 0.02)
    ratios = _as_shares(genes) @ given_finding
    return (ratios / (ratios.sum(axis=0) / max(1, np.count_nonzero(np.diff(genes.indptr))) + 1e-9)).T


def _as_shares(profiles: "csr_array") -> "csr_array":
    return scaled_rows(profiles, 1 / np.maximum(profiles.sum(axis=1), 1e-9))
