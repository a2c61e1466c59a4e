"""Join the rows of a table into patients. Only an id joins them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from ranker.features.inputs.case import CASE_FIELDS, BrokenCase, Case
from ranker.features.inputs.case_fields import case_from_fields
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import Entry, quoted, set_aside

OF_ONE_PERSON = ("sex", "sample", "subject", "gene")  # rows that differ in these are not one patient's


class PatientRow(NamedTuple):
    number: int
    patient: tuple[str, str] | None  # the family and the id; a row without them stands alone
    fields: dict[str, Any]
    fault: str = ""


def cases_of_rows(
    records: Sequence[PatientRow], place: str, id: str, answers: bool, unread: Sequence[Entry] = ()
) -> Iterator[Case | BrokenCase]:
    patients: dict[Any, list[PatientRow]] = {}
    families: dict[str, str] = {}  # by id: a family may be written on a patient's first row alone
    for record in records:
        family, person = record.patient or ("", "")
        family = families[person] = family or families.get(person, "")
        patients.setdefault((family, person) if record.patient else record.number, []).append(record)
    namesakes = Counter(key[1] for key in patients if isinstance(key, tuple))
    for key, rows in patients.items():
        cases, row = [], rows[0]
        try:
            for row in rows:
                if row.fault:
                    raise InputError(row.fault)
                default = f"{id}-{row.number}" if len(patients) > 1 else id
                cases.append(case_from_fields(row.fields, default, answers=answers))
            case = _joined(cases) if len(cases) > 1 else cases[0]
        except InputError as error:
            yield BrokenCase(f"{place}, row {row.number}", str(error))
            continue
        if isinstance(key, tuple) and namesakes[key[1]] > 1:
            case = replace(case, id="/".join(filter(None, key)), subject=case.subject or case.id)
        yield replace(case, passed_over=(*case.passed_over, *unread)) if unread else case


def _joined(cases: list[Case]) -> Case:
    differences = []
    fields: dict[str, Any] = {}
    for name in (field.name for field in CASE_FIELDS):
        values = [value for case in cases if (value := getattr(case, name)) not in (None, "")]
        if not values:
            continue
        if isinstance(values[0], tuple):
            fields[name] = tuple(chain.from_iterable(dict.fromkeys(values)))
        elif name == "text":
            fields[name] = "\n".join(dict.fromkeys(values))
        else:
            fields[name] = values[0]
            if other := next((value for value in values if value != values[0]), None):
                differ = f"the rows of {quoted(cases[0].id)} give {quoted(values[0])} and {quoted(other)}"
                if name in OF_ONE_PERSON:
                    raise InputError(
                        f"As '{name}', {differ}. Mend one, or give each patient an id of their own."
                    )
                differences.append(set_aside(name, "the first of its rows is used"))
    fields["passed_over"] = tuple(dict.fromkeys([*fields["passed_over"], *differences]))
    labels = {term: label for case in cases for term, label in case.labels.items()}
    return Case(**fields, labels=labels)
