"""What is commoner in a cluster than outside it: one-sided Fisher tests, adjusted by Benjamini-Hochberg."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, hypergeom

from ranker.cohorts.cohort import Cohort
from ranker.cohorts.tables.outside_variables import Variables
from ranker.features.support.arrays import Array, Rows

SMALLEST_TESTED = 2  # patients in a cluster
LEVEL = 0.05


class Enrichment(NamedTuple):
    cluster: int
    name: str  # a term's id, or a variable
    value: str  # the term's label, or one value of the variable
    inside: int  # the cluster's patients who have it
    inside_of: int  # and those for whom it is known
    outside: int
    outside_of: int
    p: float
    q: float


def enriched_terms(cohort: Cohort, clusters: Array) -> list[Enrichment]:
    """Test each term, counting those below it, unless one below it has the very same patients."""
    hierarchy = cohort.hierarchy
    has = hierarchy.implied(cohort.terms)
    patients, above = has.sum(axis=0), hierarchy.ancestors
    repeats = (patients[above.items] == patients[above.owners()]) & (above.items != above.owners())
    tested = np.setdiff1d(np.flatnonzero(patients < len(cohort)), above.items[repeats])
    names = [(hierarchy.ids[term], hierarchy.labels[term]) for term in tested.tolist()]
    return _enriched(clusters, has[:, tested], np.ones((len(cohort), 1)), np.zeros(len(tested), int), names)


def enriched_variables(cohort: Cohort, clusters: Array, variables: Variables) -> list[Enrichment]:
    """Test each value of each variable, among the patients for whom the variable is known."""
    columns: dict[tuple[str, str], int] = {}
    has = [
        [
            columns.setdefault((name, value), len(columns))
            for name, values in variables.items()
            for value in sorted(values.get(case.id, ()))
        ]
        for case in cohort.cases
    ]
    known = np.array([[case.id in values for values in variables.values()] for case in cohort.cases])
    owners = np.array([list(variables).index(name) for name, _ in columns], int)
    return _enriched(clusters, Rows.from_lists(has).to_sparse(len(columns)), known, owners, list(columns))


def _enriched(
    clusters: Array, has: csr_array, known: Array, owners: Array, names: list[tuple[str, str]]
) -> list[Enrichment]:
    """Return the tests with p below the level. `owners` gives each column of `has` its column of `known`."""
    tested = np.flatnonzero(np.bincount(clusters) >= SMALLEST_TESTED)
    if not names or not len(tested):
        return []
    members = csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))[tested]
    seen = (members @ has).tocoo()
    row, column, inside = seen.row, seen.col, seen.data.astype(int)
    inside_of = (members @ known).astype(int)[row, owners[column]]
    everywhere, everyone = has.sum(axis=0).astype(int)[column], known.sum(axis=0).astype(int)[owners[column]]
    # Many tests have the same four counts.
    tables, table = np.unique([inside, everyone, everywhere, inside_of], axis=1, return_inverse=True)
    p = hypergeom.sf(tables[0] - 1, *tables[1:]).clip(0, 1)[table.ravel()]
    # A term that no one in a cluster has is a test too, with a p of 1.
    q = (false_discovery_control(p) * len(tested) * len(names) / max(len(p), 1)).clip(max=1)
    figures = zip(inside, inside_of, everywhere - inside, everyone - inside_of, p, q, strict=True)
    found = [
        Enrichment._make((int(tested[own]), *names[name], *(figure.item() for figure in test)))
        for own, name, test in zip(row, column, figures, strict=True)
        if test[-2] < LEVEL
    ]
    return sorted(found, key=lambda test: (test.cluster, test.p, test.name, test.value))
