"""What one observed term says of every disease and gene. It is remembered, since patients share terms."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ranker.features.posterior.tables import Posterior
from ranker.features.posterior.terms import back_off_weights
from ranker.features.support.arrays import Array
from ranker.features.vocabulary.ontology import Ontology

REMEMBERED_BYTES = 128 * 2**20


class Ratios(NamedTuple):
    shares: Array  # of the term's ratio that each of its ancestors gives
    by_disease: Array  # each disease's ratio from its own findings
    logs: Array  # each hypothesis's log-ratio, from its disease's findings and its gene's


class TermRatios:
    def __init__(self, posterior: Posterior, ontology: Ontology) -> None:
        self.posterior, self.ontology = posterior, ontology
        size = 4 * (len(posterior.disease_weights) + len(posterior.total_weights))
        self.of = lru_cache(maxsize=REMEMBERED_BYTES // max(2**10, size))(
            partial(_ratios, posterior, ontology)
        )


def _ratios(posterior: Posterior, ontology: Ontology, term: int) -> Ratios:
    ancestors, edges = ontology.ancestors[term], ontology.ancestors.weights_of(term)
    content = posterior.content.take(ancestors)
    weights = back_off_weights(
        posterior.parameters.back_off, edges, content, posterior.content[term] - content
    )
    shares = (weights / weights.sum()).astype(np.float32)
    by_disease = posterior.disease_ratios.mix(ancestors, shares)
    by_slot = posterior.gene_ratios.mix(ancestors, shares) + posterior.parameters.noise
    ratios = by_slot.take(posterior.hypothesis_slots, mode="wrap")  # the quickest, as it checks least
    ratios += by_disease.take(posterior.hypothesis_diseases, mode="wrap")
    ratios /= posterior.total_weights
    return Ratios(shares, by_disease, np.log(ratios, out=ratios))
