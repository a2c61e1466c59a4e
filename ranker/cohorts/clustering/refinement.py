"""Move patients to the cluster whose other members best predict their findings.

A distance weighs a finding before there are clusters. Naive Bayes weighs it by how well it parts them.
"""

import numpy as np
from scipy.sparse import diags_array, hstack
from scipy.special import softmax

from ranker.cohorts.cohort import Cohort
from ranker.features.support.arrays import Array

ROUNDS = 8
ANCESTOR_WEIGHT = 0.15
LEAST_CONTENT = 1.5  # of an ancestor that counts, in nats
PRIOR_PATIENTS = 5  # each cluster starts with this many that look like the whole cohort
SHARPNESS = 3


def refined(cohort: Cohort, labels: Array) -> Array:
    """Return the new labels, or the old ones if a cluster would be emptied."""
    hierarchy = cohort.hierarchy
    above = hierarchy.implied(cohort.terms) @ diags_array(
        ANCESTOR_WEIGHT * (hierarchy.content > LEAST_CONTENT)
    )
    findings = hstack([cohort.terms.to_sparse(len(hierarchy)), above], format="csr")
    findings = findings[:, np.flatnonzero((findings > 0).sum(axis=0) > 1)].tocoo()
    if not findings.nnz:
        return labels
    patient, term, count = findings.row, findings.col, findings.data
    lengths = findings.sum(axis=1)
    prior = PRIOR_PATIENTS * findings.sum(axis=0) / len(cohort)
    shares = start = (np.unique(labels)[:, None] == labels).astype(float)
    for _ in range(ROUNDS):
        fits = np.empty_like(start)
        for fit, share in zip(fits, shares, strict=True):
            # A patient's own findings are taken out, or nobody would ever move.
            seen = (np.bincount(term, share[patient] * count) + prior)[term] - share[patient] * count
            total = share @ lengths + prior.sum() - share * lengths
            fit[:] = np.bincount(patient, count * np.log(seen), len(cohort)) - lengths * np.log(total)
        shares = softmax(SHARPNESS * fits / np.sqrt(lengths.clip(1)) + start, axis=0)
    moved = shares.argmax(axis=0)
    return moved if len(np.unique(moved)) == len(start) else labels
