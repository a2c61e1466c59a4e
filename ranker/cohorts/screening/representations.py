"""A patient as a vector: for each of some terms, its largest similarity to any of the patient's."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.knowledge.vectors import unit
from ranker.features.sources.similarity import term_similarity
from ranker.features.support.arrays import Array, Rows
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import quoted

EXACT, ANCESTORS, EMBEDDING = "exact", "ancestors", "embedding"
REPRESENTATIONS = (EXACT, ANCESTORS, "lin", "restricted-lin", EMBEDDING)
DEFAULT = (EXACT, ANCESTORS)
# A finding has several ancestors, which together would drown it.
ANCESTOR_WEIGHT = 0.3


def check_representations(names: Sequence[str]) -> None:
    for name in names:
        if name not in REPRESENTATIONS:
            raise InputError(
                f"{quoted(name)} is not a representation. Choose from {', '.join(REPRESENTATIONS)}."
            )


def likeness(knowledge: Knowledge, vectors: Array | None, name: str, terms: Array) -> Array:
    """Return how much each term of the ontology (rows) counts as each of the terms (columns), from 0 to 1."""
    ontology = knowledge.ontology
    if name in ("lin", "restricted-lin"):
        return term_similarity(
            ontology, knowledge.information, terms, "lin" if name == "lin" else "restricted_lin"
        ).T
    table = np.zeros((len(ontology), len(terms)), np.float32)
    if name == ANCESTORS:
        below = ontology.descendants.take(terms)
        table[below.items, below.owners()] = 1
    elif name == EMBEDDING:
        if vectors is None:
            raise InputError(
                "This model has no term embeddings. Give your own vectors, or another representation."
            )
        directions = unit(vectors.astype(np.float32))
        table = (directions @ directions[terms].T).clip(0, 1)
    table[terms, np.arange(len(terms))] = 1
    return table


def patient_vectors(terms: Rows, table: Array) -> Array:
    """Take each patient's largest values in a table with a row a term. A long list counts for less a term."""
    vectors = np.empty((len(terms), table.shape[1]), np.float32)
    for vector, (start, end) in zip(vectors, pairwise(terms.starts.tolist()), strict=True):
        vector[:] = table[terms.items[start:end]].max(axis=0) / (end - start) ** 0.5
    return vectors


def term_by_term(terms: Rows, table: Array) -> tuple[Array, Array]:
    """Return, for each term of each patient, the vector with only that term and the vector without it."""
    alone = table[terms.items] / np.sqrt(terms.lengths(), dtype=np.float32)[terms.owners(), None]
    without = np.zeros_like(alone)
    for start, end in pairwise(terms.starts.tolist()):
        if end - start > 1:
            second, best = np.sort(alone[start:end], axis=0)[-2:]
            without[start:end] = np.where(alone[start:end] == best, second, best)
    return alone, without
