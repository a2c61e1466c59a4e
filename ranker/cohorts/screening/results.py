"""What a screen says of each patient, and of itself."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from features.arrays import Array
from ranker.cohorts.cohort import Cohort
from ranker.cohorts.screening.saved import Screen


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


class Feature(NamedTuple):
    term: str
    label: str
    representation: str
    mean_in_cases: float
    mean_in_controls: float


@dataclass(frozen=True)
class Shortlist:
    cohort: Cohort
    patients: list[Screened]  # the highest score first
    metrics: dict[str, Any]
    warnings: list[str]

    @property
    def to_test(self) -> list[Screened]:
        return [patient for patient in self.patients if patient.flagged and not patient.is_case]

    def write(self, folder: str | Path) -> None:
        """Write the tables, metrics.json and report.html, and the screen if one was made."""
        from ranker.cohorts.screening.report import write_screening

        write_screening(self, Path(folder))


@dataclass(frozen=True)
class Screening(Shortlist):
    """Each patient's score and reasons come from the splits in which that patient was held out."""

    screen: Screen  # fitted on everyone
    features: list[Feature]
    splits: list[dict[str, float]]

    def log(self) -> str:
        """Log the settings and figures to MLflow, and return the run's id. No patient's row is sent."""
        from training.tracking import log_experiment

        figures = {name: value for name, value in self.metrics.items() if isinstance(value, float)}
        settings = {name: value for name, value in self.metrics.items() if name not in figures}
        return log_experiment(f"screen-{self.metrics['gene']}", settings, figures)


def screened(cohort: Cohort, gene: str, scores: Array, weights: Array) -> list[Screened]:
    terms, vocabulary = cohort.terms, cohort.vocabulary
    order = np.lexsort((-weights, terms.owners()))
    reasons = [
        Reason(vocabulary.ids[term], vocabulary.labels[term], weight)
        for term, weight in zip(terms.items[order].tolist(), weights[order].round(5).tolist(), strict=True)
    ]
    columns = (cohort.cases, scores.tolist(), cohort.causal_genes(), pairwise(terms.starts.tolist()))
    patients = [
        Screened(case.id, score, score > 0, gene in genes, ", ".join(genes), reasons[start:end])
        for case, score, genes, (start, end) in zip(*columns, strict=True)
    ]
    return sorted(patients, key=lambda patient: -patient.score)
