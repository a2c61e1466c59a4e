"""The function behind `ranker cluster`."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ranker.cohorts.clustering.clusters import Clusters
from ranker.cohorts.clustering.distances import BLEND, CONTRASTIVE, FOR_CODES, distance_matrix, twin_numbers
from ranker.cohorts.clustering.enrichment import enriched_terms, enriched_variables
from ranker.cohorts.clustering.layouts import LAYOUTS
from ranker.cohorts.clustering.markov import markov_clusters, network
from ranker.cohorts.clustering.partitions import HIERARCHICAL, K_MEANS, SPECTRAL, partition
from ranker.cohorts.clustering.quality import agreement, permanova, placement, sample, silhouettes
from ranker.cohorts.clustering.refinement import refined
from ranker.cohorts.cohort import Cohort, GivenCases, read_cohort
from ranker.cohorts.tables.outside_variables import Variables, read_outside_variables
from ranker.features.support import limits
from ranker.features.support.arrays import Array
from ranker.features.support.errors import InputError
from ranker.features.support.grouping import numbered
from ranker.features.support.progress import Progress, quietly, stage
from ranker.features.vocabulary.ledger import quoted

MARKOV = "markov"
METHODS = (K_MEANS, HIERARCHICAL, MARKOV)
FEWEST_PATIENTS = 3
MOST_PATIENTS = 40_000  # their distances take 6.4 GB
MOST_CLUSTERS = 500
MOST_LAID_OUT = 5_000  # for k-means in a plot's space
MOST_PLOTTED = 2_000


class Clustering(Clusters):
    def write(self, folder: str | Path) -> None:
        """Write the tables, metrics.json and report.html."""
        from ranker.cohorts.clustering.report import write_clustering

        write_clustering(self, Path(folder))


def cluster_cohort(
    cohort: Cohort | GivenCases,
    clusters: int | None = None,
    *,
    distance: str | None = None,
    method: str = K_MEANS,
    space: str = SPECTRAL,
    threshold: float | None = None,
    component: float = 0.9,
    inflation: float = 2,
    variables: str | Path | None = None,
    compare_with: str | None = None,
    plots: Sequence[str] = ("mds", "tsne"),
    seed: int = 0,
    progress: Progress = quietly,
) -> Clustering:
    """Cluster patients by their findings. Only the contrastive distance reads a diagnosis.

    Without a number of `clusters`, modularity chooses it. The options are `ranker cluster`'s.
    """
    _check_choices([method], METHODS, "method")
    _check_choices([space], (SPECTRAL, *LAYOUTS), "space")
    _check_choices(plots, LAYOUTS, "plot")
    _check_settings(method, clusters, space, threshold, component, inflation)
    cohort = cohort if isinstance(cohort, Cohort) else read_cohort(cohort, progress=progress)
    distance = distance or (BLEND if cohort.knowledge else FOR_CODES)
    twins = twin_numbers(cohort, distance)
    _check_size(cohort, int(twins.max()) + 1, clusters, space)
    outside, warnings = _outside_variables(cohort, variables)
    compare_with, known = _known_groups(cohort, outside, compare_with)

    distances = distance_matrix(cohort, distance, progress)
    if distances.max() < 1e-6:
        raise InputError(f"By the {distance} distance all the patients are alike. Try another distance.")
    metrics: dict[str, Any] = {
        "distance": distance,
        "uses_diagnoses": distance == CONTRASTIVE,
        "method": method,
    }
    with stage(progress, "Clustering"):
        if method == MARKOV:
            edges, threshold = network(distances, threshold, component)
            labels = markov_clusters(edges, inflation)
            metrics |= {"threshold": threshold, "inflation": inflation}
        else:
            labels = partition(distances, clusters, method, space, twins, seed)
            if (distance, method, space) == (BLEND, K_MEANS, SPECTRAL):
                labels = refined(cohort, labels)
            metrics |= {"clusters_chosen_by": "user" if clusters else "modularity"}
            metrics |= {"space": space} if method == K_MEANS else {}
        labels = _largest_first(labels[np.unique(twins, return_index=True)[1]][twins])
    if clusters and labels.max() < clusters:
        warnings.append(f"The patients can be told apart into only {labels.max()} clusters.")

    with stage(progress, "Testing the clusters"):
        widths = silhouettes(distances, labels)
        separation = permanova(distances, np.arange(len(cohort)), labels, seed)
        metrics |= {"seed": seed, "patients": len(cohort), "clusters": int(labels.max())}
        metrics |= {"silhouette": float(widths.mean()), "permanova": separation and separation._asdict()}
        metrics |= _against_known(distances, labels, known, compare_with, seed)
        enriched = enriched_terms(cohort, labels), enriched_variables(cohort, labels, outside)
    plotted = sample(np.arange(len(cohort)), MOST_PLOTTED, seed)
    among = distances[np.ix_(plotted, plotted)]
    layouts = (
        {name: LAYOUTS[name](among, seed) for name in progress(plots, "Drawing", len(plots))} if plots else {}
    )
    return Clustering(
        cohort, labels, distances, widths, known, plotted, layouts, *enriched, metrics, warnings
    )


def _check_choices(given: Sequence[str], choices: Collection[str], noun: str) -> None:
    for name in given:
        if name not in choices:
            raise InputError(f"{quoted(name)} is not a {noun}. Choose from {', '.join(choices)}.")


def _check_settings(
    method: str, clusters: int | None, space: str, threshold: float | None, component: float, inflation: float
) -> None:
    if method == MARKOV and clusters is not None:
        raise InputError("Markov clustering finds its own number of clusters. Raise the inflation for more.")
    if method != MARKOV and threshold is not None:
        raise InputError("A threshold is for the markov method. Choose that, or leave the threshold out.")
    if method != K_MEANS and space != SPECTRAL:
        raise InputError("A space is for the k-means method. Choose that, or leave the space out.")
    if clusters is not None and not 1 <= clusters <= MOST_CLUSTERS:
        raise InputError(f"Cannot make {clusters} clusters. Ask for 1 to {MOST_CLUSTERS}.")
    if not (0 <= (threshold or 0) <= 1 and 0 < component <= 1 and 1 < inflation <= 20):
        raise InputError(
            "Give a threshold and a component between 0 and 1, and an inflation above 1, up to 20."
        )


def _check_size(cohort: Cohort, distinct: int, clusters: int | None, space: str) -> None:
    limits.refuse_over(MOST_PATIENTS, len(cohort), "Patients to cluster", "Cluster a sample of them.")
    if space != SPECTRAL:
        limits.refuse_over(
            MOST_LAID_OUT, len(cohort), f"Patients in the {space} space", "Use the default space."
        )
    if len(cohort) < FEWEST_PATIENTS:
        reason = f"Too few patients: {len(cohort)} with a finding, where clustering needs {FEWEST_PATIENTS}."
        raise InputError(" ".join([reason, *cohort.warnings()]))
    if distinct == 1:
        raise InputError(f"All {len(cohort):,} patients have identical findings, so they are one cluster.")
    if clusters and clusters > distinct:
        raise InputError(
            f"Too few patients for {clusters} clusters: {distinct} have different findings. "
            f"Ask for at most {distinct}."
        )


def _outside_variables(cohort: Cohort, path: str | Path | None) -> tuple[Variables, list[str]]:
    """Return what the cases say besides their findings and what a table adds, with any warnings."""
    variables: Variables = {
        field: {case.id: {value} for case in cohort.cases if (value := getattr(case, field))}
        for field in ("disease", "sex", "cohort", "paper")
    }
    genes = zip(cohort.cases, cohort.causal_genes(), strict=True)
    variables["gene"] = {case.id: set(own) for case, own in genes if own}
    warnings = cohort.warnings()
    if path is not None:
        given, strangers = read_outside_variables(Path(path), {case.id for case in cohort.cases})
        variables |= given
        if strangers:
            warnings.append(
                f"Ids in {path} that are not clustered: {len(strangers):,}, as {quoted(strangers[0])}."
            )
    return {name: values for name, values in variables.items() if values}, warnings


def _known_groups(cohort: Cohort, variables: Variables, name: str | None) -> tuple[str, list[str]]:
    if name is None:
        name = max(("disease", "gene"), key=lambda field: len(variables.get(field, ())))
    elif name not in variables:
        choices = ", ".join(map(quoted, variables)) or "none"
        raise InputError(f"There is no variable {quoted(name)} to compare with. Those known: {choices}.")
    return name, [", ".join(sorted(variables.get(name, {}).get(case.id, ()))) for case in cohort.cases]


def _against_known(distances: Array, labels: Array, known: list[str], name: str, seed: int) -> dict[str, Any]:
    patients = np.flatnonzero([bool(group) for group in known])
    groups = numbered(filter(None, known))
    if not groups.any():
        return {}
    separation = permanova(distances, patients, groups, seed)
    return {
        "compared_with": name,
        "compared_patients": len(patients),
        "known_groups": int(groups.max()) + 1,
        **placement(groups, labels[patients], seed)._asdict(),
        **agreement(groups, labels[patients])._asdict(),
        "known_permanova": separation and separation._asdict(),
    }


def _largest_first(labels: Array) -> Array:
    labels = numbered(labels.tolist())
    return (-np.bincount(labels)).argsort(kind="stable").argsort()[labels] + 1
