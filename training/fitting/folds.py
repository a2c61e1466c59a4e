"""Split cases into folds. Each fold is scored with knowledge that holds nothing of its cases."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ranker.features.knowledge.knowledge import Embeddings, Knowledge
from ranker.features.knowledge.library import Library
from ranker.features.model.chance import Listings
from ranker.features.posterior import Parameters
from ranker.features.sources.solved_cases import SolvedCase, collection_of, listed_candidates, series_of
from ranker.features.sources.source import CASES, G2P, LITERATURE, PROBANDS
from ranker.features.support.arrays import Array, indices
from ranker.features.support.errors import InputError
from ranker.features.support.grouping import numbered
from ranker.features.vocabulary.dates import UNDATED, month_text
from ranker.training.data.publishers.gene_statistics import CLINVAR

REFERRAL_FOLDS, PUBLISHED_FOLDS = 5, 3
# More cases than these would teach little, and take long.
MOST_OF_A_SERIES = 5  # of one gene, from one paper, family or public clinic
MOST_OF_A_CLINIC, MOST_OF_A_COLLECTION, MOST_PUBLISHED, MOST_OWN = 300, 1200, 600, 6000
FEWEST_CLINICS = 3  # with fewer cohorts, a laboratory's own cases are held out by family
# The trees meet some folds without these, and so learn to do without a source.
ABSENCES = ((G2P, LITERATURE), (CASES, PROBANDS), tuple(CLINVAR))


@dataclass(frozen=True)
class Fold:
    cases: Sequence[SolvedCase]  # those that are scored
    held_out: Array | None  # the library's numbers of those and of their clinics'; None for simulated ones
    before: int | None = None
    omitted: tuple[str, ...] = ()
    parameters: Parameters = Parameters()  # once they are fitted: without this fold's cases
    listings: Listings = Listings()  # likewise

    def knowledge(self, library: Library, embeddings: Embeddings) -> Knowledge:
        return library.knowledge(
            embeddings, self.parameters, before=self.before, held_out=self.held_out, omitted=self.omitted
        )

    @property
    def is_published(self) -> bool:
        return bool(self.cases[0].paper)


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


def make_folds(
    cases: Sequence[SolvedCase], eligible: Array, kinships: Array | None, before: int | None, seed: int
) -> list[Fold]:
    """Deal whole clinics into folds, and then whole papers. Simulated cases have no `kinships`."""
    chosen, folds = _chosen(cases, eligible, seed), []
    for published, count in ((False, REFERRAL_FOLDS), (True, PUBLISHED_FOLDS)):
        numbers = indices(n for n in eligible.tolist() if bool(cases[n].paper) == published)
        units = (
            numbers.tolist() if kinships is None else origins([cases[n] for n in numbers], kinships[numbers])
        )
        # Folds are balanced by the cases that they score. A clinic's other cases are held out with those.
        scored = [unit for unit, n in zip(units, numbers.tolist(), strict=True) if n in chosen]
        part_of = dict(zip(scored, balanced(scored, count).tolist(), strict=True))
        parts = indices(part_of.get(unit, -1) for unit in units)
        for part in sorted(set(part_of.values())):
            own = [cases[n] for n in numbers[parts == part].tolist() if n in chosen]
            folds.append(Fold(own, None if kinships is None else numbers[parts == part], before))
    return folds


def origins(cases: Sequence[SolvedCase], kinships: Array) -> list[Hashable]:
    """Name what each case is held out with: its clinic, to stand for a new one, or else its kin."""
    own_clinics = len({solved.case.cohort for solved in cases if solved.private}) >= FEWEST_CLINICS
    return [
        solved.case.cohort
        if solved.case.cohort and not solved.paper and (own_clinics or not solved.private)
        else kin
        for solved, kin in zip(cases, kinships.tolist(), strict=True)
    ]


def months(cases: Sequence[SolvedCase], chosen: Array, *, in_library: bool) -> list[Fold]:
    by_month = defaultdict(list)
    for number in chosen.tolist():
        by_month[cases[number].month].append(number)
    return [
        Fold([cases[number] for number in numbers], indices(numbers) if in_library else None, month)
        for month, numbers in sorted(by_month.items())
    ]


def with_absences(folds: Sequence[Fold]) -> list[Fold]:
    """Add, for each absence, a quarter of one fold's cases again without those sources."""
    again = (
        replace(fold, cases=fold.cases[::4], omitted=absent)
        for fold, absent in zip(folds, ABSENCES, strict=False)
    )
    return [*folds, *again]


def listings_of(folds: Sequence[Fold], library: Library) -> Listings:
    lists = (
        listed.genes[listed.genes != solved.gene]
        for fold in folds
        for solved in fold.cases
        if (listed := listed_candidates(solved.case, library.genes))
    )
    return Listings.of(lists, library.genes)


def balanced(units: Sequence[Hashable], parts: int) -> Array:
    """Deal whole units into parts of about one size, and return the part of each entry."""
    from sklearn.model_selection import GroupKFold

    groups, part = numbered(units), np.zeros(len(units), np.int32)
    if groups.any():
        splits = GroupKFold(min(parts, int(groups.max()) + 1)).split(groups, groups=groups)
        for number, (_, held_out) in enumerate(splits):
            part[held_out] = number
    return part


def _chosen(cases: Sequence[SolvedCase], eligible: Array, seed: int) -> set[int]:
    taken, chosen = Counter[object](), set[int]()
    for number in np.random.default_rng(seed).permutation(eligible).tolist():
        solved = cases[number]
        limits: dict[object, int] = {series_of(solved): MOST_OF_A_SERIES}
        if solved.paper or solved.private:
            limits[solved.private, bool(solved.paper)] = MOST_PUBLISHED if solved.paper else MOST_OWN
        elif solved.case.cohort:
            limits[solved.case.cohort] = MOST_OF_A_CLINIC
            limits["collection", collection_of(solved)] = MOST_OF_A_COLLECTION
        if all(taken[group] < most for group, most in limits.items()):
            taken.update(limits.keys())
            chosen.add(number)
    return chosen
