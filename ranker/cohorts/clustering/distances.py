"""Distances between patients. Each is a symmetric float32 matrix, 0 on its diagonal and at most 1."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from ranker.cohorts.cohort import Cohort
from ranker.features.inputs.case import Patient
from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.vectors import unit
from ranker.features.sources.similarity import Measure
from ranker.features.sources.source import HPOA
from ranker.features.subscores.phenoss import phenoss
from ranker.features.support.arrays import Array
from ranker.features.support.errors import InputError
from ranker.features.support.grouping import numbered
from ranker.features.support.progress import Progress, quietly
from ranker.features.vocabulary.ledger import quoted

BLEND, CONTRASTIVE, FOR_CODES = "blend", "contrastive", "cosine-wu-palmer"
RANKER_WEIGHT = 0.06  # its correlations spread far wider than the cosines of rare terms
PATIENTS_AT_ONCE = 512


def distance_matrix(cohort: Cohort, distance: str, progress: Progress = quietly) -> Array:
    if distance not in SIMILARITIES:
        raise InputError(f"{quoted(distance)} is not a distance. Choose from {', '.join(SIMILARITIES)}.")
    matrix = SIMILARITIES[distance](cohort, progress)
    np.subtract(1, matrix, out=matrix).clip(0, 1, out=matrix)
    twins = twin_numbers(cohort, distance)
    for rows in blocks(len(cohort)):
        # Rounding can differ between the two halves.
        matrix[rows, : rows.start] = matrix[: rows.start, rows].T
        matrix[rows, rows] = np.minimum(matrix[rows, rows], matrix[rows, rows].T)
        matrix[rows][twins[rows, None] == twins] = 0
    return matrix


def twin_numbers(cohort: Cohort, distance: str) -> Array:
    """Number the patients so that those whom the distance cannot tell apart share a number."""
    terms = cohort.terms
    keys: list[Any] = [(terms[row].tobytes(), terms.weights_of(row).tobytes()) for row in range(len(terms))]
    return numbered(
        zip(keys, map(tuple, cohort.causal_genes()), strict=True) if distance == CONTRASTIVE else keys
    )


def blocks(count: int) -> Iterator[slice]:
    return (slice(first, min(count, first + PATIENTS_AT_ONCE)) for first in range(0, count, PATIENTS_AT_ONCE))


def _best_matches(cohort: Cohort, progress: Progress, measure: Measure) -> Array:
    """Average each term's best match in the other patient, weighted by IC, and then the two directions."""
    used, counts = _counts(cohort)
    alike = cohort.hierarchy.similarity(used, measure)
    best = np.array([alike[terms].max(axis=0) for terms in np.split(counts.indices, counts.indptr[1:-1])])
    best = np.ascontiguousarray(best.T)
    weights = counts.sign() @ diags_array(cohort.hierarchy.content[used] + np.float32(1e-6))
    weights = diags_array(0.5 / weights.sum(axis=1)) @ weights
    similarity = np.empty((len(cohort),) * 2, np.float32)
    for rows in _tracked(cohort, progress):
        similarity[rows] = weights[rows] @ best + (weights @ best[:, rows]).T
    similarity /= max(similarity.max(), 1e-12)
    return similarity


def _cosine(
    cohort: Cohort, progress: Progress, weighting: Measure | None = None, *, idf: bool = False
) -> Array:
    """Return XᵀSY / √(XᵀSX · YᵀSY)."""
    used, counts = _counts(cohort)
    if idf:
        totals = counts.sum(axis=0)
        counts = counts @ diags_array(np.log(totals.sum() / totals) + np.float32(1e-6))
    spread = counts.T.tocsr()
    if weighting:
        alike = cohort.hierarchy.similarity(used, weighting)
        np.fill_diagonal(alike, 1)
        spread = np.ascontiguousarray((counts @ alike.clip(max=1, out=alike)).T)
    similarity = np.empty((len(cohort),) * 2, np.float32)
    for rows in _tracked(cohort, progress):
        product = counts[rows] @ spread
        similarity[rows] = product if weighting else product.toarray()
    lengths = np.sqrt(similarity.diagonal())
    similarity /= lengths
    similarity /= lengths[:, None]
    return similarity


def _ranker(cohort: Cohort, progress: Progress) -> Array:
    similarity = _gene_correlations(cohort, progress)
    similarity += 1
    similarity /= 2
    return similarity


def _blend(cohort: Cohort, progress: Progress) -> Array:
    """Add what the ranker makes of two patients to the rare findings that they share."""
    similarity = _gene_correlations(cohort, progress)
    _, present = _counts(cohort)
    rare = present @ diags_array(np.log((len(cohort) + 1) / present.sum(axis=0)))
    rare = diags_array(rare.power(2).sum(axis=1) ** -0.5) @ rare
    for rows in _tracked(cohort, progress):
        shared = (rare[rows] @ rare.T).toarray()
        similarity[rows] = (shared + RANKER_WEIGHT * (similarity[rows] + 1)) / (1 + 2 * RANKER_WEIGHT)
    return similarity


def _gene_correlations(cohort: Cohort, progress: Progress) -> Array:
    """Correlate patients by the genes that fit them better than they fit the rest of the cohort."""
    knowledge = cohort.hpo_knowledge("This distance")
    genes = np.flatnonzero(knowledge.known)
    profiles = np.empty((len(cohort), len(genes)), np.float32)
    for row, patient in enumerate(progress(cohort.patients, "Scoring genes", len(cohort))):
        # Which findings were excluded says more of who described a patient than of the patient.
        fits = Comparison(knowledge, Patient(patient.observed)).inference.log_odds(genes)
        fits -= knowledge.posterior.prior[genes]
        profiles[row] = unit(np.exp((fits - fits.max()) / max(fits.std(), 1e-6)))
    profiles -= profiles.mean(axis=0)
    for rows in blocks(len(cohort)):
        profiles[rows] = unit(profiles[rows])
    return profiles @ profiles.T


def _contrastive(cohort: Cohort, progress: Progress) -> Array:
    """Add each patient's support for the other's causal gene: its PhenoSS score times its rank fraction."""
    knowledge = cohort.hpo_knowledge("This distance")
    diagnosed = [knowledge.genes.find(case.gene) for case in cohort.cases]
    if None in diagnosed:
        raise InputError(
            "The contrastive distance needs every patient's causal gene, and "
            f"{quoted(cohort.cases[diagnosed.index(None)].id)} has no known one. Use a blind distance."
        )
    genes, own = np.unique(np.array(diagnosed), return_inverse=True)
    if len(genes) < 2:
        raise InputError("The contrastive distance needs two or more causal genes. Use a blind distance.")
    patients = progress(cohort.patients, "Scoring genes", len(cohort))
    support = np.empty((len(cohort), len(genes)), np.float32)
    for row, patient in enumerate(patients):
        scores = phenoss(Comparison(knowledge, Patient(patient.observed)), genes, HPOA)
        fraction = (np.sort(scores).searchsorted(scores, "right") - 1) / (len(genes) - 1)
        # Log-odds have either sign and grow with the list of findings, so they are first put on one scale.
        support[row] = fraction * (scores - scores.min()) / max(np.ptp(scores), 1e-9)
    similarity = np.empty((len(cohort),) * 2, np.float32)
    for rows in blocks(len(cohort)):
        similarity[rows] = (support[rows][:, own] + support[:, own[rows]].T) / 2
    return similarity


def _counts(cohort: Cohort) -> tuple[Array, csr_array]:
    """Return the terms that some patient has, and each patient's counts of those."""
    used = np.unique(cohort.terms.items)
    return used, cohort.terms.to_sparse(len(cohort.hierarchy))[:, used]


def _tracked(cohort: Cohort, progress: Progress) -> Any:
    steps = list(blocks(len(cohort)))
    return progress(steps, "Comparing patients", len(steps))


SIMILARITIES: dict[str, Callable[[Cohort, Progress], Array]] = {
    BLEND: _blend,
    "ranker": _ranker,
    "resnik": partial(_best_matches, measure="resnik"),
    "lin": partial(_best_matches, measure="lin"),
    "jiang-conrath": partial(_best_matches, measure="jc"),
    "information-coefficient": partial(_best_matches, measure="infocoef"),
    CONTRASTIVE: _contrastive,
    "cosine": _cosine,
    "cosine-idf": partial(_cosine, idf=True),
    FOR_CODES: partial(_cosine, weighting="wu_palmer"),
    "cosine-lin": partial(_cosine, weighting="lin"),
}
