"""Questions that are answered by ranking the same genes again, by the same method, with other findings."""

from dataclasses import replace
from typing import Any

import numpy as np

from ranker.explanations.evidence import evidence_at
from ranker.explanations.parts import GeneEvidence, Linchpin, Outcome, SecondGene
from ranker.features.knowledge.comparison import Comparison
from ranker.features.model.stored import MODEL_METHOD
from ranker.features.support.arrays import indices
from ranker.scoring.ranking import Ranking, best_first, in_order

MOST_LEFT_OUT = 15  # findings, each of which costs a ranking
RIVALS = 4  # the leading genes that are compared
SECOND_GENE_FINDINGS = 2
SECOND_GENE_PROBABILITY = 0.5


def linchpins(ranking: Ranking) -> tuple[list[Linchpin], int]:
    """Leave out one finding at a time. Return those that cost the leader its place, and the number tried."""
    comparison, ontology = ranking.comparison, ranking.model.knowledge.ontology
    observed, leader = comparison.patient.observed, ranking.genes[0]
    if len(observed) < 2 or ranking.scores[0] == ranking.scores[1]:
        return [], 0
    fit = comparison.inference
    support = fit.term_points(fit.best_hypotheses(ranking.genes[: 1 + RIVALS]))
    tried = (np.min(support[1:], axis=0) - support[0]).argsort(kind="stable")[:MOST_LEFT_OUT]
    found = []
    for place in tried.tolist():
        other = with_findings(ranking, observed=np.delete(observed, place))
        if sure_lead(ranking, other):
            continue
        without = ranked_again(ranking, other)
        if without.genes[0] != leader:
            term = observed[place]
            found.append(
                Linchpin(
                    ontology.id(term),
                    ontology.labels[term],
                    without.rank_of(leader) or 0,
                    outcome_of(without),
                )
            )
    return sorted(found, key=lambda linchpin: -linchpin.rank_without), len(tried)


def second_gene(ranking: Ranking, leader: GeneEvidence) -> SecondGene | None:
    """Rank by the findings that the leader leaves over. Name the winner only if it is likelier than not."""
    if len(leader.unexplained) < SECOND_GENE_FINDINGS or not ranking.confidence:
        return None
    ontology, patient = ranking.model.knowledge.ontology, ranking.comparison.patient
    left_over = indices(term for term in patient.observed.tolist() if ontology.id(term) in leader.unexplained)
    rest = ranked_again(ranking, with_findings(ranking, observed=left_over, text=""))
    if rest.genes[0] == ranking.genes[0] or (outcome_of(rest).probability or 0) < SECOND_GENE_PROBABILITY:
        return None
    (second,) = evidence_at(rest, [0])
    explains = [id for id in leader.unexplained if id not in second.unexplained]
    if len(explains) < SECOND_GENE_FINDINGS:
        return None
    return SecondGene(
        second.gene, ranking.rank_of(rest.genes[0]) or 0, second.disease, second.disease_name, explains
    )


def with_findings(ranking: Ranking, **changes: Any) -> Comparison:
    return ranking.comparison.with_patient(replace(ranking.comparison.patient, **changes))


def ranked_again(ranking: Ranking, comparison: Comparison) -> Ranking:
    genes, scores = in_order(ranking.model, ranking.method, comparison, ranking.unranked, ranking.further)
    return replace(ranking, comparison=comparison, genes=genes, scores=scores)


def sure_lead(ranking: Ranking, comparison: Comparison) -> Ranking | None:
    """Return the ranking that is worst for the leader, if even that has it first.

    The trees can move a score only so far, so where the posterior's lead is wide they need not be asked.
    """
    if ranking.method != MODEL_METHOD:
        return None
    leader, genes = ranking.genes[0], ranking.unranked
    least, most = ranking.model.combiner.bounds(comparison, genes)
    genes, scores = best_first(genes, np.where(genes == leader, least, most), comparison, ranking.further)
    is_sure = genes[0] == leader and scores[0] > scores[1]
    return replace(ranking, comparison=comparison, genes=genes, scores=scores) if is_sure else None


def outcome_of(ranking: Ranking) -> Outcome:
    probability = float(ranking.confidence.probabilities[0]) if ranking.confidence else None
    return Outcome(ranking.model.knowledge.genes.symbols[ranking.genes[0]], probability)
