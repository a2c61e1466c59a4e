"""Deal patients into folds, with families, papers and duplicates kept whole."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from features.arrays import Array
from ranker.cohorts.cohort import Cohort, numbered

DUPLICATE_FROM = 4  # findings; shorter lists coincide by chance


def tied_groups(cohort: Cohort, *, by_paper: bool) -> Array:
    """Give one number to a family, a paper, or patients with the same gene and findings."""
    ties = [
        (row, (kind, value))
        for row, (case, genes) in enumerate(zip(cohort.cases, cohort.causal_genes(), strict=True))
        for kind, value in (
            ("family", case.group),
            ("paper", by_paper and case.paper),
            (
                "duplicate",
                genes
                and len(cohort.terms[row]) >= DUPLICATE_FROM
                and (genes[0], cohort.terms[row].tobytes()),
            ),
        )
        if value
    ]
    rows, knots = np.array([row for row, _ in ties], int), len(cohort) + numbered(tie for _, tie in ties)
    graph = coo_array((np.ones(len(ties)), (rows, knots)), shape=(len(cohort) + len(ties),) * 2)
    return connected_components(graph, directed=False)[1][: len(cohort)]


def deal(is_case: Array, groups: Array, folds: int, random: np.random.Generator) -> Array:
    """Give each group, in random order, to the fold with the fewest cases or, if it has none, controls.

    scikit-learn's StratifiedGroupKFold deals the largest first, so with few groups its repeats hardly differ.
    """
    _, groups = np.unique(groups, return_inverse=True)
    counts = np.array([np.bincount(groups, ~is_case), np.bincount(groups, is_case)]).T.tolist()
    fold_of = np.empty(len(counts), int)
    held = [[0.0] * folds, [0.0] * folds]
    for group in random.permutation(len(counts)).tolist():
        controls, cases = counts[group]
        fewest = held[bool(cases)]
        fold_of[group] = fold = fewest.index(min(fewest))
        held[0][fold] += controls
        held[1][fold] += cases
    return fold_of[groups]
