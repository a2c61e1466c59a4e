"""One patient beside the knowledge, with the work that subscores share done once."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from ranker.features.inputs.case import Patient
from ranker.features.knowledge.ancestry import Ancestry
from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.knowledge.vectors import unit
from ranker.features.posterior import Inference
from ranker.features.sources.similarity import Measure, term_similarity
from ranker.features.support.arrays import Array, Rows

T = TypeVar("T")


class Comparison:
    def __init__(self, knowledge: Knowledge, patient: Patient) -> None:
        self.knowledge = knowledge
        self.patient = patient
        # The names, genes and rows that trees were last given.
        self.predictors: tuple[tuple[str, ...], Array, Array] = (), np.zeros(0), np.zeros(0)
        self._similarities: dict[Measure, Array] = {}
        self._kept: dict[Hashable, Any] = {}

    def with_patient(self, patient: Patient) -> "Comparison":
        """Compare other findings, and reuse all work that did not depend on them."""
        other = Comparison(self.knowledge, patient)
        other._kept = self._kept
        return other

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Make, once, something that depends on nothing but the knowledge and the key."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def by_term(self, key: Hashable, terms: Array, make: Callable[[Array], Array]) -> Array:
        """Return a row a term. `make` is given only those terms whose rows are not kept under the key."""
        rows: dict[int, Array] = self.kept(key, dict)
        if missing := [term for term in terms.tolist() if term not in rows]:
            rows.update(zip(missing, make(np.array(missing)), strict=True))
        return np.array([rows[term] for term in terms.tolist()])

    def ancestry(self, terms: Array) -> Ancestry:
        make = partial(Ancestry.of, terms, self.knowledge.ontology, self.knowledge.information)
        return self.kept(("ancestry", *terms.tolist()), make)

    @cached_property
    def closure(self) -> Array:
        """The observed terms and their ancestors, the least telling first."""
        terms = self.knowledge.ontology.closure(self.patient.observed)
        return terms[self.knowledge.information.order[terms].argsort()]

    @cached_property
    def best_matches(self) -> Array:
        """Every term's best Resnik similarity with an observed one."""
        ancestry, best = (
            self.ancestry(self.patient.observed),
            np.zeros(len(self.knowledge.ontology), np.float32),
        )
        below = self.knowledge.ontology.descendants.take_as_indices(ancestry.ancestors[1:])
        np.maximum.at(best, below.items, ancestry.content[1:].repeat(below.lengths()))
        return best

    @cached_property
    def is_observed(self) -> Array:
        """1 for each observed term, and 0 for every other."""
        is_observed = np.zeros(len(self.knowledge.ontology), np.float32)
        is_observed[self.patient.observed] = 1
        return is_observed

    @cached_property
    def direction(self) -> Array:
        """That of the sum of the observed terms' vectors."""
        vectors = self.knowledge.embeddings.term_vectors
        assert vectors is not None
        return unit(vectors[self.patient.observed].sum(axis=0, dtype=np.float32))

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.knowledge.term_ratios, self.patient)

    def log_odds(self, genes: Array) -> Array:
        """Return the posterior's. Those of the whole genome are wanted several times."""
        return self._genome_log_odds if genes is self.knowledge.genome else self.inference.log_odds(genes)

    @cached_property
    def _genome_log_odds(self) -> Array:
        slots, prior = self.knowledge.genome_slots_and_prior
        return self.inference.slot_likelihoods.take(slots) + prior

    def similarity(self, measure: Measure) -> Array:
        """Return each observed term's similarity to every term."""
        if measure not in self._similarities:
            ontology, information = self.knowledge.ontology, self.knowledge.information
            self._similarities[measure] = term_similarity(
                ontology, information, self.patient.observed, measure
            )
        return self._similarities[measure]

    def by_gene(self, source: str, genes: Array, score: Callable[[Rows], Array]) -> Array:
        """Score the genes' findings in a source. For many genes, scoring every slot's is the quicker."""
        rows, slots = self.knowledge.sources[source].gene_terms, self.knowledge.slots[genes]
        if 2 * len(slots) > len(rows):
            return score(rows)[slots]
        return score(self.kept(("findings", source, slots.tobytes()), lambda: rows.take_as_indices(slots)))
