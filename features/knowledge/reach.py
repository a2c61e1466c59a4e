"""What a term shares with each column of a table, remembered, since patients share most ancestors."""

import weakref
from functools import lru_cache, partial

import numpy as np

from ranker.features.support.arrays import Array, Rows
from ranker.features.vocabulary.ontology import Ontology

REMEMBERED_BYTES = 16 * 2**20  # for each table
BROAD = 1 / 32  # of the columns; a term that reaches fewer is quicker to write in than to keep a row for


class Reach:
    """Gives each column the largest value that any of a term's ancestors gives it, or 0.

    `under` lists the columns that each term reaches, and `values` is what each term gives them. No term gives
    less than its ancestors. If `numbered`, each column's place in the term's list is added to the value.
    """

    def __init__(
        self, ontology: Ontology, under: Rows, values: Array, width: int, *, numbered: bool = False
    ) -> None:
        self.ontology, self.under, self.values, self.numbered = ontology, under, values, numbered
        self.blank = np.zeros(width, values.dtype)
        self.is_narrow = under.lengths() < BROAD * width
        # Without a cycle through the caches, their memory is freed as soon as a model is dropped.
        me = weakref.proxy(self)
        self.row = lru_cache(REMEMBERED_BYTES // max(2**10, self.blank.nbytes))(partial(Reach._row, me))
        self._nearest_broad = lru_cache(len(ontology))(partial(Reach._broad_above, me))

    def _row(self, term: int) -> Array:
        """A term's row is its parents' with its own columns written in."""
        own, *others = [*map(self.row, self.ontology.parents[term].tolist())] or [self.blank]
        for other in others:
            own = np.maximum(own, other)
        if len(columns := self.under[term]):
            own = own if others else own.copy()
            value = self.values[term]
            own[columns.astype(np.intp)] = np.arange(value, value + len(columns)) if self.numbered else value
        return own

    def _broad_above(self, term: int) -> frozenset[int]:
        if not self.is_narrow[term]:
            return frozenset([term])
        return frozenset().union(*map(self._nearest_broad, self.ontology.parents[term].tolist()))

    def largest(self, terms: Array) -> Array:
        """Return the largest of the terms' rows in each column."""
        found = self.blank.copy()
        for broad in frozenset().union(*map(self._nearest_broad, terms.tolist())):
            np.maximum(found, self.row(broad), out=found)
        above = self.ontology.ancestors.take_as_indices(terms).items
        narrow = above[self.is_narrow[above]]
        reached = self.under.take_as_indices(narrow)
        np.maximum.at(found, reached.items, self.values[narrow].repeat(reached.lengths()))
        return found

    def at(self, terms: Array, above: Rows, columns: Array) -> Array:
        """Return the terms' rows in some distinct columns. `above` has the ancestors of each term."""
        columns, places = columns.astype(np.intp), np.full(len(self.blank), -1, np.int32)
        places[columns] = np.arange(len(columns))
        found = np.zeros((len(terms), len(columns)), self.blank.dtype)
        for own, term in zip(found, terms.tolist(), strict=True):
            for broad in self._nearest_broad(term):
                np.maximum(own, self.row(broad).take(columns), out=own)
        is_narrow = self.is_narrow[above.items]
        narrow, lines = above.items[is_narrow], above.owners()[is_narrow]
        reached = self.under.take_as_indices(narrow)
        (hits,) = (places.take(reached.items) >= 0).nonzero()
        which = reached.starts.searchsorted(hits, "right") - 1
        cells = lines[which].astype(np.intp) * len(columns) + places[reached.items[hits]]
        values = self.values[narrow[which]] + (hits - reached.starts[which]) * self.numbered
        np.maximum.at(found.ravel(), cells, values.astype(found.dtype))
        return found
