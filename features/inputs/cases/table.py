"""Cases from a table or workbook, and from a plain list of terms or a note."""

import re
from collections.abc import Sequence
from typing import Any, BinaryIO

from ranker.features.inputs.case import Cases
from ranker.features.inputs.case_terms import SIDES
from ranker.features.inputs.cases.columns import records_of
from ranker.features.inputs.cases.rows import PatientRow, cases_of_rows
from ranker.features.inputs.cases.term_list import listed_records
from ranker.features.inputs.field_names import field_named, names_a_status, names_a_term
from ranker.features.inputs.sheets import (
    DELIMITERS,
    Row,
    delimited_header,
    delimited_rows,
    is_comment,
    leading_rows,
    likeliest_header,
    workbook_sheets,
)
from ranker.features.inputs.values import MISSING
from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.support.files import format_suffix
from ranker.features.vocabulary.ledger import Entry, Fate, quoted, set_aside
from ranker.features.vocabulary.term_names import HPO_ID
from ranker.features.vocabulary.term_status import ANSWERS, CUES, answer_of, words_of

REMARK = re.compile(r"(#+|//) [^\W\d]+:? .*|Total:?|TOTAL|total|Sum")
HEAD_THE_COLUMN = "Keep one table, with a column 'excluded' or 'status' for what is absent."


def cases_from_text(text: str, name: str, id: str, *, answers: bool) -> Cases:
    limits.refuse_over(limits.TABLE_ROWS, text.count("\n"), f"Lines in {name}", "Split it.")
    header, delimiter = delimited_header(text, _likeness)
    is_table, width = format_suffix(name) in (".csv", ".tsv"), sum(map(bool, header.cells))
    # One known word, such as "Findings", may as well head a note.
    opens_table = is_table or (width > 1 and not header.place and HPO_ID.search(text))
    if not header.known and (mark := _matrix_delimiter(text)):
        yield from _table(list(delimited_rows(text, mark, name)), 0, name, id, answers)
    elif header.known > 1 or (header.known and opens_table):
        above = leading_rows(text, delimiter)[: header.place]
        rows = delimited_rows(text, delimiter if len(header.cells) > 1 else "\t", name, first=header.place)
        yield from _table([*above, *rows], header.place, name, id, answers)
    elif cases := list(_list(text.split("\n"), name, id, answers)):
        yield from cases
    elif is_table:
        raise _no_header(
            name, max((row for mark in DELIMITERS for row in leading_rows(text, mark)[:5]), key=len)
        )
    else:
        yield from cases_of_rows([PatientRow(1, None, {"text": text})], name, id, answers)


def cases_from_workbook(stream: BinaryIO, name: str, id: str, *, answers: bool) -> Cases:
    sheets, hidden = workbook_sheets(stream, name)
    headers = {title: likeliest_header(rows, _likeness) for title, rows in sheets.items()}
    coded = [
        title for title, rows in sheets.items() if any(HPO_ID.search(cell) for row in rows for cell in row)
    ]
    # A sheet headed "Notes" is about the workbook.
    tables = [title for title, header in headers.items() if header.known > (len(sheets) > 1)] or coded[:1]
    if not tables:
        raise _no_header(name, max(next(iter(sheets.values()), [[]])[:5], key=len))
    reason = "this sheet has no header with a patient's id and 'hpo' or 'text'"
    unread = [
        Entry("field", title, Fate.UNKNOWN if title in coded else Fate.SET_ASIDE, reason=reason)
        for title in sheets
        if title not in tables
    ]
    unread += [set_aside(title, "this sheet is hidden") for title in hidden]
    for title in tables:
        place, rows = f"{name}, sheet {quoted(title)}", sheets[title]
        own_id = f"{id}-{title}" if len(tables) > 1 else id
        if field_named(title) == "excluded":
            raise InputError(f"{place}: its name says that its findings are absent. {HEAD_THE_COLUMN}")
        if headers[title].known:
            yield from _table(rows, headers[title].place, place, own_id, answers, unread)
        elif cases := list(_list(["\t".join(row) for row in rows], place, own_id, answers, unread)):
            yield from cases
        else:
            raise _no_header(place, max(rows[:5], key=len))


def _no_header(name: str, row: Row) -> InputError:
    found = ", ".join(quoted(cell) for cell in row[:10])
    return InputError(f"{name} has no column 'hpo' (terms) or 'text' (a note). Its columns: {found}.")


def _likeness(row: Row) -> tuple[int, int]:
    """Count the known columns and all columns of a row that could be a header."""
    names = [cell for cell in row[: limits.FIELDS] if 0 < len(cell) < 100]
    fields = {"status" if names_a_status(name) else field_named(name) for name in names} - {None}
    has_terms = any(names_a_term(cell[:200]) for cell in row[: limits.FIELDS])
    if (has_terms and "id" in fields and not fields & {*SIDES}) or (
        not has_terms and fields & {"hpo", "text"}
    ):
        return len(fields) + has_terms, sum(map(bool, row))
    return 0, 0


def _matrix_delimiter(text: str) -> str:
    """Find a table whose headings are terms by the answers below them, whatever heads its patients."""
    for mark in DELIMITERS:
        header, below, *_ = *leading_rows("\n".join(text.split("\n", 2)[:2]), mark), []
        cells = {
            answer_of(cell) for name, cell in zip(header, below, strict=False) if names_a_term(name[:200])
        }
        if len(header) > 1 and cells & ANSWERS and cells <= ANSWERS | MISSING:
            return mark
    return ""


def cases_from_objects(objects: list[dict[str, Any]], name: str, id: str, *, answers: bool) -> Cases:
    """Read a table that was saved as JSON, with an object a row."""
    header = list(dict.fromkeys(key for row in objects for key in row))
    limits.refuse_over(limits.TABLE_CELLS, len(header) * len(objects), f"Cells in {name}", "Split it.")
    rows = [["" if row.get(key) is None else str(row[key]) for key in header] for row in objects]
    return _table([header, *rows], 0, name, id, answers)


def _list(lines: list[str], place: str, id: str, answers: bool, unread: Sequence[Entry] = ()) -> Cases:
    listed = listed_records([line.strip() for line in lines], place, id)
    records = [PatientRow(number, ("", fields["id"]), fields) for number, fields in listed]
    return cases_of_rows(records, place, id, answers, unread)


def _table(
    rows: list[Row], first: int, place: str, id: str, answers: bool, unread: Sequence[Entry] = ()
) -> Cases:
    header = rows[first]
    limits.refuse_over(limits.FIELDS, len(header), f"Columns in {place}", "Keep only those needed.")
    # Below a lone heading is a list, which may have further headings.
    lines = (
        ["\t".join(row) for row in rows] if [field_named(name) for name in header if name] == ["hpo"] else []
    )
    if all(len(HPO_ID.findall(line)) < 2 for line in lines) and (
        cases := list(_list(lines, place, id, answers, unread))
    ):
        yield from cases
        return
    body = []
    for number, row in enumerate(rows, 1):
        cells = [cell for cell in row if cell]
        if not cells or row == header:
            continue
        has_terms = any(map(HPO_ID.search, cells))
        if number <= first and has_terms and not is_comment(row):
            raise InputError(f"{place}, row {number} has HPO ids above the header. {HEAD_THE_COLUMN}")
        if _starts_a_table(cells, is_above=number <= first) and not (has_terms and len(cells) > 1):
            raise InputError(
                f"{place}, row {number}: {quoted(' '.join(cells))} starts another table. {HEAD_THE_COLUMN}"
            )
        is_remark = is_comment(row) and not has_terms and (len(cells) == 1 or REMARK.fullmatch(row[0]))
        if number > first and not is_remark:
            body.append((number, row))
    try:
        records, passed_over = records_of(header, body)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    yield from cases_of_rows(records, place, id, answers, [*passed_over, *unread])


def _starts_a_table(cells: Row, *, is_above: bool) -> bool:
    """Tell a row other than the header that could change what the cells below it mean."""
    fields = {field_named(cell) for cell in cells if len(cell) < 100}
    if len(cells) == 1:
        return "excluded" in fields or (cells[0].endswith(":") and bool(words_of(cells[0]) & CUES))
    return "excluded" in fields if is_above else "id" in fields and not fields.isdisjoint(SIDES)
