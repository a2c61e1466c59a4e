"""Split cases into sittings. Each sitting is scored with knowledge that holds nothing of its cases."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from features.arrays import Array, indices
from features.dates import UNDATED, month_text
from features.errors import InputError
from features.knowledge import Embeddings, Knowledge
from features.library import Library
from features.readers.gene_statistics import CLINVAR, GNOMAD
from features.solved_cases import SolvedCase
from features.source import CASES, G2P, LITERATURE

FOLDS = 6  # of published cases, and as many again of the others
# The trees meet some folds without these, and so learn to do without a source.
ABSENCES = ((G2P, LITERATURE), (CASES,), (*CLINVAR, *GNOMAD))


@dataclass(frozen=True)
class Sitting:
    cases: Sequence[SolvedCase]
    held_out: Array | None  # their numbers in the library; None for simulated patients
    before: int | None = None
    omitted: tuple[str, ...] = ()

    def knowledge(self, library: Library, embeddings: Embeddings) -> Knowledge:
        return library.knowledge(embeddings, before=self.before, held_out=self.held_out, omitted=self.omitted)


class Split(NamedTuple):
    since: int
    earlier: Array
    later: Array  # a case with no date is on neither side


def split_at(cases: Sequence[SolvedCase], since: int) -> Split:
    dates = indices(case.month for case in cases)
    earlier, later = np.flatnonzero(dates < since), np.flatnonzero((dates >= since) & (dates < UNDATED))
    if not len(earlier) or not len(later):
        raise InputError(
            f"--since {month_text(since)} leaves {len(earlier)} cases before that month and {len(later)} "
            "from it on. Choose a month with dated cases on both sides, or leave --since out."
        )
    return Split(since, earlier, later)


def folds(
    cases: Sequence[SolvedCase], chosen: Array, kinships: Array | None, before: int | None
) -> list[Sitting]:
    """Deal the chosen cases into folds, the published ones apart. Simulated ones have no `kinships`."""
    sittings = []
    for published in (False, True):
        numbers = indices(n for n in chosen.tolist() if bool(cases[n].paper) == published)
        units = (
            numbers.tolist() if kinships is None else origins([cases[n] for n in numbers], kinships[numbers])
        )
        fold = balanced(units, FOLDS)
        sittings += [
            _sitting(cases, numbers[fold == k], kinships is not None, before) for k in np.unique(fold)
        ]
    return sittings


def origins(cases: Sequence[SolvedCase], kinships: Array) -> list[Hashable]:
    """Name what each case is held out with: its kin, or all of a public clinic, to stand for a new one."""
    of_kin: dict[int, Hashable] = {}
    return [
        of_kin.setdefault(kin, kin if solved.paper or solved.private else solved.case.cohort or kin)
        for solved, kin in zip(cases, kinships.tolist(), strict=True)
    ]


def months(cases: Sequence[SolvedCase], chosen: Array, *, in_library: bool) -> list[Sitting]:
    by_month = defaultdict(list)
    for number in chosen.tolist():
        by_month[cases[number].month].append(number)
    return [_sitting(cases, indices(by_month[month]), in_library, month) for month in sorted(by_month)]


def with_absences(sittings: Sequence[Sitting]) -> list[Sitting]:
    """Add, for each absence, a third of one sitting's cases again without those sources."""
    return [
        *sittings,
        *(
            replace(sitting, cases=sitting.cases[::3], omitted=absent)
            for sitting, absent in zip(sittings, ABSENCES, strict=False)
        ),
    ]


def balanced(units: Sequence[Hashable], parts: int) -> Array:
    """Deal whole units into parts of about one size, and return the part of each entry."""
    loads, part_of = [0] * parts, {}
    for unit, size in Counter(units).most_common():
        part_of[unit] = loads.index(min(loads))
        loads[part_of[unit]] += size
    return indices(part_of[unit] for unit in units)


def _sitting(cases: Sequence[SolvedCase], numbers: Array, in_library: bool, before: int | None) -> Sitting:
    return Sitting([cases[number] for number in numbers.tolist()], numbers if in_library else None, before)
