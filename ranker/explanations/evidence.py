"""Genes' scores taken apart, with what is known of the gene beside each part."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from ranker.explanations.matching import (
    Closest,
    closest_to_excluded,
    closest_to_observed,
    kinds_of,
    other_diseases_with,
)
from ranker.explanations.parts import GeneEvidence, Match, MatchKind, Part
from ranker.explanations.similar_cases import similar_cases
from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.model.stored import MODEL_METHOD
from ranker.features.posterior.inference import Evidence
from ranker.features.sources.curations import MODE_TERMS
from ranker.features.sources.source import CURATED, SOURCES
from ranker.features.support.arrays import Array, indices
from ranker.features.vocabulary.ontology import Ontology
from ranker.scoring.labels import mode_names
from ranker.scoring.ranking import Ranking

POSTERIOR_METHOD = "posterior"
LEAST_SHARE = 1e-4  # of a finding's support, for a source to be listed


def evidence_at(
    ranking: Ranking, wanted: Iterable[int], laboratory_cases: bool = False
) -> list[GeneEvidence]:
    """Explain the genes at some places of the ranking. Many cost little more than one."""
    comparison, knowledge, places = ranking.comparison, ranking.model.knowledge, indices(wanted)
    if not len(places):
        return []
    genes, scores, weight = ranking.genes[places], ranking.scores[places], posterior_weight(ranking)
    hypotheses = ranking.named_hypotheses(genes)
    parts = comparison.inference.evidence(genes, hypotheses)
    pieces, further = ranking.further.pieces if ranking.further else (), ranking.further_points(genes)
    corrections = scores - weight * comparison.inference.log_odds(genes).astype(float) - further.sum(axis=0)
    matches, unexplained = _matches(comparison, genes, parts, weight)
    symbols, modes = knowledge.genes.symbols.take(genes), mode_names(knowledge, hypotheses)
    ids, names = knowledge.posterior.diseases.named(parts.diseases)
    states_a_mode = _state_a_mode(knowledge, parts.diseases).tolist()
    similar = similar_cases(comparison, genes, laboratory_cases)
    return [
        GeneEvidence(
            gene=symbols[row],
            score=float(scores[row]),
            prior=weight * float(parts.prior[row]) if weight else None,
            other_diseases=weight * float(parts.other_diseases[row]) if weight else None,
            correction=float(corrections[row]) if weight else None,
            further=[
                Part(piece.name, piece.description, points)
                for piece, points in zip(pieces, further[:, row].tolist(), strict=True)
            ],
            disease=ids[row],
            disease_name=names[row],
            inheritance=modes[row],
            inheritance_is_genes=bool(modes[row]) and not states_a_mode[row],
            matches=matches[row],
            unexplained=unexplained[row],
            solved_cases=knowledge.solved_cases(gene),
            similar_cases=similar[row],
        )
        for row, gene in enumerate(genes.tolist())
    ]


def posterior_weight(ranking: Ranking) -> float:
    """Return how much of the posterior is in the scores. Where none is, its parts would explain nothing."""
    combiner = ranking.model.combiner
    if ranking.method == MODEL_METHOD:
        return float(combiner.posterior_weight * combiner.corrects_posterior)
    return float(ranking.method == POSTERIOR_METHOD)


def _matches(
    comparison: Comparison, genes: Array, parts: Evidence, weight: float
) -> tuple[list[list[Match]], list[list[str]]]:
    """Return each gene's matches, and the ids of the findings that it leaves unexplained."""
    knowledge, ontology, patient = comparison.knowledge, comparison.knowledge.ontology, comparison.patient
    terms, observed = np.append(patient.observed, patient.excluded), len(patient.observed)
    halves = (
        closest_to_observed(comparison, genes, parts.diseases, parts.shares),
        closest_to_excluded(comparison, parts.diseases),
    )
    closest = Closest(*map(np.hstack, zip(*halves, strict=True)))
    kinds, is_matched = kinds_of(ontology, terms, closest), closest.matched >= 0
    points = weight * np.hstack([parts.observed, parts.excluded], dtype=float)
    ids = list(map(ontology.id, terms.tolist()))
    matched_ids, matched_labels = _words(ontology, closest.matched)
    columns = (
        ids * len(genes),
        kinds.flat,
        points.ravel().tolist() if weight else [None] * points.size,
        _shares(parts.shares if weight else {}, points.shape),
        matched_ids,
        matched_labels,
        _words(ontology, np.where(is_matched, closest.common, -1))[1],
        np.where(is_matched, np.array(SOURCES, object)[closest.sources], "").flat,
        (closest.is_own | (parts.diseases[:, None] == 0)).ravel().tolist(),
        other_diseases_with(knowledge, genes, closest).flat,
    )
    matches = list(map(Match, *columns))
    is_left = ~_explained(ontology, terms, closest.matched, kinds, points)[:, :observed]
    return (
        [matches[first : first + len(terms)] for first in range(0, len(matches), len(terms))],
        [list(compress(ids, row)) for row in is_left.tolist()],
    )


def _words(ontology: Ontology, terms: Array) -> tuple[Array, Array]:
    """Return the terms' ids and labels in a row. Those of -1 are empty."""
    distinct, places = np.unique(np.append([-1], terms), return_inverse=True)
    ids, labels = ["", *map(ontology.id, distinct[1:].tolist())], ["", *ontology.labels.take(distinct[1:])]
    return np.array(ids, object)[places[1:]], np.array(labels, object)[places[1:]]


def _shares(by_source: dict[str, Array], shape: tuple[int, ...]) -> list[dict[str, float]]:
    """Return a dictionary for each gene and finding, in a row. An excluded finding's is empty."""
    shares: list[dict[str, float]] = [{} for _ in range(shape[0] * shape[1])]
    for source, table in by_source.items():
        rows, columns = np.nonzero(table > LEAST_SHARE)
        for place, share in zip(
            (rows * shape[1] + columns).tolist(), table[rows, columns].tolist(), strict=True
        ):
            shares[place][source] = share
    return shares


def _explained(ontology: Ontology, terms: Array, matched: Array, kinds: Array, points: Array) -> Array:
    """A finding is explained if the gene has it or its parent, even where that earns no points."""
    parents = ontology.parents.take(terms)
    is_parent = np.logical_or.reduceat(
        matched[:, parents.owners()] == parents.items, parents.starts[:-1], axis=1
    )
    return (
        (kinds == MatchKind.EXACT)
        | (kinds == MatchKind.NARROWER)
        | (kinds == MatchKind.BROADER) & (is_parent | (points > 0))
        | (kinds == MatchKind.RELATED) & (points > 0)
    )


def _state_a_mode(knowledge: Knowledge, diseases: Array) -> Array:
    table, stated = knowledge.posterior.diseases, np.zeros(len(diseases), bool)
    modes = [term for id in MODE_TERMS if (term := knowledge.ontology.term(id)) is not None]
    for number, name in enumerate(CURATED):
        places = np.flatnonzero(table.sources[diseases] == number)
        course = knowledge.sources[name].course.take(table.profiles[diseases[places]])
        stated[places[course.owners()[np.isin(course.items, modes)]]] = True
    return stated
