"""The functions behind `ranker screen`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ranker.cohorts.cohort import CHANGED, Cohort, GivenCases, Remark, read_cohort
from ranker.cohorts.screening import representations as represent
from ranker.cohorts.screening.classifiers import CLASSIFIERS
from ranker.cohorts.screening.fitting import COMMON, LabelledPatients, fit, is_candidate
from ranker.cohorts.screening.patients import Feature, screened
from ranker.cohorts.screening.results import AppliedScreen, Screening
from ranker.cohorts.screening.saved import Screen
from ranker.cohorts.screening.splits import kinships
from ranker.cohorts.screening.validation import THIRDS, scores_and_reasons, sensitivity_interval, validate
from ranker.cohorts.tables.term_vectors import read_term_vectors
from ranker.features.support.arrays import Array
from ranker.features.support.errors import InputError
from ranker.features.support.progress import Progress, quietly, stage
from ranker.features.vocabulary.candidates import resolve_candidates
from ranker.features.vocabulary.ledger import quoted

FEWEST_CONTROLS = 15
PAPERS_SPLIT = (
    "These figures flatter: with --split-papers, patients of one paper were on both sides of a test, and the "
    "screen can learn a paper's wording. Expect it to find fewer new patients."
)


# Its matrices are small, so more threads would only spin.
@threadpool_limits.wrap(limits=1, user_api="blas")
def screen_cohort(
    cohort: Cohort | GivenCases,
    gene: str,
    *,
    representations: Sequence[str] = (),
    vectors: str | Path | None = None,
    classifier: str = "ridge",
    splits: int = 10,
    split_papers: bool = False,
    seed: int = 0,
    progress: Progress = quietly,
) -> Screening:
    """Learn what a gene's diagnosed patients look like, test that on held-out thirds, and score everyone."""
    representations = list(
        dict.fromkeys(representations or ([represent.EMBEDDING] if vectors else represent.DEFAULT))
    )
    _check_settings(representations, vectors, classifier, splits)
    cohort = cohort if isinstance(cohort, Cohort) else read_cohort(cohort, progress=progress)
    knowledge, warnings = cohort.hpo_knowledge("A screen"), cohort.warnings()
    named = resolve_candidates([gene], knowledge.genes)
    if len(named.genes) != 1:
        raise InputError(" ".join([*map(str, named.unresolved), "Give one gene's approved symbol."]))
    symbol = knowledge.genes.symbols[named.genes[0]]
    is_case = np.array([symbol in genes for genes in cohort.causal_genes()])
    groups = kinships(cohort, by_paper=not split_papers)
    _check_size(cohort, symbol, is_case, groups)
    warnings += [PAPERS_SPLIT] * split_papers

    terms = _ontology_terms(cohort)
    embeddings = (
        read_term_vectors(Path(vectors), knowledge.ontology) if vectors else knowledge.embeddings.term_vectors
    )
    used = np.unique(cohort.terms.items)
    if vectors and (lacking := int((~embeddings[terms[used]].any(axis=1)).sum())):  # type: ignore[index]
        warnings.append(
            f"Terms with no vector in {vectors}: {lacking:,} of {len(used):,}. They match only themselves."
        )
    # This only saves memory: every training fold narrows the candidates again, by its own patients.
    has = cohort.hierarchy.implied(cohort.terms)
    candidates = np.flatnonzero(is_candidate(has, is_case, COMMON / 4))
    blocks = {
        n: candidates if n == represent.ANCESTORS else np.intersect1d(candidates, used)
        for n in representations
    }
    columns = [(name, term) for name, block in blocks.items() for term in block.tolist()]
    weights = np.array(
        [represent.ANCESTOR_WEIGHT if name == represent.ANCESTORS else 1 for name, _ in columns], "f4"
    )
    whole = weights * np.hstack(
        [represent.likeness(knowledge, embeddings, n, terms[b]) for n, b in blocks.items()]
    )
    table = whole[terms]
    sample = LabelledPatients(
        represent.patient_vectors(cohort.terms, table), has[:, [t for _, t in columns]], is_case, groups
    )

    by_split, reasons, figures = validate(cohort, sample, table, classifier, splits, seed, progress)
    with stage(progress, "Fitting on everyone"):
        final = fit(sample, classifier, seed)
    metrics: dict[str, Any] = {
        "gene": symbol,
        "patients": len(cohort),
        "cases": int(is_case.sum()),
        "controls": int((~is_case).sum()),
        "representation": " + ".join(representations),
        "classifier": classifier,
        "setting": str(final.setting),
        "features": len(final.features),
        "splits": splits,
        "kept_together": "family" if split_papers else "family and paper",
        "seed": seed,
        "hpo_release": knowledge.ontology.release,
    }
    for name in figures[0]:
        values = [split[name] for split in figures]
        metrics |= {name: float(np.mean(values)), f"{name}_sd": float(np.std(values, ddof=1))}
        metrics |= {f"{name}_min": min(values), f"{name}_max": max(values)}
    metrics |= sensitivity_interval(by_split[:, is_case], groups[is_case], seed)
    unscaled = (
        sample.vectors[:, final.features] * np.sqrt(cohort.terms.lengths())[:, None] / weights[final.features]
    )
    means = (unscaled[members].mean(axis=0).tolist() for members in (is_case, ~is_case))
    features = [
        Feature(cohort.hierarchy.ids[term], cohort.hierarchy.labels[term], name, *own)
        for (name, term), *own in zip((columns[feature] for feature in final.features), *means, strict=True)
    ]
    screen = Screen(knowledge.ontology.numbers, whole[:, final.features], final.scorer, metrics)
    return Screening(
        cohort,
        screened(cohort, symbol, np.nanmean(by_split, axis=0), reasons),
        metrics,
        warnings,
        screen,
        features,
        figures,
    )


def apply_screen(
    screen: Screen | str | Path, cohort: Cohort | GivenCases, *, progress: Progress = quietly
) -> AppliedScreen:
    """Score new patients with a screen, or with the file or folder that holds one."""
    screen = screen if isinstance(screen, Screen) else Screen.load(screen)
    cohort = cohort if isinstance(cohort, Cohort) else read_cohort(cohort, progress=progress)
    terms, gene = cohort.terms, screen.metrics["gene"]
    with stage(progress, "Screening"):
        table, is_new = screen.table_for(cohort.hpo_knowledge("A screen").ontology, _ontology_terms(cohort))
        scores, reasons = scores_and_reasons(screen.scorer, terms, table)
    newer = [
        Remark(
            cohort.cases[row].id,
            CHANGED,
            f"{cohort.hierarchy.ids[term]} is newer than the screen, so its ancestors count.",
        )
        for row, term in zip(
            terms.owners()[is_new[terms.items]], terms.items[is_new[terms.items]], strict=True
        )
    ]
    metrics = {
        "gene": gene,
        "patients": len(cohort),
        "flagged": int((scores > 0).sum()),
        "screen": screen.metrics,
    }
    patients = screened(cohort, gene, scores, reasons)
    warnings = cohort.warnings() + [PAPERS_SPLIT] * (screen.metrics["kept_together"] == "family")
    return AppliedScreen(replace(cohort, remarks=cohort.remarks + newer), patients, metrics, warnings)


def _check_settings(
    representations: list[str], vectors: str | Path | None, classifier: str, splits: int
) -> None:
    represent.check_representations(representations)
    if vectors and represent.EMBEDDING not in representations:
        raise InputError("Vectors are for the embedding representation. Add that, or leave them out.")
    if classifier not in CLASSIFIERS:
        raise InputError(f"{quoted(classifier)} is not a classifier. Choose from {', '.join(CLASSIFIERS)}.")
    if splits < THIRDS:
        raise InputError(f"{splits} splits would leave some patients untested. Ask for {THIRDS} or more.")


def _check_size(cohort: Cohort, gene: str, is_case: Array, groups: Array) -> None:
    cases, controls = int(is_case.sum()), int((~is_case).sum())
    case_groups = np.unique(groups[is_case])
    if cases < THIRDS or controls < FEWEST_CONTROLS:
        problem = (
            f"Too few patients: {cases} with {gene} as their 'gene', and {controls} others. "
            f"A screen needs at least {THIRDS} and {FEWEST_CONTROLS}."
        )
    elif min(len(case_groups), len(np.setdiff1d(groups, case_groups))) < THIRDS:
        problem = (
            f"Too few independent patients: the diagnosed and the controls must each be of {THIRDS} or more "
            "families and papers, or no fair test can be held out. "
            "Add patients or, if one paper reports unrelated ones, use --split-papers."
        )
    elif len({cohort.terms[row].tobytes() for row in range(len(cohort))}) == 1:
        problem = "All the patients have identical findings, so no screen can tell them apart."
    else:
        return
    raise InputError(" ".join([problem, *cohort.warnings()]))


def _ontology_terms(cohort: Cohort) -> Array:
    """Return the place in the ontology of each term of the cohort's hierarchy."""
    ontology = cohort.hpo_knowledge("A screen").ontology
    return np.array([ontology.term(id) for id in cohort.hierarchy.ids])
