"""Rank the diseases that could explain a patient."""

from typing import NamedTuple

import numpy as np

from ranker.features.evidence.further import FurtherEvidence
from ranker.features.sources.source import CURATED
from ranker.features.subscores.disease_fit import disease_log_probabilities
from ranker.features.subscores.phenoss import VARIANTS, disease_log_odds
from ranker.features.support.arrays import Array
from ranker.scoring.ranking import Ranking
from ranker.scoring.selection import GeneOrigin

TIE = 1e-5  # single-precision sums can part two diseases of the same findings by this much


class RankedDisease(NamedTuple):
    id: str  # OMIM's where it has one
    name: str
    rank: int  # ties take the worst
    score: float
    genes: tuple[str, ...]  # the best-ranked first
    other_ids: tuple[str, ...]  # of the same disease, in Orphanet and Mondo


def rank_diseases(ranking: Ranking, top: int) -> list[RankedDisease]:
    """Return the leading diseases, or all for 0. Given candidates, only their diseases are ranked."""
    comparison = ranking.comparison
    diagnoses, symbols = comparison.knowledge.diagnoses, comparison.knowledge.genes.symbols
    if variant := VARIANTS.get(ranking.method):
        scores = disease_log_odds(comparison, *variant)
    else:
        scores = disease_log_probabilities(comparison)
    if ranking.further:
        scores = scores + _further_log_ratios(ranking, ranking.further)
    possible = np.isfinite(scores)
    if ranking.candidates:
        possible &= diagnoses.of_genes(ranking.genes)
    ranked = np.flatnonzero(possible)
    ranked = ranked[(-scores[ranked]).argsort(kind="stable")]
    shown = ranked[: top or None]
    ranks = (-scores[ranked]).searchsorted(TIE - scores[shown], "right")

    places = np.full(len(symbols), len(ranking.genes))
    places[ranking.genes] = np.arange(len(ranking.genes))
    rows = []
    for diagnosis, rank in zip(shown.tolist(), ranks.tolist(), strict=True):
        id, *other_ids = diagnoses.all_ids(diagnosis)
        own = np.sort(places[diagnoses.genes[diagnosis]])
        genes = symbols.take(ranking.genes[own[own < len(ranking.genes)]])
        rows.append(
            RankedDisease(
                id, diagnoses.names[diagnosis], rank, float(scores[diagnosis]), tuple(genes), tuple(other_ids)
            )
        )
    return rows


def _further_log_ratios(ranking: Ranking, further: FurtherEvidence) -> Array:
    """Return each diagnosis's mean ratio over its genes, weighted by how often each is its cause."""
    knowledge, pairs = ranking.model.knowledge, further.pairs
    diagnoses, posterior = knowledge.diagnoses, knowledge.posterior
    # Place 0 gathers what belongs to no diagnosis.
    places = np.concatenate([[-1], *(diagnoses.of_profile[source] for source in CURATED)]) + 1
    priors = np.exp(
        posterior.hypotheses.weights + posterior.slot_prior[posterior.hypothesis_slots], dtype=float
    )

    def summed(diseases: Array, values: Array) -> Array:
        return np.bincount(places[diseases], values, len(diagnoses) + 1)[1:]

    weighed = summed(pairs.diseases, priors[pairs.hypotheses] * np.exp(further.log_ratios))
    # A gene that a VCF does not name has no variant, which counts against its diseases.
    counted = (
        slice(None) if ranking.origin is GeneOrigin.VCF and not ranking.phenotype_only else pairs.hypotheses
    )
    total = summed(posterior.hypotheses.items[counted], priors[counted])
    without_gene = np.full(len(diagnoses) + 1, -np.inf)
    by_disease = (piece.by_disease for piece in further.pieces if piece.by_disease is not None)
    np.maximum.at(without_gene, places, sum(by_disease, np.zeros(len(places))))
    means = np.log(weighed / np.maximum(total, 1e-300) + 1e-300)
    return np.where(total > 0, means, np.nan_to_num(without_gene[1:], neginf=0))
