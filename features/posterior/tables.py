"""The tables that inference reads: the ingredients, under one set of parameters."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from ranker.features.posterior.ingredients import Ingredients
from ranker.features.posterior.links import Diseases
from ranker.features.posterior.parameters import Parameters
from ranker.features.posterior.pools import scaled_rows
from ranker.features.support.arrays import Array, Rows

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
        """Add up the terms' rows, each times its share."""
        rows = self.whole_row.take(terms)
        is_whole = rows >= 0
        mixed = shares[is_whole].dot(self.whole.take(rows[is_whole], axis=0))
        starts, items, weights = self.rest.starts.item, self.rest.items, self.rest.weights
        for term, row, share in zip(terms.tolist(), rows.tolist(), shares.tolist(), strict=True):
            if row < 0 and (first := starts(term)) < (end := starts(term + 1)):
                np.add.at(mixed, items[first:end], share * weights[first:end])
        return mixed


@dataclass(frozen=True)
class Posterior:
    parameters: Parameters
    content: Array  # each term's IC
    slots: Array
    prior: Array  # each gene's log-probability
    slot_prior: Array  # the same, added up by slot
    diseases: Diseases
    gene_ratios: RatioTable
    disease_ratios: RatioTable
    source_ratios: dict[str, Rows]  # each source's part of the gene ratios, to explain them
    hypotheses: Rows  # slot -> disease 0 and then its own, with their log-probabilities
    disease_weights: Array
    total_weights: Array  # for each hypothesis: what its mixed ratio is divided by

    @classmethod
    def compile(cls, ingredients: Ingredients, parameters: Parameters) -> Self:
        hypotheses, disease_pool = ingredients.hypotheses, ingredients.disease_pool
        parts = {name: pool.ratios(parameters.shape(name)) for name, pool in ingredients.gene_pools.items()}
        gene_ratios = sum(part.to_sparse(len(hypotheses.diseases)) for part in parts.values())
        disease_ratios = disease_pool.ratios(parameters.disease).to_sparse(len(disease_pool.sizes))
        mostly_full = np.flatnonzero(disease_pool.under.lengths() > len(disease_pool.sizes) / 16)
        prior = ingredients.figures.log_prior(parameters)
        prior = (prior - np.logaddexp.reduce(prior)).astype(np.float32)
        return cls(
            parameters=parameters,
            content=ingredients.content,
            slots=ingredients.slots,
            prior=prior,
            slot_prior=np.log(np.bincount(ingredients.slots, np.exp(prior)) + 1e-30).astype(np.float32),
            diseases=ingredients.diseases,
            gene_ratios=RatioTable.of(
                gene_ratios, ingredients.common_terms, parameters.related * ingredients.related
            ),
            disease_ratios=RatioTable.of(disease_ratios, mostly_full),
            source_ratios=parts,
            hypotheses=replace(hypotheses.diseases, weights=hypotheses.log_probabilities(parameters)),
            disease_weights=disease_pool.weights(parameters.disease),
            total_weights=ingredients.total_weights(parameters),
        )

    @cached_property
    def hypothesis_slots(self) -> Array:
        return self.hypotheses.owners().astype(np.intp)

    @cached_property
    def hypothesis_diseases(self) -> Array:
        return self.hypotheses.items.astype(np.intp)
