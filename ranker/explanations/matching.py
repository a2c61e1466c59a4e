"""Name the finding of each gene that lies closest to each of the patient's."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ranker.explanations.parts import MatchKind
from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.sources.source import CURATED, HPOA, SOURCES, Source
from ranker.features.support.arrays import Array, Rows
from ranker.features.vocabulary.ontology import Ontology

SYSTEM_DEPTH = 3  # of terms such as "Abnormal eye morphology"


class KnownFindings(NamedTuple):
    """What one source gives each of several genes. There is an entry for each gene and finding."""

    owners: Array  # the gene's place among them
    terms: Array
    frequencies: Array

    @classmethod
    def of(cls, rows: Rows, owners: Array) -> "KnownFindings":
        return cls(owners.repeat(rows.lengths()), rows.items, rows.weights)

    @classmethod
    def joined(cls, parts: Iterable["KnownFindings"]) -> "KnownFindings":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Closest(NamedTuple):
    """Each array has a row a gene, and a column for each of the patient's findings."""

    matched: Array  # the gene's finding, or -1
    common: Array  # the closest term that covers both
    sources: Array  # places in SOURCES
    is_own: Array  # a finding of the disease that is named, and not only of its gene


def disease_findings(knowledge: Knowledge, diseases: Array, *, with_names: bool = False) -> KnownFindings:
    """Return the diseases' findings, and if asked those that their names state. Disease 0 has none."""
    table, parts = knowledge.posterior.diseases, []
    for number, name in enumerate(CURATED):
        source, owners = knowledge.sources[name], np.flatnonzero(table.sources[diseases] == number)
        profiles = table.profiles[diseases[owners]]
        parts.append(KnownFindings.of(source.terms.take(profiles), owners))
        if with_names:
            parts.append(_in_names(source, profiles, owners))
    return KnownFindings.joined(parts)


def gene_findings(knowledge: Knowledge, genes: Array) -> dict[str, KnownFindings]:
    """Return all that each source gives the genes, pooled over their diseases, cases or documents."""
    slots, owners = knowledge.slots[genes], np.arange(len(genes))
    return {
        name: KnownFindings.of(source.gene_terms.take(slots), owners)
        for name, source in knowledge.sources.items()
        if len(source.gene_terms.items)
    }


def closest_to_observed(
    comparison: Comparison, genes: Array, diseases: Array, shares: dict[str, Array]
) -> Closest:
    """Look in the disease and in each source. Of equally close findings the disease's wins, and else
    that of the source with more say.

    A common ancestor is as close as the weight that the posterior gives it when the term backs off.
    """
    knowledge, fit, each = comparison.knowledge, comparison.inference, np.arange(len(genes))
    pooled = gene_findings(knowledge, genes)
    profiles = [
        disease_findings(knowledge, diseases, with_names=True),
        *pooled.values(),
        _in_names_of_genes(knowledge, genes),
    ]
    # The posterior counts what names state as HPO's.
    others = [np.full(len(genes), SOURCES.index(name)) for name in (*pooled, HPOA)]
    sources = np.array([_sources_of(knowledge, diseases), *others])
    # Arrays have a layer a profile, a row a gene, and a column for each ancestor of each observed term.
    above = fit.ancestors
    rising = np.lexsort((knowledge.information.order[above.items], above.owners()))
    ancestors, back_off = above.items[rising], fit.back_off[rising]
    under = np.array([_commonest_under(knowledge, profile, len(genes), ancestors) for profile in profiles])
    closeness = (back_off * knowledge.ontology.is_phenotype[ancestors]) * (under >= 0)
    closeness[under == ancestors] *= 2  # the ancestor itself says more than another form of it
    say = 1 + 1e-3 * np.array([shares.get(name, 0 * shares[HPOA]) for name in SOURCES])[sources, each]
    closeness *= say.repeat(above.lengths(), axis=2)
    closeness[0] *= 1 + 2e-3
    closest, rows = closeness.max(axis=0), each[:, None]
    places = np.transpose(
        [start + closest[:, start:end].argmax(axis=1) for start, end in pairwise(above.starts.tolist())]
    )
    layers, is_found = closeness[:, rows, places].argmax(axis=0), closest[rows, places] > 0
    matched = np.where(is_found, under[layers, rows, places], -1)
    return Closest(matched, ancestors[places], sources[layers, rows], (layers == 0) | ~is_found)


def closest_to_excluded(comparison: Comparison, diseases: Array) -> Closest:
    """Only the disease's own findings are held against it, and only those that the exclusion rules out."""
    knowledge, excluded = comparison.knowledge, comparison.patient.excluded
    matched = _commonest_under(knowledge, disease_findings(knowledge, diseases), len(diseases), excluded)
    return Closest(*np.broadcast_arrays(matched, excluded, _sources_of(knowledge, diseases)[:, None], True))


def kinds_of(ontology: Ontology, terms: Array, closest: Closest) -> Array:
    """Say how each match relates to the patient's term."""
    matched, common = closest.matched, closest.common
    cases = {
        MatchKind.NONE: matched < 0,
        MatchKind.EXACT: matched == terms,
        MatchKind.NARROWER: common == terms,
        MatchKind.BROADER: common == matched,
        MatchKind.RELATED: ontology.depth[common] > SYSTEM_DEPTH,
        MatchKind.DISTANT: np.ones(matched.shape, bool),
    }
    return np.array(list(cases), object)[np.argmax(list(cases.values()), axis=0)]


def other_diseases_with(knowledge: Knowledge, genes: Array, closest: Closest) -> Array:
    """Name the disease of the gene that has a matched finding, if the source lists diseases."""
    names, size = np.full(closest.matched.shape, "", object), len(knowledge.ontology)
    for name in CURATED:
        rows, columns = np.nonzero(~closest.is_own & (closest.sources == SOURCES.index(name)))
        if not len(rows):
            continue
        source = knowledge.sources[name]
        profiles = source.gene_profiles.take(knowledge.slots[genes])
        each = np.arange(len(profiles.items))
        had = KnownFindings.joined(
            [
                KnownFindings.of(source.terms.take(profiles.items), each),
                _in_names(source, profiles.items, each),
            ]
        )
        keys, wanted = (
            profiles.owners()[had.owners] * size + had.terms,
            rows * size + closest.matched[rows, columns],
        )
        order = np.lexsort((had.owners, keys))
        firsts = order.take(keys[order].searchsorted(wanted), mode="clip")
        is_had = keys[firsts] == wanted
        names[rows[is_had], columns[is_had]] = source.names.take(profiles.items[had.owners[firsts[is_had]]])
    return names


def _sources_of(knowledge: Knowledge, diseases: Array) -> Array:
    return np.take([SOURCES.index(name) for name in CURATED], knowledge.posterior.diseases.sources[diseases])


def _in_names(source: Source, profiles: Array, owners: Array) -> KnownFindings:
    named = KnownFindings.of(source.named.take(profiles), owners)
    return named._replace(frequencies=np.ones_like(named.frequencies))


def _in_names_of_genes(knowledge: Knowledge, genes: Array) -> KnownFindings:
    """Return the findings that the names of the genes' diseases state."""
    parts = []
    for name in CURATED:
        profiles = knowledge.sources[name].gene_profiles.take(knowledge.slots[genes])
        parts.append(_in_names(knowledge.sources[name], profiles.items, profiles.owners()))
    return KnownFindings.joined(parts)


def _commonest_under(knowledge: Knowledge, profile: KnownFindings, genes: int, wanted: Array) -> Array:
    """For each gene and wanted term: itself if the gene has it, or its commonest finding below, or -1."""
    if not len(wanted):
        return np.zeros((genes, 0), np.int32)
    # Terms that are not wanted share a last column. Of a term that is wanted twice, one column is filled.
    columns = np.full(len(knowledge.ontology), len(wanted))
    columns[wanted] = np.arange(len(wanted))
    order = profile.frequencies.argsort(kind="stable")
    terms, firsts = profile.terms[order], profile.owners[order].astype(np.intp) * (len(wanted) + 1)
    above = knowledge.ontology.ancestors.take_as_indices(terms)
    places = np.full(genes * (len(wanted) + 1), -1, np.int32)
    np.maximum.at(places, firsts.repeat(above.lengths()) + columns.take(above.items), above.owners())
    places[firsts + columns.take(terms)] = np.arange(len(terms))
    return np.append(terms, np.int32(-1)).take(places.reshape(genes, -1)[:, columns[wanted]])
