"""How often each gene is the answer, before the patient's findings are known."""

import numpy as np

from features.arrays import Array
from features.genes import Genes
from features.ontology import Ontology
from features.profiles import Link
from features.source import CURATED, G2P, HPOA, Source

# The log-prior for each unit of log(1 + the statistic).
STATISTICS = {"independent_cases": 0.25, "pathogenic_alleles": 0.42, "submissions": 0.4, "alleles": -0.35}
PER_LOG_DISEASES, IN_G2P = 0.2, 0.15
INHERITANCE = {"HP:0000007": -0.15, "HP:0000006": 0.1, "HP:0001417": 0.2}  # recessive, dominant, X-linked
UNDESCRIBED = 0.03  # a gene that no source gives a finding is this much as likely


def gene_prior(
    ontology: Ontology, genes: Genes, sources: dict[str, Source], slots: Array, statistics: dict[str, Array]
) -> Array:
    """Return each gene's log-probability."""
    causal = {
        name: rows.reduce(np.add, (rows.weights == Link.CAUSAL) * 1.0)
        for name in CURATED
        for rows in [sources[name].gene_profiles]
    }
    by_slot = PER_LOG_DISEASES * np.log1p(causal[HPOA]) + IN_G2P * (causal[G2P] > 0)
    for id, weight in INHERITANCE.items():
        by_slot += weight * has_course(ontology, sources, id)
    log_prior = by_slot[slots]
    for name, weight in STATISTICS.items():
        if name in statistics:
            log_prior += weight * np.log1p(np.nan_to_num(statistics[name]))
    known = np.any([source.gene_terms.lengths() for source in sources.values()], axis=0)[slots]
    prior = np.exp(log_prior) * np.where(known | genes.protein_coding, 1, 0.01)
    prior[~known] *= UNDESCRIBED
    return np.log(prior / prior.sum()).astype(np.float32)


def has_course(ontology: Ontology, sources: dict[str, Source], id: str) -> Array:
    """Say for each slot whether one of its diseases has this mode of inheritance or onset, or one below it."""
    wanted = np.zeros(len(ontology), bool)
    if (term := ontology.term(id)) is not None:
        wanted[ontology.descendants[term]] = True
    found = []
    for name in CURATED:
        course, links = sources[name].course, sources[name].gene_profiles
        found.append(
            links.reduce(np.logical_or, course.reduce(np.logical_or, wanted[course.items])[links.items])
        )
    return np.any(found, axis=0)
