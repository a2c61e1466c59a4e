"""A laboratory's solved cases, kept as one JSON Lines file with a line a case.

Only what training reads is kept, as current ids. Notes, variants and whatever else a file holds are not.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from ranker.features.inputs.case import BrokenCase, Case
from ranker.features.inputs.cases.files import read_cases
from ranker.features.notes import Extractor
from ranker.features.support.durable import sha256_of
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.candidates import resolve_candidates
from ranker.features.vocabulary.ledger import Entry, Fate, quoted
from ranker.scoring.patient import read_patient
from ranker.training.data.folder import DataFolder, ImportedFile
from ranker.training.data.intake.checks import Checker
from ranker.training.data.intake.receipts import Action, Receipt
from ranker.training.data.kinds import Kind

Record = dict[str, Any]
DEFAULT_COHORT = "laboratory"
RENAMINGS_SHOWN = 3


def held_cases(data: DataFolder) -> dict[str, Record]:
    file = data.latest(Kind.LAB_CASES)
    records = map(json.loads, file.path.read_bytes().splitlines()) if file else ()
    return {record["id"]: record for record in records}


def written(records: dict[str, Record], work: Path) -> ImportedFile:
    path = work / "solved_cases.jsonl"
    path.write_bytes(b"".join(json.dumps(records[id]).encode() + b"\n" for id in sorted(records)))
    today = str(date.today())
    return ImportedFile(
        path, Kind.LAB_CASES.value, path.name, "", sha256_of(path), True, "", len(records), today
    )


def merge_cases(paths: Sequence[Path], checker: Checker, *, skip_unusable: bool) -> Receipt:
    """Check every case, then add them all or none. A case corrects the earlier one with its id."""
    data, held = checker.data, held_cases(checker.data)
    extractor = cache(lambda: Extractor.load(checker.vocabulary.ontology))
    renamed = Counter[str]()
    given: dict[str, Record] = {}
    problems, warnings = [], []
    for path in paths:
        for case in _cases(path):
            if isinstance(case, BrokenCase):
                problems.append(str(case))
                continue
            place = f"{path}, case {quoted(case.id)}"
            record, faults, ledger = _check(case, path, checker, extractor)
            faults = faults or _clashes(record, given, held)
            problems += [f"{place}: {fault}" for fault in faults]
            warnings += [f"{place}: {entry}" for entry in ledger if entry.unresolved]
            renamed.update(str(entry) for entry in ledger if not entry.unresolved)
            if isinstance(record.get("gene"), list):
                warnings.append(f"{place}: It has several causal genes, so training will leave it out.")
            if not faults:
                given[record["id"]] = record
    origin = str(paths[0]) if len(paths) == 1 else f"{len(paths):,} files"
    if problems and not (skip_unusable and given):
        remedy = "Mend these, or import the rest with --skip-unusable:" if given else "None is usable:"
        reason = "\n  ".join([f"No solved case was imported from {origin}. {remedy}", *problems])
        return Receipt(origin, Action.REFUSED, Kind.LAB_CASES, reason=reason, warnings=tuple(warnings))
    warnings += [f"Skipped {problem}" for problem in problems]
    if renamed:
        commonest = [remark for remark, _ in renamed.most_common(RENAMINGS_SHOWN)]
        summary = (
            f"{renamed.total():,} terms and genes in {origin} were stored under their current ids, such as:"
        )
        warnings.append("\n  ".join([summary, *commonest]))
    new = [record for id, record in given.items() if id not in held]
    corrected = sum(held.get(id, record) != record for id, record in given.items())
    if undated := sum("date" not in record for record in new):
        warnings.append(f"{undated:,} of the new cases have no date, so a time split leaves them out.")
    reason = f"{len(new):,} new, {corrected:,} corrected, {len(given) - len(new) - corrected:,} already there"
    if new or corrected:
        return Receipt(
            origin, Action.TAKEN, Kind.LAB_CASES, written(held | given, checker.work), reason, tuple(warnings)
        )
    return Receipt(
        origin, Action.UNCHANGED, Kind.LAB_CASES, data.latest(Kind.LAB_CASES), reason, tuple(warnings)
    )


def _cases(path: Path) -> Iterator[Case | BrokenCase]:
    try:
        yield from read_cases(path)
    except InputError as error:
        yield BrokenCase(str(path), str(error))


def _check(
    case: Case, path: Path, checker: Checker, extractor: Callable[[], Extractor]
) -> tuple[Record, list[str], list[Entry]]:
    """Return the case as it is kept, what makes it unusable, and what else its owner should know."""
    ontology, genes = checker.vocabulary
    faults: list[str] = []
    ledger: list[Entry] = []
    record: Record = {"id": case.id}

    def gene_ids(names: Sequence[str]) -> tuple[list[str], list[Entry]]:
        found = resolve_candidates(names, genes)
        ledger.extend(entry for entry in found.changed if not entry.unresolved)
        return [f"HGNC:{number}" for number in genes.hgnc[found.genes]], found.unresolved

    try:
        patient, entries, _ = read_patient(case, ontology, checker.codes, extractor() if case.text else None)
        ledger += [entry for entry in entries if entry.unresolved or entry.fate == Fate.REMAPPED]
        record["hpo"] = [ontology.id(term) for term in patient.observed]
        record["excluded"] = [ontology.id(term) for term in patient.excluded]
    except InputError as error:
        faults.append(str(error))
    if case.gene:
        causal, unresolved = gene_ids([case.gene, *case.other_genes])
        faults += [f"The causal gene {entry}" for entry in unresolved]
        record["gene"] = causal[0] if len(causal) == 1 else causal
    else:
        faults.append("No causal gene. Give it as 'gene'; unsolved cases are not knowledge.")
    if any(map(str.strip, case.candidates or ())):
        record["candidates"], unresolved = gene_ids(case.candidates or ())
        ledger += unresolved
    record |= {field: getattr(case, field) for field in ("sex", "age", "date", "group", "paper")}
    record["disease"] = [case.disease, *case.other_diseases] if case.other_diseases else case.disease
    record["cohort"] = case.cohort or DEFAULT_COHORT
    record = {field: value for field, value in record.items() if value}
    # Next month's file may have this one's name, so a line number cannot tell its cases from these.
    if numbered := re.fullmatch(rf"({re.escape(Path(path.name.removesuffix('.gz')).stem)})-\d+", case.id):
        content = json.dumps(record | {"id": ""}).encode()
        record["id"] = f"{numbered[1]}-{hashlib.sha256(content).hexdigest()[:10]}"
    return record, faults, ledger


def _clashes(record: Record, given: dict[str, Record], held: dict[str, Record]) -> list[str]:
    if given.get(record["id"], record) != record:
        return ["Another case in this import has the same id. Give each patient an id of their own."]
    earlier = held.get(record["id"], record)
    if earlier["gene"] != record["gene"] and earlier["hpo"] != record["hpo"]:
        return [
            "An imported case has this id, with another gene and other findings. Change the id, or if "
            f"this is a correction, first run `ranker data remove lab_cases --case {record['id']}`."
        ]
    return []
