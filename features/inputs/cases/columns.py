"""Turn a table's rows into records: whose each is, and which of its cells may be about its terms."""

import re
from collections.abc import Sequence

from ranker.features.inputs.case_terms import CASE_STATES, SIDES
from ranker.features.inputs.cases.exports import own_headings
from ranker.features.inputs.cases.rows import PatientRow
from ranker.features.inputs.field_names import (
    DETAIL,
    LABEL,
    TERM,
    field_named,
    names_a_status,
    names_a_term,
    unread,
)
from ranker.features.inputs.sheets import MORE_CELLS, Row
from ranker.features.inputs.values import MISSING
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import Entry, quoted
from ranker.features.vocabulary.term_names import HPO_ID
from ranker.features.vocabulary.term_status import (
    ABSENT,
    ANSWERS,
    CUES,
    NO,
    PRESENT,
    PRESENT_WORDS,
    answer_of,
    words_of,
)

Column = list[str]

NO_ID = "has no id, so it cannot be told whose finding that is. Write the patient's id on every row."
ONE_PATIENT = "-"  # stands for the id of a table that lists one patient's terms
# What stands for an id that is not known. A spreadsheet also writes errors, and rounds long numbers.
LOST_ID = re.compile(r'unknown|tb[acd]|pending|\?+|"|#(ref!|value!|name\?)|\d[.,]\d+e\+\d+')
BIRTH = re.compile(r"(?i)d\W?o\W?b\W?|date\W?of\W?birth|birth\W?(date|day|year)")
MOST_STATUSES = 6  # a column with more values than this is taken to hold something else


def records_of(header: Row, body: Sequence[tuple[int, Row]]) -> tuple[list[PatientRow], list[Entry]]:
    """Return the rows as records, and an entry for each column that none of them holds."""
    table = _Table(_columns(header, [cells for _, cells in body]), len(body))
    columns, ids, patients = table.columns, table.ids, table.patients
    # A blank cell says something only here: no status, or no candidates where others have some.
    telling = {name for name in columns if names_a_status(name) or field_named(name) == "candidates"}
    records = []
    for row, (number, cells) in enumerate(body):
        fields = {name: column[row] for name, column in columns.items() if column[row] or name in telling}
        fault = MORE_CELLS if any(cells[len(header) :]) and not _runs_on(header) else ""
        if any(ids) and not ids[row] and table.one_term_a_row:
            # It may belong to the patient above, who would be incomplete without it.
            fault, patients[row] = f"Row {number} {NO_ID}", patients[max(row - 1, 0)]
        records.append(PatientRow(number, patients[row], {"id": ids[row], "hpo": (), **fields}, fault))
    return records, table.passed_over


def _runs_on(header: Row) -> bool:
    """Unquoted terms may run past the header only where no other column could have been their start."""
    lists = [field_named(name) in (*SIDES, "candidates") for name in header]
    return lists[-1] and sum(lists) == 1


def _columns(header: Row, rows: Sequence[Row]) -> dict[str, Column]:
    """Return each column that holds something, under a name of its own."""
    ends = [*range(1, len(header)), None if _runs_on(header) else len(header)]
    cells = [["\t".join(row[place:end]).strip() for row in rows] for place, end in enumerate(ends)]
    headed = list(zip(own_headings(header), cells, strict=True))
    is_coded = any(field_named(heading[:200]) == "hpo" and _has_ids(column) for heading, column in headed)
    columns: dict[str, Column] = {}
    for place, (heading, column) in enumerate(headed):
        name, answers = heading[:200] or f"column {place + 1}", set(map(answer_of, column))
        is_question = is_coded and set() < words_of(name) - {"hpo"} <= PRESENT_WORDS
        is_answer = is_question or answers & (PRESENT | ABSENT)
        if field_named(name) == "hpo" and is_answer and not _has_ids(column):
            name += " (status)"  # "Present", over yes and no
        if answers - MISSING or (names_a_status(name) and any(column)):
            columns[f"{name} {place + 1}" if name in columns else name] = column
    return columns


def _has_ids(column: Column) -> bool:
    return any(map(HPO_ID.search, column))


class _Table:
    """Takes out of `columns` the ids, and whatever else a row's reader need not see."""

    def __init__(self, columns: dict[str, Column], length: int) -> None:
        self.columns, self.length = columns, length
        self.passed_over: list[Entry] = []
        terms = [name for name in self._named(*SIDES) if not names_a_status(name)]
        self.terms = [name for name in terms if _has_ids(columns[name])] or terms
        counts = ([len(HPO_ID.findall(cell)) or bool(cell) for cell in columns[name]] for name in self.terms)
        self.one_term_a_row = max(map(sum, zip(*counts, strict=True)), default=0) == 1
        given_ids = self._take_ids()
        self._take_labels(has_ids=bool(given_ids))
        self.ids = given_ids or [ONE_PATIENT if self._is_one_list() else ""] * length
        families = next((columns[name] for name in self._named("group")), [""] * length)
        joins = bool(terms) or any(map(names_a_term, columns))  # notes alone stay one a row
        self.patients = [
            (family, id) if id and joins else None for family, id in zip(families, self.ids, strict=True)
        ]
        named = [id for id in self.ids if id and joins]
        self.ids_repeat = len(set(named)) < len(named)
        for name in self._named(None):
            if BIRTH.fullmatch(name.replace("_", " ")):
                self._refuse_namesakes(name)
            if not names_a_term(name) and not self._may_be_a_status(name):
                self.passed_over.append(unread(name, columns.pop(name)))

    def _named(self, *fields: str | None) -> list[str]:
        return [name for name in self.columns if field_named(name) in fields]

    def _refuse_namesakes(self, name: str) -> None:
        births: dict[tuple[str, str], str] = {}
        for patient, birth in zip(self.patients, self.columns[name], strict=True):
            if patient and birth and births.setdefault(patient, birth) != birth:
                raise InputError(
                    f"The rows of {quoted(patient[1])} differ in {quoted(name)}. Give each their own id."
                )

    def _take_ids(self) -> Column:
        """Of the columns that name a patient, return the one that tells most patients apart."""
        names = self._named("id") or self._named("sample", "subject")[:1] or self._first_if_distinct()
        if not names:
            return []
        distinct = {name: len(set(self.columns[name])) for name in names}
        best = max(names, key=lambda name: (distinct[name], name.lower() == "id"))
        if self.one_term_a_row and best.lower() == "id" and distinct[best] == self.length:
            # Beside a patient's id that repeats, a plain "id" numbers the rows.
            best = next(
                (name for name in names if distinct[name] < self.length and "id" in words_of(name)), best
            )
        ids = self.columns.pop(best)
        self.passed_over += [unread(name, self.columns.pop(name)) for name in names if name != best]
        return ["" if id.lower() in MISSING or LOST_ID.fullmatch(id.lower()) else id for id in ids]

    def _first_if_distinct(self) -> list[str]:
        """Under any heading, values that all differ can name cases, since they join nothing."""
        for name, column in list(self.columns.items())[:1]:
            is_known = field_named(name) or names_a_status(name) or _has_ids([name, *column])
            is_answers = set(map(answer_of, column)) <= ANSWERS - {"1"}
            if len(set(column)) == self.length and not (is_known or is_answers or self.one_term_a_row):
                return [name]
        return []

    def _take_labels(self, has_ids: bool) -> None:
        """Hand a column such as "Name" to the reader of terms, which can tell a term's from a person's."""
        if not (self.one_term_a_row and len(self.terms) == 1 and _has_ids(self.columns[self.terms[0]])):
            return
        for name in [name for name in self._named(None) if words_of(name) and words_of(name) <= LABEL][:1]:
            if not has_ids:
                pairs = zip(self.columns[self.terms[0]], self.columns.pop(name), strict=True)
                self.columns[self.terms[0]] = ["\t".join(pair).strip() for pair in pairs]
            elif "name" not in words_of(name):
                self.columns[f"{name} (HPO)"] = self.columns.pop(name)

    def _is_one_list(self) -> bool:
        """Tell one patient's terms from a patient a row, without ids. Refuse what could be either."""
        cells = (cell for name in self.terms for cell in self.columns[name])
        is_two_lists = sorted(map(str, map(field_named, self.terms))) == ["excluded", "hpo"] and all(
            len(HPO_ID.findall(cell)) < 2 for cell in cells
        )
        fields = set(map(field_named, self.columns)) - {None, *SIDES}
        if self.length < 2 or fields - {"date", "age", "text"} or not (self.one_term_a_row or is_two_lists):
            return False
        strange = [
            name
            for name in self._named(None)
            if not (names_a_status(name) or words_of(name) & DETAIL - LABEL)
        ]
        if strange or fields or not self.one_term_a_row:
            remedy = (
                f"If {quoted(strange[0])} names the patient, head it 'id'. Else add" if strange else "Add"
            )
            raise InputError(f"The rows may be one patient's or several patients'. {remedy} a column 'id'.")
        return True

    def _may_be_a_status(self, name: str) -> bool:
        """Say whether each row's reader must weigh an unknown column. Refuse one that it could not."""
        column, words = self.columns[name], words_of(name)
        answers = set(map(answer_of, column)) - MISSING
        is_long = self.one_term_a_row or self.ids_repeat
        if names_a_status(name):
            return not answers or bool(answers & ANSWERS) or (is_long and not answers <= CASE_STATES)
        if words & {"severity", "frequency"}:
            return is_long
        if _has_ids(column):
            return False
        # A blank beside an "x" is a value. Beside other things, it saves repeating them.
        pairs = {
            (id, cell)
            for id, cell in zip(self.ids, column, strict=True)
            if id and (cell or answers <= PRESENT)
        }
        varies = len(pairs) > len(dict(pairs))
        is_numbers = all(re.fullmatch(r"\d[\d\W]*", answer) for answer in answers) and not answers <= set(
            "012"
        )
        may_code = varies and len(answers) <= MOST_STATUSES and not is_numbers and words.isdisjoint(DETAIL)
        if may_code or (answers & ABSENT - NO and words & (TERM | {"type", "kind"})):
            raise InputError(
                f"The column {quoted(name)} may say which findings are absent. "
                "If so, head it 'status' and write present or absent. If not, head it 'comment'."
            )
        return is_long and (
            varies or not self.ids_repeat or any(words_of(answer) & CUES for answer in answers - NO)
        )
