"""A cut-off date for each patient, and the findings that were recorded before it."""

import csv
import io
import re
from pathlib import Path

from ranker.features.inputs.case import BrokenCase, Case
from ranker.features.inputs.cases.table import cases_from_text
from ranker.features.inputs.headed_table import PATIENT, Table, read_table
from ranker.features.inputs.values import MISSING, month_of, plain_date
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import quoted

Day = tuple[str, int]  # the month as YYYY-MM, and the day in it


def read_cutoffs(path: Path) -> dict[str, Day]:
    """Read columns `case` and `cutoff`. A patient may have no cut-off; of several, the earliest counts."""
    table = read_table(path, PATIENT | {"cutoff": "cutoffdate indexdate before"}, ["case", "cutoff"])
    cutoffs: dict[str, Day] = {}
    for number, patient, row in table.by_patient():
        if day := _day(table, number, row[table.columns["cutoff"]], usual=1):
            cutoffs[patient] = min(day, cutoffs.get(patient, day))
    if not cutoffs:
        raise InputError(f"{path} gives no patient a cut-off. Fill in the dates, as YYYY-MM-DD.")
    return cutoffs


def findings_before(path: Path, cutoffs: dict[str, Day]) -> dict[str, list[Case]]:
    """Read a table of cases with a date on each row. Keep the rows that are known to precede a cut-off."""
    dates = {"date": "recorded recordeddate findingdate onset onsetdate"}
    table = read_table(path, PATIENT | dates, ["case", "date"])
    own = (table.columns["case"], table.columns["date"])
    others = [place for place in range(len(table.header)) if place not in own]
    earlier: dict[str, list[Case]] = {}
    rows = [["case", *(table.header[place] for place in others)]]
    for number, patient, row in table.by_patient():
        if patient in cutoffs:
            earlier.setdefault(patient, [])
            day = _day(table, number, row[table.columns["date"]], usual=31)
            if day and day < cutoffs[patient]:
                rows.append([patient, *(row[place] for place in others)])
    if missing := [patient for patient in cutoffs if patient not in earlier]:
        raise InputError(f"{quoted(missing[0])} has a cut-off but no row in {path}. Check the id.")
    # The reader of cases knows which columns hold terms, notes and absences.
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    for case in cases_from_text(text.getvalue(), f"{path.stem}.tsv", "", answers=False):
        if isinstance(case, BrokenCase):
            raise InputError(f"{path}: {case.message}")
        earlier.get(case.id, []).append(case)
    return earlier


def _day(table: Table, number: int, cell: str, *, usual: int) -> Day | None:
    if cell.lower() in MISSING:
        return None
    try:
        month = month_of(cell)
    except InputError as error:
        raise table.fault(number, f"{error}, or YYYY-MM-DD.") from None
    date = plain_date(cell)
    days = [int(digits) for digits in re.findall(r"[0-9]+", date) if len(digits) <= 2]
    if not re.search(r"(?i)[a-z]{3}", date):
        days.remove(int(month[5:]))
    return month, days[0] if days else usual
