"""Everything that a patient is compared with, compiled into arrays."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ranker.features.knowledge.neighbours import Neighbours
from ranker.features.knowledge.ppar import Ppar
from ranker.features.knowledge.reach import Reach
from ranker.features.knowledge.sentences import SentenceVectors
from ranker.features.posterior import Links, Posterior
from ranker.features.posterior.term_ratios import TermRatios
from ranker.features.sources.diagnoses import RECORDS, Diagnoses
from ranker.features.sources.similarity import Information
from ranker.features.sources.source import HPOA, Source
from ranker.features.support.arrays import Array
from ranker.features.vocabulary.genes import Genes
from ranker.features.vocabulary.ontology import Ontology


@dataclass(frozen=True)
class Embeddings:
    """What is slow to learn. It is learned once, from nothing that a solved case's paper gave."""

    term_vectors: Array | None = None  # word2vec; zeros for a term outside its vocabulary
    ppar: Ppar | None = None
    neighbours: Neighbours | None = None


@dataclass(frozen=True)
class Knowledge:
    ontology: Ontology
    genes: Genes
    slots: Array  # each gene's slot in the sources
    information: Information
    sources: dict[str, Source]  # every one of SOURCES, empty where there is none
    statistics: dict[str, Array]  # by gene, NaN where unknown
    posterior: Posterior
    links: Links  # one entry for each of the posterior's hypotheses
    diagnoses: Diagnoses
    embeddings: Embeddings
    gene_vectors: dict[str, Array] = field(default_factory=dict)  # source -> each slot's mean term vector
    codes: dict[str, list[str]] = field(default_factory=dict)  # ICD-10 code -> HPO ids
    sentences: SentenceVectors | None = None  # doc2vec

    def solved_cases(self, gene: int) -> int:
        counts = self.statistics.get("solved_cases")
        return 0 if counts is None else int(counts[gene])

    @cached_property
    def known(self) -> Array:
        """Say for each gene whether any source gives it a finding."""
        return np.any(list(self.profile_sizes.values()), axis=0)

    @cached_property
    def profile_sizes(self) -> dict[str, Array]:
        """By source: how many findings it gives each gene."""
        return {name: source.gene_terms.lengths().take(self.slots) for name, source in self.sources.items()}

    @cached_property
    def known_count(self) -> int:
        return int(self.known.sum())

    @cached_property
    def term_ratios(self) -> TermRatios:
        return TermRatios(self.posterior, self.ontology)

    @cached_property
    def best_hrss(self) -> dict[tuple[str, int], Array]:
        """HRSS's best match in every gene, by source and term. Patients share most of their terms."""
        return {}

    @cached_property
    def gene_reach(self) -> dict[str, Reach]:
        """By source: the slots under each term."""
        return {name: Reach(own.genes_under, len(own.gene_terms)) for name, own in self.sources.items()}

    @cached_property
    def profile_reach(self) -> dict[str, Reach]:
        """The profiles under each term, for HPO's annotations and for health records."""
        sources = {HPOA: self.sources[HPOA], RECORDS: self.diagnoses.records}
        return {name: Reach(own.profiles_under, len(own.terms)) for name, own in sources.items()}

    @cached_property
    def genome(self) -> Array:
        """Return the genes that are ranked when there is no list."""
        return np.flatnonzero(self.known | self.genes.protein_coding).astype(np.int32)

    @cached_property
    def genome_slots_and_prior(self) -> tuple[Array, Array]:
        return self.slots[self.genome].astype(np.intp), self.posterior.prior[self.genome]
