"""What a screen says of each patient and each finding."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ranker.cohorts.cohort import Cohort
from ranker.features.support.arrays import Array


class Reason(NamedTuple):
    term: str
    label: str
    weight: float  # what it adds to the score


class Screened(NamedTuple):
    case: str
    score: float
    flagged: bool
    is_case: bool  # already diagnosed with the screen's gene
    gene: str  # whichever genes the patient is diagnosed with
    reasons: list[Reason]  # every finding, the weightiest first

    @property
    def to_test(self) -> bool:
        return self.flagged and not self.gene


class Feature(NamedTuple):
    term: str
    label: str
    representation: str
    mean_in_cases: float
    mean_in_controls: float


def screened(cohort: Cohort, gene: str, scores: Array, weights: Array) -> list[Screened]:
    terms, hierarchy = cohort.terms, cohort.hierarchy
    order = np.lexsort((-weights, terms.owners()))
    reasons = [
        Reason(hierarchy.ids[term], hierarchy.labels[term], weight)
        for term, weight in zip(terms.items[order].tolist(), weights[order].round(5).tolist(), strict=True)
    ]
    columns = (cohort.cases, scores.tolist(), cohort.causal_genes(), pairwise(terms.starts.tolist()))
    patients = [
        Screened(case.id, score, score > 0, gene in genes, ", ".join(genes), reasons[start:end])
        for case, score, genes, (start, end) in zip(*columns, strict=True)
    ]
    return sorted(patients, key=lambda patient: -patient.score)
