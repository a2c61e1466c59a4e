"""The finding of each profile that is most like a term, and how often the profile has it."""

from typing import NamedTuple

import numpy as np

from ranker.features.knowledge.reach import Reach
from ranker.features.sources.similarity import Information
from ranker.features.sources.source import Source
from ranker.features.support.arrays import Array, Rows
from ranker.features.vocabulary.ontology import Ontology


class Nearest(NamedTuple):
    """Each array has a row a term and a column a profile."""

    frequencies: Array  # of the commonest finding under the most telling ancestor that they share, or 0
    lost: Array  # how much less that ancestor says than the term
    is_stated: Array  # it is the term itself


class NearestFindings:
    """One integer names both the ancestor and the profile's entry under it, so one maximum finds both.

    Its high bits are 1 + the ancestor's `order`, or 0 for none. Its low bits are the place in that row.
    """

    def __init__(self, ontology: Ontology, information: Information, source: Source) -> None:
        self.information, self.under = information, source.profiles_under
        self.low_bits = len(source.terms).bit_length()
        levels = (1 + information.order.astype(np.int64)) * ontology.is_phenotype
        values = (levels << self.low_bits).astype(np.min_scalar_type(len(ontology) + 1 << self.low_bits))
        self.reach = Reach(ontology, self.under, values, len(source.terms), numbered=True)
        # By level: what turns such an integer into a place in `under.weights`, and the ancestor's IC.
        self.shifts = np.zeros(len(ontology) + 1, np.intp)
        self.shifts[levels] = (self.under.starts[:-1] - values.astype(np.intp)) * ontology.is_phenotype
        self.content = np.append(np.float32(0), information.rising)

    def of(self, terms: Array, above: Rows, profiles: Array) -> Nearest:
        """`above` has the ancestors of each term. The profiles are distinct."""
        found = self.reach.at(terms, above, profiles).astype(np.intp)
        levels = found >> self.low_bits
        found += self.shifts.take(levels)
        return Nearest(
            self.under.weights.take(found) * (levels > 0),
            self.information.content[terms, None] - self.content.take(levels),
            levels == 1 + self.information.order[terms, None],
        )
