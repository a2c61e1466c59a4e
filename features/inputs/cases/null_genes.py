"""A case whose genes are null. A program writes that for "no list", but also for a list that it lost."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ranker.features.inputs.case import BrokenCase, Case, Cases
from ranker.features.inputs.field_names import field_named
from ranker.features.vocabulary.ledger import Entry, Fate

NULL_GENES = Entry(
    "field",
    "candidates",
    Fate.AMBIGUOUS,
    reason="it is null, so it does not limit the ranking; list the genes, or leave the field out",
)
LOOKAHEAD = 1_000  # cases, so that a stream is never held whole

Read = TypeVar("Read", bound=Case | BrokenCase)


def noting_null_genes(case: Case, fields: Mapping[str, Any]) -> Case:
    nulls = (str(name) for name, value in fields.items() if value is None)
    has_genes = case.candidates is not None or case.gene_lists or case.variants
    if has_genes or "candidates" not in map(field_named, nulls):
        return case
    return replace(case, passed_over=(*case.passed_over, NULL_GENES))


def nulls_as_empty_lists(cases: Iterable[Case | BrokenCase]) -> Cases:
    """Beside cases that have genes, a null is an empty list, like a table's blank cell."""
    waiting: list[Case | BrokenCase] = []
    has_lists = False
    for case in cases:
        has_lists = has_lists or (isinstance(case, Case) and bool(case.candidates))
        waiting.append(case)
        if has_lists or not _is_null(waiting[0]) or len(waiting) == LOOKAHEAD:
            yield from map(null_as_empty_list, waiting) if has_lists else waiting
            waiting = []
    yield from waiting


def lists_genes(record: Any) -> bool:
    """Say whether a case that has not been read yet has a list of genes."""
    filled = (str(name) for name, value in record.items() if value) if isinstance(record, Mapping) else ()
    return "candidates" in map(field_named, filled)


def _is_null(case: Case | BrokenCase) -> bool:
    return isinstance(case, Case) and NULL_GENES in case.passed_over


def null_as_empty_list(case: Read) -> Read:
    return replace(case, candidates=()) if isinstance(case, Case) and _is_null(case) else case
