"""How much a term says, and how alike two terms are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from ranker.features.support.arrays import Array, Rows
from ranker.features.vocabulary.ontology import Ontology

Measure = Literal["resnik", "lin", "restricted_lin", "jc", "infocoef", "wu_palmer", "hrss"]


@dataclass(frozen=True)
class Information:
    content: Array  # IC, in nats
    leaf_gap: Array  # how much more the most telling term below it says
    order: Array  # each term's place by IC, then depth: the common ancestor with the highest is the MICA

    @cached_property
    def rising(self) -> Array:
        """The IC of the terms in their `order`."""
        return np.sort(self.content)

    @cached_property
    def in_order(self) -> Array:
        """The terms themselves in that order."""
        terms = np.empty_like(self.order)
        terms[self.order] = np.arange(len(terms))
        return terms

    @classmethod
    def from_counts(cls, ontology: Ontology, diseases_under: Array) -> Self:
        """Adding one gives a term that no disease has the largest IC, not none."""
        return cls.from_content(ontology, np.log((diseases_under.max() + 1) / (diseases_under + 1)))

    @classmethod
    def from_content(cls, ontology: Ontology, content: Array) -> Self:
        content = content.astype(np.float32)
        below = ontology.descendants
        leaf_gap = np.maximum.reduceat(content[below.items], below.starts[:-1]) - content
        # Counting ancestors puts a term after its parents even where a short cut makes it the shallower.
        order = np.lexsort((ontology.depth, ontology.ancestors.lengths(), content)).argsort()
        return cls(content, leaf_gap, order.astype(np.int32))


def lineages(ontology: Ontology, order: Array, terms: Array) -> Rows:
    """Return each term's ancestors, the least telling first, with the edges up to each."""
    above = ontology.ancestors.take(terms)
    rising = np.lexsort((order[above.items], above.owners()))
    return Rows(above.starts, above.items[rising], above.weights[rising])


def term_similarity(ontology: Ontology, information: Information, terms: Array, measure: Measure) -> Array:
    """Return the similarity of each of the terms (rows) to every term of the ontology (columns)."""
    content = information.content
    if measure == "wu_palmer":
        content = ontology.depth.astype(np.float32)
    above = lineages(ontology, content if measure == "wu_palmer" else information.order, terms)
    similarity = np.zeros((len(terms), len(ontology)), np.float32)
    for row, term in enumerate(terms):
        # Each ancestor writes to all below it, so the most telling common ancestor writes last.
        telling = content[above[row]] > 0
        ancestors, edges_up = above[row][telling], above.weights_of(row)[telling]
        below = ontology.descendants.take(ancestors)
        shared = content[ancestors].repeat(below.lengths())
        if measure == "hrss":
            beta = (information.leaf_gap[term] + information.leaf_gap.take(below.items)) / 2
            gamma = edges_up.repeat(below.lengths()) + below.weights
            shared /= (shared + beta) * (1 + gamma)
        similarity[row, below.items] = shared
    if measure in ("resnik", "hrss"):
        return similarity
    both = content[terms, None] + content
    if measure == "jc":
        return 1 / (1 + both - 2 * similarity)
    lin = 2 * similarity / np.maximum(both, 1e-12)
    if measure == "infocoef":
        return lin * (1 - 1 / (1 + similarity))
    if measure == "restricted_lin":
        in_line = np.zeros(lin.shape, bool)
        for relatives in (above, ontology.descendants.take(terms)):
            in_line[relatives.owners(), relatives.items] = True
        return lin * in_line
    return lin
