"""Name the finding of a gene that lies closest to each of the patient's."""

from typing import NamedTuple

import numpy as np

from features.arrays import Array
from features.comparison import Comparison
from features.knowledge import Knowledge
from features.source import CURATED, HPOA
from ranker.explanations.parts import MatchKind

SYSTEM_DEPTH = 3  # of terms such as "Abnormal eye morphology"


class Profile(NamedTuple):
    source: str
    terms: Array
    frequencies: Array


class Closest(NamedTuple):
    kind: MatchKind
    matched: int = -1
    common: int = -1  # the most telling term that covers both
    source: str = ""


def disease_profile(knowledge: Knowledge, disease: int) -> Profile:
    """Return a disease's findings. Disease 0 has none."""
    if not disease:
        return Profile("", np.zeros(0, np.int32), np.zeros(0, np.float32))
    diseases = knowledge.posterior.diseases
    source, profile = CURATED[diseases.sources[disease]], diseases.profiles[disease]
    terms = knowledge.sources[source].terms
    return Profile(source, terms[profile], terms.weights_of(profile))


def gene_profiles(knowledge: Knowledge, gene: int) -> list[Profile]:
    """Return all that each source gives a gene, pooled over its diseases, cases or documents."""
    slot = knowledge.slots[gene]
    return [
        Profile(name, source.gene_terms[slot], source.gene_terms.weights_of(slot))
        for name, source in knowledge.sources.items()
    ]


def closest_to_observed(
    comparison: Comparison, gene: int, disease: int, shares: dict[str, Array]
) -> list[Closest]:
    """Look in the disease and in each source. Of equally close findings, the source with more say wins."""
    knowledge, lineages, observed = comparison.knowledge, comparison.lineages, comparison.patient.observed
    profiles = [
        disease_profile(knowledge, disease),
        *gene_profiles(knowledge, gene),
        _in_names(knowledge, gene),
    ]
    profiles = [profile for profile in profiles if len(profile.terms)]
    if not profiles:
        return [Closest(MatchKind.NONE)] * len(observed)
    under = np.array([_commonest_under(knowledge, profile)[lineages.items] for profile in profiles])
    # Lineages run from the least telling term to the most, so the last place that is covered is the closest.
    covered = np.where(
        (under >= 0) & knowledge.ontology.is_phenotype[lineages.items], np.arange(under.shape[1]), -1
    )
    places = np.maximum.reduceat(covered, lineages.starts[:-1], axis=1)
    matched, common = np.take_along_axis(under, places, axis=1), lineages.items[places]
    say = np.array([shares.get(profile.source, np.zeros(len(observed))) for profile in profiles])
    best = (4 * places + 2 * (matched == common) + say).argmax(axis=0)
    return [
        _named(knowledge, term, int(matched[row, column]), int(common[row, column]), profiles[row].source)
        if places[row, column] >= 0
        else Closest(MatchKind.NONE)
        for column, (row, term) in enumerate(zip(best.tolist(), observed.tolist(), strict=True))
    ]


def closest_to_excluded(comparison: Comparison, disease: int) -> list[Closest]:
    """Only the disease's own findings are held against it, and only those that the exclusion rules out."""
    profile, excluded = disease_profile(comparison.knowledge, disease), comparison.patient.excluded
    under = _commonest_under(comparison.knowledge, profile)[excluded] if len(excluded) else excluded
    return [
        _named(comparison.knowledge, term, matched, term, profile.source)
        if matched >= 0
        else Closest(MatchKind.NONE)
        for term, matched in zip(excluded.tolist(), under.tolist(), strict=True)
    ]


def _in_names(knowledge: Knowledge, gene: int) -> Profile:
    """Return the findings that the names of a gene's diseases state. The posterior counts them as HPO's."""
    sources, slot = [knowledge.sources[name] for name in CURATED], knowledge.slots[gene]
    terms = np.concatenate([source.named.take(source.gene_profiles[slot]).items for source in sources])
    return Profile(HPOA, terms, np.ones(len(terms), np.float32))


def _commonest_under(knowledge: Knowledge, profile: Profile) -> Array:
    """For every term: itself if the profile has it, else its commonest finding below it, else -1."""
    terms = profile.terms[profile.frequencies.argsort(kind="stable")]
    above = knowledge.ontology.ancestors.take(terms)
    places = np.full(len(knowledge.ontology), -1, np.int32)
    np.maximum.at(places, above.items, above.owners())
    places[terms] = np.arange(len(terms))
    return np.append(terms, np.int32(-1)).take(places)


def _named(knowledge: Knowledge, term: int, matched: int, common: int, source: str) -> Closest:
    if matched == term:
        kind = MatchKind.EXACT
    elif common == term:
        kind = MatchKind.NARROWER
    elif common == matched:
        kind = MatchKind.BROADER
    else:
        kind = MatchKind.RELATED if knowledge.ontology.depth[common] > SYSTEM_DEPTH else MatchKind.DISTANT
    return Closest(kind, matched, common, source)
