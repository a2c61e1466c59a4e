"""The part of a hierarchy that a cohort uses: its patients' terms or codes, and all above them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import shortest_path

from ranker.cohorts.tables.code_counts import Parents
from ranker.features.sources.similarity import Information, Measure, term_similarity
from ranker.features.support.arrays import Array, Rows
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import quoted
from ranker.features.vocabulary.ontology import Ontology

TERMS_AT_ONCE = 256


@dataclass(frozen=True)
class Hierarchy:
    """It has what `term_similarity` reads of an ontology, so the same formulas serve terms and codes."""

    ids: list[str]
    labels: list[str]
    ancestors: Rows  # with the term itself
    depth: Array
    content: Array  # IC

    @classmethod
    def of_terms(cls, ontology: Ontology, information: Information, terms: Array) -> Self:
        """Narrow the ontology to sorted terms that include their own ancestors."""
        above = ontology.ancestors.take(terms)
        ancestors = Rows(above.starts, terms.searchsorted(above.items).astype(np.int32), above.weights)
        ids = [ontology.id(term) for term in terms.tolist()]
        return cls(
            ids, ontology.labels.take(terms), ancestors, ontology.depth[terms], information.content[terms]
        )

    @classmethod
    def of_codes(cls, parents: Parents, totals: dict[str, float]) -> Self:
        """Put the used codes under one root. A code's IC comes from the counts at or below it."""
        ids = ["", *sorted(totals)]
        place = {code: number for number, code in enumerate(ids)}
        for code in ids:
            for parent in parents.get(code, ()):
                if place.setdefault(parent, len(ids)) == len(ids):
                    ids.append(parent)
        lists = [[place[parent] for parent in parents[code]] or [0] for code in ids[1:]]
        up = Rows.from_lists([[], *lists]).to_sparse(len(ids))
        reach, reached = eye_array(len(ids), format="csr", dtype=np.float32), 0
        while reach.nnz > reached:
            reach, reached = (reach + reach @ up).sign(), reach.nnz
        if len(looped := np.flatnonzero((reach @ up).diagonal())):
            raise InputError(
                f"The code {quoted(ids[looped[0]])} is its own ancestor. Remove a row of that loop."
            )
        under = np.array([totals.get(code, 0) for code in ids]) @ reach
        depth = shortest_path(up.T.tocsr(), unweighted=True, indices=0).astype(np.int32)
        return cls(
            ids, [""] * len(ids), Rows.from_sparse(reach), depth, np.log(under[0] / under).astype(np.float32)
        )

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def descendants(self) -> Rows:
        return Rows.from_sparse(self.ancestors.to_sparse(len(self)).T)

    def implied(self, terms: Rows) -> csr_array:
        """Return a 1 for each term that a row has, itself or by one below it."""
        above: Any = self.ancestors.to_sparse(len(self))
        above.data[:] = 1
        return (terms.to_sparse(len(self)) @ above).sign()

    def similarity(self, terms: Array, measure: Measure) -> Array:
        """Return the terms' similarities to one another."""
        ontology = cast(Ontology, self)
        information = Information.from_content(ontology, self.content)
        similarity = np.empty((len(terms), len(terms)), np.float32)
        for first in range(0, len(terms), TERMS_AT_ONCE):
            rows = slice(first, first + TERMS_AT_ONCE)
            similarity[rows] = term_similarity(ontology, information, terms[rows], measure).take(
                terms, axis=1
            )
        return similarity
