"""The ancestors of a few terms, numbered so that the larger of two numbers is the more telling ancestor."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ranker.features.sources.similarity import Information
from ranker.features.support.arrays import Array, Rows
from ranker.features.vocabulary.ontology import Ontology


@dataclass(frozen=True)
class Ancestry:
    """Number 0 stands for no ancestor. The root takes its place, as it is no finding and says nothing."""

    terms: Array
    above: Rows  # a row a term: all its ancestors
    ancestors: Array  # by number
    content: Array  # by number: the IC
    numbers: Array  # a column a term: the numbers of its ancestors, filled up with 0

    @classmethod
    def of(cls, terms: Array, ontology: Ontology, information: Information) -> Self:
        above = ontology.ancestors.take_as_indices(terms)
        orders = information.order.take(above.items) * ontology.is_phenotype.take(above.items)
        rising = np.array(sorted({0, *orders.tolist()}), orders.dtype)
        lengths = above.lengths()
        numbers = np.zeros((len(terms), lengths.max(initial=1)), np.intp)
        numbers[np.arange(numbers.shape[1]) < lengths[:, None]] = rising.searchsorted(orders)
        return cls(
            terms, above, information.in_order.take(rising), information.rising.take(rising), numbers.T
        )
