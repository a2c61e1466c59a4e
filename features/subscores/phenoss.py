"""PhenoSS (Chen et al.): the odds of a disease, from how often it and everyone else have each finding."""

import numpy as np

from features.arrays import Array
from features.comparison import Comparison
from features.copula import log_joint
from features.knowledge import Knowledge
from features.similarity import lineages
from features.source import Source

# The share of a finding's background frequency that a disease has for reasons that are not the disease.
CHANCE_SHARE = 0.5
# No finding is so sure that its absence rules a disease out, and none is so rare as to prove one.
COMMONEST = 0.95


def phenoss(comparison: Comparison, genes: Array, source: str) -> Array:
    """Return the log-odds of each gene's best disease. A gene with none counts as explaining nothing."""
    knowledge, patient = comparison.knowledge, comparison.patient
    compiled = knowledge.sources[source]
    terms = np.concatenate([patient.observed, patient.excluded])
    background = ic_background(knowledge, terms)
    of_genes = compiled.gene_profiles.take(knowledge.slots[genes])
    diseases, place = np.unique(of_genes.items, return_inverse=True)
    frequencies = nearest_frequencies(knowledge, compiled, terms)[:, diseases]
    # One more column, that explains nothing, stands for the genes without a disease.
    frequencies = np.column_stack([frequencies, np.zeros(len(terms), np.float32)])
    odds = log_odds(frequencies, background, len(patient.excluded), 1 / (len(compiled.terms) + 2))
    return np.where(of_genes.lengths() > 0, of_genes.reduce(np.maximum, odds[place]), odds[-1])


def ic_background(knowledge: Knowledge, terms: Array) -> Array:
    """Return the share of diseases that have each term."""
    return np.exp(-knowledge.information.content[terms])


def nearest_frequencies(knowledge: Knowledge, source: Source, terms: Array) -> Array:
    """Return how often each profile (columns) has each term (rows), or 0 where it has nothing like it.

    A term that a profile lacks takes the frequency of the profile's Resnik-nearest term, times the share of
    the diseases under their common ancestor that have the term.
    """
    content = knowledge.information.content
    above = lineages(knowledge.ontology, knowledge.information.order, terms)
    frequencies = np.zeros((len(terms), len(source.terms)), np.float32)
    deniers = source.absent.owners()
    for row, (term, frequency) in enumerate(zip(terms.tolist(), frequencies, strict=True)):
        # Each ancestor writes to the profiles below it, so the most telling one writes last.
        for ancestor in above[row][knowledge.ontology.is_phenotype[above[row]]].tolist():
            if ancestor == term:
                frequency[deniers[np.isin(source.absent.items, above[row], kind="sort")]] = 0
            discount = np.exp(content[ancestor] - content[term])
            frequency[source.profiles_under[ancestor]] = source.profiles_under.weights_of(ancestor) * discount
    return frequencies


def log_odds(frequencies: Array, background: Array, excluded: int, prior: float) -> Array:
    """Return each disease's log-odds. `frequencies` is terms by diseases, the excluded terms last."""
    background = np.minimum(background, COMMONEST)
    chance = CHANCE_SHARE * background
    with_it = np.clip(frequencies.T, chance, COMMONEST)
    without = np.clip((background - prior * with_it) / (1 - prior), chance, COMMONEST)
    return np.log(prior / (1 - prior)) + log_joint(with_it, excluded) - log_joint(without, excluded)
