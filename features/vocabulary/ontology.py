"""The Human Phenotype Ontology as arrays. A term is its position among the current terms, in id order."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Self

import numpy as np

from ranker.features.support.arrays import Array, Rows, Strings, indices
from ranker.features.support.errors import InputError

PHENOTYPIC_ABNORMALITY = "HP:0000118"


@dataclass
class Stanza:
    """One term as an OBO file states it."""

    id: str = ""
    name: str = ""
    definition: str = ""
    obsolete: bool = False
    parents: list[str] = field(default_factory=list)
    alt_ids: list[str] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)
    consider: list[str] = field(default_factory=list)
    synonyms: list[tuple[str, str]] = field(default_factory=list)  # text and kind


@dataclass(frozen=True)
class Ontology:
    release: str
    numbers: Array  # the digits of each term's id
    labels: Strings
    definitions: Strings
    parents: Rows
    ancestors: Rows  # with the term itself; each weight is the fewest edges between the two
    descendants: Rows  # likewise
    depth: Array  # fewest edges from the root
    is_phenotype: Array  # strictly below "Phenotypic abnormality"
    synonyms: Strings
    synonym_terms: Array
    synonym_kinds: Strings  # the OBO scope and type, such as "EXACT abbreviation"
    retired_numbers: Array
    successors: Rows  # for each retired id; weight 1 where it was merged or replaced, 0 for "consider"

    @classmethod
    def from_stanzas(cls, stanzas: Sequence[Stanza], release: str) -> Self:
        current = sorted((stanza for stanza in stanzas if not stanza.obsolete), key=lambda stanza: stanza.id)
        term_of = {stanza.id: term for term, stanza in enumerate(current)}
        missing = {PHENOTYPIC_ABNORMALITY, *(id for stanza in current for id in stanza.parents)} - set(
            term_of
        )
        if missing:
            raise InputError(f"The ontology lacks {min(missing)}. It is cut short, or it is not the HPO.")
        parents = [[term_of[id] for id in stanza.parents] for stanza in current]
        ancestors = _edges_to_ancestors(parents)
        descendants: list[dict[int, int]] = [{} for _ in current]
        for term, above in enumerate(ancestors):
            for ancestor, edges in above.items():
                descendants[ancestor][term] = edges
        top = term_of[PHENOTYPIC_ABNORMALITY]
        retired = _successors(stanzas, term_of)
        synonyms = [(term, *synonym) for term, stanza in enumerate(current) for synonym in stanza.synonyms]
        return cls(
            release=release,
            numbers=indices(int(stanza.id[3:]) for stanza in current),
            labels=Strings.of(stanza.name for stanza in current),
            definitions=Strings.of(stanza.definition for stanza in current),
            parents=Rows.from_lists(parents),
            ancestors=Rows.from_dicts(ancestors),
            descendants=Rows.from_dicts(descendants),
            depth=indices(min(n for a, n in above.items() if not parents[a]) for above in ancestors),
            is_phenotype=np.array([top in above and term != top for term, above in enumerate(ancestors)]),
            synonyms=Strings.of(text for _, text, _ in synonyms),
            synonym_terms=indices(term for term, _, _ in synonyms),
            synonym_kinds=Strings.of(kind for _, _, kind in synonyms),
            retired_numbers=indices(int(id[3:]) for id in retired),
            successors=Rows.from_dicts(list(retired.values())),
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def id(self, term: int) -> str:
        return f"HP:{self.numbers.item(term):07d}"

    def term(self, id: str) -> int | None:
        """Return the term that has exactly this current id."""
        return _position(self.numbers, id)

    def retired(self, id: str) -> dict[int, bool] | None:
        """Map a retired id's successors to whether HPO states them as its replacement."""
        row = _position(self.retired_numbers, id)
        if row is None:
            return None
        replaces = (self.successors.weights_of(row) > 0).tolist()
        return dict(zip(self.successors[row].tolist(), replaces, strict=True))

    @cached_property
    def carried_forward(self) -> dict[str, int]:
        """Map every current id, and every retired id with a single successor, to its term. For bulk use."""
        terms = {f"HP:{number:07d}": term for term, number in enumerate(self.numbers.tolist())}
        for row in np.flatnonzero(self.successors.lengths() == 1).tolist():
            terms[f"HP:{self.retired_numbers[row]:07d}"] = int(self.successors[row][0])
        return terms

    def closure(self, terms: Array) -> Array:
        """Return the terms and all their ancestors, sorted."""
        return indices(sorted(set(self.ancestors.take(terms).items.tolist())))

    def most_specific(self, terms: Iterable[int]) -> Array:
        """Return the terms, sorted, without repeats and without those that another of them implies."""
        distinct = set(terms)
        above = self.ancestors.take(indices(distinct))
        return indices(sorted(distinct.difference(above.items[above.weights > 0].tolist())))

    def most_general(self, terms: Iterable[int]) -> Array:
        """Return the terms, sorted, without repeats and without those that lie below another of them."""
        distinct = set(terms)
        return indices(
            t for t in sorted(distinct) if len(distinct.intersection(self.ancestors[t].tolist())) == 1
        )


def _position(numbers: Array, id: str) -> int | None:
    if len(id) != 10 or not (id.startswith("HP:") and id.isascii() and id[3:].isdigit()):
        return None
    number = int(id[3:])
    position = bisect_left(numbers.data, number)  # for one number, far quicker than NumPy
    return position if position < len(numbers) and numbers.item(position) == number else None


def _edges_to_ancestors(parents: list[list[int]]) -> list[dict[int, int]]:
    ancestors = [{term: 0} for term in range(len(parents))]
    try:
        parents_first = list(TopologicalSorter(dict(enumerate(parents))).static_order())
    except CycleError:
        raise InputError("The ontology has a term that is its own ancestor.") from None
    for term in parents_first:
        above = ancestors[term]
        for parent in parents[term]:
            for ancestor, edges in ancestors[parent].items():
                above[ancestor] = min(edges + 1, above.get(ancestor, edges + 1))
    return ancestors


def _successors(stanzas: Sequence[Stanza], term_of: dict[str, int]) -> dict[str, dict[int, float]]:
    merged = {id: stanza.id for stanza in stanzas for id in stanza.alt_ids if id not in term_of}
    obsolete = {stanza.id: stanza for stanza in stanzas if stanza.obsolete}

    def follow(id: str, seen: frozenset[str]) -> dict[int, float]:
        if id in term_of:
            return {term_of[id]: 1.0}
        stanza = obsolete.get(id, Stanza())
        certain = stanza.replaced_by or ([merged[id]] if id in merged else [])
        return {
            term: weight * bool(certain)
            for target in certain or stanza.consider
            if target not in seen
            for term, weight in follow(target, seen | {id}).items()
        }

    return {id: follow(id, frozenset()) for id in sorted({*merged, *obsolete})}
