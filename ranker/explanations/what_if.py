"""Questions that are answered by ranking the same genes again, by the same method, with other findings."""

from dataclasses import replace
from typing import Any

import numpy as np

from features.arrays import Array, indices
from features.comparison import Comparison
from ranker.explanations.evidence import gene_evidence
from ranker.explanations.matching import disease_profile
from ranker.explanations.parts import GeneEvidence, Linchpin, Outcome, Question, SecondGene
from ranker.ranking import Ranking

MOST_LEFT_OUT = 15  # findings; with the questions, this bounds an explanation at about two dozen rankings
RIVALS = 4  # the leading genes that a question should tell apart
QUESTIONS = 3
USUAL = 0.3  # the frequency from which a finding is expected with a disease
SECOND_GENE_FINDINGS = 2
SECOND_GENE_PROBABILITY = 0.5


def linchpins(ranking: Ranking) -> tuple[list[Linchpin], int]:
    """Leave out one finding at a time. Return those that cost the leader its place, and the number tried."""
    comparison, ontology = ranking.comparison, ranking.model.knowledge.ontology
    observed, leader = comparison.patient.observed, ranking.genes[0]
    if len(observed) < 2 or ranking.scores[0] == ranking.scores[1]:
        return [], 0
    support = [comparison.fit.evidence(gene).observed for gene in ranking.genes[: 1 + RIVALS].tolist()]
    tried = (np.min(support[1:], axis=0) - support[0]).argsort(kind="stable")[:MOST_LEFT_OUT]
    found = []
    for place in tried.tolist():
        without = _again(ranking, np.delete(observed, place), comparison.patient.excluded)
        if without.genes[0] != leader:
            term = observed[place]
            found.append(
                Linchpin(ontology.id(term), ontology.labels[term], _rank(without, leader), _outcome(without))
            )
    return sorted(found, key=lambda linchpin: -linchpin.rank_without), len(tried)


def questions(ranking: Ranking) -> list[Question]:
    """Choose the findings whose answer would say most about which of the leaders' diseases it is."""
    comparison, knowledge = ranking.comparison, ranking.model.knowledge
    ontology, patient = knowledge.ontology, comparison.patient
    diseases = comparison.fit.best_diseases(ranking.genes[:RIVALS])
    rivals, profiles = (
        ranking.genes[:RIVALS][diseases > 0],
        [disease_profile(knowledge, d) for d in diseases if d],
    )
    if len(rivals) < 2:
        return []
    frequencies = np.zeros((len(rivals), len(ontology)), np.float32)
    for row, profile in zip(frequencies, profiles, strict=True):
        above = ontology.ancestors.take(profile.terms)
        np.maximum.at(row, above.items, profile.frequencies.repeat(above.lengths()))
    recorded = np.concatenate([patient.observed, patient.excluded])
    terms = np.setdiff1d(np.concatenate([profile.terms for profile in profiles]), _in_line(ranking, recorded))
    # By rank and not by probability, so that there is still a question when the leader is far ahead.
    gains = _information_gains(frequencies[:, terms], 1 / (1 + np.flatnonzero(diseases)))
    gains *= knowledge.information.content[terms] ** 0.25 * (frequencies[:, terms].max(axis=0) >= USUAL)
    asked: list[Question] = []
    while len(asked) < QUESTIONS and gains.max(initial=0) > 0.01:
        term = int(terms[gains.argmax()])
        expected = frequencies[:, term] >= USUAL
        present = _again(ranking, ontology.most_specific([*patient.observed, term]), patient.excluded)
        absent = _again(ranking, patient.observed, ontology.most_general([*patient.excluded, term]))
        genes = [knowledge.genes.symbols[gene] for gene in rivals[expected]]
        asked.append(
            Question(ontology.id(term), ontology.labels[term], genes, _outcome(present), _outcome(absent))
        )
        # The next question should be another one, about other genes.
        gains[np.isin(terms, _in_line(ranking, indices([term])))] = 0
        gains[((frequencies[:, terms] >= USUAL) == expected[:, None]).all(axis=0)] /= 2
    return asked


def second_gene(ranking: Ranking, leader: GeneEvidence) -> SecondGene | None:
    """Rank by the findings that the leader leaves over. Name the winner only if it is likelier than not."""
    if len(leader.unexplained) < SECOND_GENE_FINDINGS or not ranking.confidence:
        return None
    ontology, patient = ranking.model.knowledge.ontology, ranking.comparison.patient
    left_over = indices(term for term in patient.observed.tolist() if ontology.id(term) in leader.unexplained)
    rest = _again(ranking, left_over, patient.excluded, text="")
    if rest.genes[0] == ranking.genes[0] or (_outcome(rest).probability or 0) < SECOND_GENE_PROBABILITY:
        return None
    second = gene_evidence(rest, 0)
    explains = [id for id in leader.unexplained if id not in second.unexplained]
    if len(explains) < SECOND_GENE_FINDINGS:
        return None
    return SecondGene(
        second.gene, _rank(ranking, rest.genes[0]), second.disease, second.disease_name, explains
    )


def _again(ranking: Ranking, observed: Array, excluded: Array, **changes: Any) -> Ranking:
    patient = replace(ranking.comparison.patient, observed=observed, excluded=excluded, **changes)
    comparison, genes = Comparison(ranking.model.knowledge, patient), np.sort(ranking.genes)
    scores = ranking.model.scores(comparison, genes, ranking.method)
    order = (-scores).argsort(kind="stable")
    return replace(ranking, comparison=comparison, genes=genes[order], scores=scores[order])


def _outcome(ranking: Ranking) -> Outcome:
    probability = float(ranking.confidence.probabilities[0]) if ranking.confidence else None
    return Outcome(ranking.model.knowledge.genes.symbols[ranking.genes[0]], probability)


def _rank(ranking: Ranking, gene: int) -> int:
    return int((ranking.scores >= ranking.scores[ranking.genes == gene]).sum())


def _in_line(ranking: Ranking, terms: Array) -> Array:
    ontology = ranking.model.knowledge.ontology
    return np.concatenate([ontology.ancestors.take(terms).items, ontology.descendants.take(terms).items])


def _information_gains(frequencies: Array, weights: Array) -> Array:
    """Return, in nats, what each finding (columns) tells about which disease (rows) the patient has."""

    def entropy(chance: Array) -> Array:
        return -chance * np.log(chance) - (1 - chance) * np.log1p(-chance)

    # No finding is certain with a disease, or impossible without it.
    chances, weights = frequencies.clip(0.02, 0.98), weights / weights.sum()
    return entropy(weights @ chances) - weights @ entropy(chances)
