"""A cohort: each usable patient's terms or codes, and a remark on everything that was not used as given."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ranker.api import Ranker
from ranker.cohorts.batch_effect import correct_batches
from ranker.cohorts.hierarchy import Hierarchy
from ranker.cohorts.tables.code_counts import PREFIXED, hierarchy_parents, plain_code, read_code_counts
from ranker.cohorts.tables.cutoffs import findings_before, read_cutoffs
from ranker.features.inputs.case import BrokenCase, Case, Patient
from ranker.features.inputs.cases.files import case_from_mapping, read_cases
from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.support.arrays import Rows
from ranker.features.support.errors import InputError
from ranker.features.support.progress import Progress, quietly
from ranker.features.vocabulary.ledger import Fate, quoted

GivenCases = str | Path | Iterable[Case | Mapping[str, Any]]

LEFT_OUT, NOT_USED, CHANGED = "left out", "not used", "changed"


class Remark(NamedTuple):
    case: str
    fate: str  # the patient was LEFT_OUT, or one of their terms was NOT_USED or CHANGED
    reason: str


@dataclass(frozen=True)
class Cohort:
    cases: list[Case]
    terms: Rows  # each patient's places in the hierarchy, sorted, with their counts
    hierarchy: Hierarchy
    remarks: list[Remark]
    knowledge: Knowledge | None = None  # None for counts of codes
    patients: Sequence[Patient] = ()  # likewise

    @classmethod
    def of_patients(
        cls,
        cases: list[Case],
        patients: Sequence[Patient],
        knowledge: Knowledge,
        remarks: Iterable[Remark] = (),
    ) -> Self:
        observed = Rows.from_lists([patient.observed.tolist() for patient in patients])
        terms = knowledge.ontology.closure(np.unique(observed.items))
        hierarchy = Hierarchy.of_terms(knowledge.ontology, knowledge.information, terms)
        rows = replace(observed, items=terms.searchsorted(observed.items).astype(np.int32))
        return cls(cases, rows, hierarchy, list(remarks), knowledge, patients)

    def __len__(self) -> int:
        return len(self.cases)

    def hpo_knowledge(self, purpose: str) -> Knowledge:
        if self.knowledge is None:
            raise InputError(f"{purpose} needs patients with HPO terms, and these have counts of codes.")
        return self.knowledge

    def causal_genes(self) -> list[list[str]]:
        """Return each patient's diagnosed genes: approved symbols, or the name as given where it has none."""
        if self.knowledge is None:
            return [[] for _ in self.cases]
        genes = self.knowledge.genes
        named = ([name for name in (case.gene, *case.other_genes) if name] for case in self.cases)
        return [
            [name if (gene := genes.find(name)) is None else genes.symbols[gene] for name in own]
            for own in named
        ]

    def with_batches_corrected(self) -> Self:
        """Drop the shallowest terms of the batches that were described less precisely."""
        knowledge = self.hpo_knowledge("Correcting batches")
        batches = [case.cohort for case in self.cases]
        if len(set(batches)) < 2:
            raise InputError("The cases are of one batch. Name each one's batch in its 'cohort' field.")
        patients, _ = correct_batches(self.patients, batches, knowledge.ontology)
        dropped = [
            Remark(case.id, CHANGED, f"{knowledge.ontology.id(term)} was dropped to even out the batches.")
            for case, before, after in zip(self.cases, self.patients, patients, strict=True)
            for term in np.setdiff1d(before.observed, after.observed).tolist()
        ]
        return self.of_patients(self.cases, patients, knowledge, self.remarks + dropped)

    def warnings(self) -> list[str]:
        """Sum up the remarks that can change a result."""
        warnings = []
        for fate, noun in ((LEFT_OUT, "Patients"), (NOT_USED, "Unknown terms or codes")):
            if own := [remark for remark in self.remarks if remark.fate == fate]:
                rest = " The rest are in remarks.tsv." if len(own) > 1 else ""
                warnings.append(f"{noun} {fate}: {len(own):,}. {quoted(own[0].case)}: {own[0].reason}{rest}")
        return warnings


def read_cohort(
    cases: GivenCases,
    ranker: Ranker | None = None,
    *,
    cutoffs: str | Path | None = None,
    dated_findings: str | Path | None = None,
    progress: Progress = quietly,
) -> Cohort:
    """Read patients with HPO terms or notes, from a path or from Python values.

    A patient with a date in `cutoffs` keeps only the findings that `dated_findings` puts before it.
    By default that table is the file of cases.
    """
    ranker = ranker or Ranker.load()
    given = list(_given(cases))
    _refuse_repeated_ids(case.id for case in given if isinstance(case, Case))
    earlier = _earlier_findings(cases, given, cutoffs, dated_findings)
    usable, patients, remarks = [], [], []
    for case in progress(given, "Reading patients", len(given)):
        if isinstance(case, BrokenCase):
            remarks.append(Remark(case.place, LEFT_OUT, case.message))
            continue
        try:
            if case.id in earlier:
                case = _cut_off(case, earlier[case.id])
            patient, ledger, _ = ranker.read_patient(case)
        except InputError as error:
            remarks.append(Remark(case.id, LEFT_OUT, str(error)))
            continue
        changed = (entry for entry in ledger if entry.kind == "observed" and entry.fate != Fate.USED)
        remarks += [
            Remark(case.id, NOT_USED if entry.unresolved else CHANGED, str(entry)) for entry in changed
        ]
        usable.append(case)
        patients.append(patient)
    _refuse_empty(usable, remarks)
    return Cohort.of_patients(usable, patients, ranker.model.knowledge, remarks)


def read_code_cohort(counts: str | Path | Mapping[str, Mapping[str, float]], hierarchy: str | Path) -> Cohort:
    """Read patients as counts of codes. The hierarchy is "atc", "icd10", "flat" or a parent–child table."""
    if (name := str(hierarchy).lower().replace("-", "")) in (*PREFIXED, "flat"):
        hierarchy = name
    elif not Path(hierarchy).exists():
        raise InputError(
            f"{quoted(str(hierarchy))} is no hierarchy. Give atc, icd10, flat or a parent–child table."
        )
    counts = counts if isinstance(counts, Mapping) else read_code_counts(Path(counts))
    plain = {code: plain_code(code, hierarchy) for code in set().union(*counts.values())}
    parents = hierarchy_parents(hierarchy, plain.values())
    patients: dict[str, dict[str, float]] = {}
    totals: dict[str, float] = defaultdict(float)
    remarks = []
    for patient, own in counts.items():
        for code, count in own.items():
            if not 0 <= count < np.inf:
                raise InputError(
                    f"{quoted(patient)} has {count} of {quoted(code)}. Give a count of 0 or more."
                )
            if plain[code] not in parents:
                remarks.append(Remark(patient, NOT_USED, f"{quoted(code)} is not a code of {hierarchy}."))
            elif count:
                patients.setdefault(patient, defaultdict(float))[plain[code]] += count
                totals[plain[code]] += count
        if patient not in patients:
            remarks.append(
                Remark(patient, LEFT_OUT, f"No code of {hierarchy} is counted. Give at least one.")
            )
    _refuse_empty(list(patients), remarks)
    used = Hierarchy.of_codes(parents, totals)
    place = {code: number for number, code in enumerate(used.ids)}
    rows = Rows.from_dicts([{place[code]: own[code] for code in sorted(own)} for own in patients.values()])
    return Cohort([Case(patient) for patient in patients], rows, used, remarks)


def _given(cases: GivenCases) -> Iterator[Case | BrokenCase]:
    if isinstance(cases, str | os.PathLike):
        yield from read_cases(cases, answers=False)
        return
    for number, case in enumerate(cases, 1):
        try:
            yield case if isinstance(case, Case) else case_from_mapping(case, f"case-{number}")
        except InputError as error:
            yield BrokenCase(f"case {number}", str(error))


def _earlier_findings(
    cases: GivenCases, given: list[Case | BrokenCase], cutoffs: str | Path | None, dated: str | Path | None
) -> dict[str, list[Case]]:
    if cutoffs is None:
        if dated is not None:
            raise InputError("Dated findings are of use only with cut-offs. Give those too.")
        return {}
    days = read_cutoffs(Path(cutoffs))
    if strangers := set(days) - {case.id for case in given if isinstance(case, Case)}:
        raise InputError(
            f"{cutoffs} has a cut-off for {quoted(min(strangers))}, who is not a case. Check the id."
        )
    if dated is None:
        if not isinstance(cases, str | os.PathLike):
            raise InputError("Cut-offs need a table of dated findings, with columns case, hpo and date.")
        dated = cases
    return findings_before(Path(dated), days)


def _cut_off(case: Case, earlier: list[Case]) -> Case:
    if not earlier:
        raise InputError("No finding is dated before the cut-off.")
    hpo = tuple(term for row in earlier for term in row.hpo)
    return replace(case, hpo=hpo, excluded=(), text="\n".join(row.text for row in earlier if row.text))


def _refuse_repeated_ids(ids: Iterable[str]) -> None:
    for id, count in Counter(ids).most_common(1):
        if count > 1:
            raise InputError(f"{count} patients have the id {quoted(id)}. Give each an id of their own.")


def _refuse_empty(usable: Sequence[object], remarks: list[Remark]) -> None:
    if not usable:
        reasons = "".join(f" {quoted(remark.case)}: {remark.reason}" for remark in remarks[:3])
        raise InputError(f"No patient can be used.{reasons}")
