"""What a newer model knows of a gene that an older one did not, and that a patient has.

Two models number their terms and genes differently, so everything is compared by id.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.model.stored import Model
from ranker.features.sources.solved_cases import PRIVATE
from ranker.features.sources.source import HPOA
from ranker.features.support.arrays import Array

# Set by hand.
MOST_NEWS = 3
LEAST_TELLING = 1.0  # nats; a term that says less names little more than an organ system
LEAST_KEPT = 2 / 3  # of what a finding says, by a broader term that still counts as a match
FREQUENCY_RISE = 0.2

TermsByProfile = dict[str, tuple[str, dict[int, float]]]  # by id: the name, and the frequency of each term


@dataclass(frozen=True)
class News:
    """A disease, case or paper of a gene that the older model lacked, or knew less about."""

    source: str
    id: str  # the gene's symbol, for its pooled cases or documents
    name: str
    change: str  # "new", "new findings", "more frequent", "newly linked" or "new source"
    findings: tuple[str, ...]  # that both it and the patient have, each as its id and label


def pooled_sources(knowledge: Knowledge) -> set[str]:
    """Name the sources that hold a sum for each gene in place of single cases or documents."""
    symbols = set(knowledge.genes.symbols)
    return {name for name, source in knowledge.sources.items() if not symbols.isdisjoint(source.ids)}


@dataclass(frozen=True)
class Difference:
    old: Model
    new: Model

    def old_gene(self, gene: int) -> int:
        """Return the older model's number for one of the newer's genes, or -1."""
        [old] = self.old.knowledge.genes.named(f"HGNC:{self.new.knowledge.genes.hgnc[gene]}")[0] or [-1]
        return old

    def news(self, gene: int, observed: Array) -> tuple[News, ...]:
        """Put first what tells most of the patient, and above all what the older model knew nothing of."""
        new, old_gene = self.new.knowledge, self.old_gene(gene)
        before = {source: self._profiles(self.old.knowledge, source, old_gene) for source in new.sources}
        known = {term for profiles in before.values() for _, terms in profiles.values() for term in terms}
        matched = self._shared(known, observed)
        found = []
        for source in new.sources:
            for id, (name, terms) in self._profiles(new, source, gene).items():
                earlier = before[source].get(id, ("", {}))[1]
                for change, shared in self._changes(source, id, terms, earlier, observed, matched).items():
                    told = new.information.content[list(shared.values())]
                    weight = float(told.sum() + told[[own not in matched for own in shared]].sum())
                    best_first = sorted(
                        set(shared.values()), key=lambda term: (-new.information.content[term], term)
                    )
                    findings = tuple(
                        f"{new.ontology.id(term)} {new.ontology.labels[term]}" for term in best_first
                    )
                    if findings:
                        found.append((weight, News(source, id, name, change, findings)))
        return tuple(news for _, news in sorted(found, key=lambda pair: -pair[0])[:MOST_NEWS])

    def _changes(
        self,
        source: str,
        id: str,
        terms: dict[int, float],
        earlier: dict[int, float],
        observed: Array,
        matched: dict[int, int],
    ) -> dict[str, dict[int, int]]:
        """Return what a profile newly shares with the patient, by the kind of change."""
        shared = self._shared(set(terms), observed)
        had = self.old.knowledge.sources.get(source)
        # Without the same kind of record to compare with, only a match that no source gave is surely new.
        if had is None or not len(had.ids):
            return {"new source": self._closer(shared, matched)}
        if source in self._pooled[0] and not earlier and not self._is_later(id):
            return {}
        if source in self._pooled[0] | self._pooled[1]:
            return {"new findings" if earlier else "new": self._closer(shared, matched)}
        if not earlier and source == HPOA and id in self._old_diseases:
            return {"newly linked": self._closer(shared, matched)}
        risen = {term for term in terms if terms[term] >= earlier.get(term, 1) + FREQUENCY_RISE}
        return {
            "new findings" if earlier else "new": self._closer(shared, self._shared(set(earlier), observed)),
            "more frequent": self._shared(risen, observed),
        }

    @cached_property
    def _pooled(self) -> tuple[set[str], set[str]]:
        return pooled_sources(self.old.knowledge), pooled_sources(self.new.knowledge)

    @cached_property
    def _old_diseases(self) -> set[str]:
        return set(self.old.knowledge.sources[HPOA].ids)

    def _is_later(self, id: str) -> bool:
        """Say whether a case or document is sure not to be in the older model's sums."""
        paper = re.search(r"PMID[:_](\d+)", id)
        return int(paper[1]) > self.old.seen.papers.max(initial=0) if paper else id.startswith(PRIVATE)

    def _shared(self, terms: set[int], observed: Array) -> dict[int, int]:
        """Map each finding to itself if the terms imply it, or else to a little broader one among them."""
        ontology, content = self.new.knowledge.ontology, self.new.knowledge.information.content
        implied = set(ontology.ancestors.take(np.fromiter(terms, int)).items.tolist())
        shared = {}
        for finding in observed.tolist():
            both = (
                [finding] if finding in implied else terms.intersection(ontology.ancestors[finding].tolist())
            )
            least = max(LEAST_TELLING, LEAST_KEPT * content[finding])
            if both and content[best := max(both, key=lambda term: content[term])] >= least:
                shared[finding] = best
        return shared

    def _closer(self, shared: dict[int, int], before: dict[int, int]) -> dict[int, int]:
        content = self.new.knowledge.information.content
        return {
            finding: term
            for finding, term in shared.items()
            if finding not in before or content[term] > content[before[finding]]
        }

    def _profiles(self, knowledge: Knowledge, name: str, gene: int) -> TermsByProfile:
        """Return a gene's profiles in a source, in the newer model's terms."""
        source, term_of = knowledge.sources.get(name), self.new.knowledge.ontology.carried_forward
        profiles: TermsByProfile = {}
        if source is None or gene < 0:
            return profiles
        for profile in source.gene_profiles[knowledge.slots[gene]].tolist():
            _, terms = profiles.setdefault(source.ids[profile], (source.names[profile], {}))
            ids = map(knowledge.ontology.id, source.terms[profile].tolist())
            frequencies = zip(ids, source.terms.weights_of(profile).tolist(), strict=True)
            terms |= {term_of[id]: frequency for id, frequency in frequencies if id in term_of}
        return profiles
