"""A table that a user made, found by the headings that it should have."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from features.errors import InputError
from features.files import format_suffix, open_bytes, open_text, read_whole
from features.ledger import quoted
from features.readers.case_fields import SPELLINGS
from features.readers.sheets import (
    DELIMITERS,
    HEADER_WITHIN,
    WORKBOOKS,
    Row,
    delimited_rows,
    is_comment,
    leading_rows,
    plain_heading,
    refuse_unread_format,
    workbook_sheets,
)
from features.typed_text import as_typed

PATIENT = {"case": f"id {SPELLINGS['id']} subject person personid sample sampleid"}


@dataclass(frozen=True)
class Table:
    path: Path
    header: Row
    columns: dict[str, int]  # the place of each column that was asked for and found
    rows: list[tuple[int, Row]]  # each with its number, and as long as the header

    def fault(self, number: int, message: str) -> InputError:
        return InputError(f"{self.path}, row {number}: {message}")

    def by_patient(self) -> list[tuple[int, str, Row]]:
        """Return each row with its patient. A blank id continues the patient above, as merged cells do."""
        rows, patient = [], ""
        for number, row in self.rows:
            if not (patient := row[self.columns["case"]] or patient):
                raise self.fault(number, "It names no patient. Fill in the id.")
            rows.append((number, patient, row))
        return rows


def read_table(path: Path, spellings: Mapping[str, str], required: Sequence[str]) -> Table:
    """Read delimited text or a workbook. `spellings` has each column's other names, the likeliest first."""
    names = {column: [column, *others.split()] for column, others in spellings.items()}

    def columns(row: Row) -> dict[str, int]:
        plain = [plain_heading(cell) for cell in row]
        places = {
            column: [plain.index(name) for name in own if name in plain] for column, own in names.items()
        }
        return {column: found[0] for column, found in places.items() if found}

    def likeliest(rows: list[Row]) -> tuple[int, bool, int]:
        likeness = ((len(columns(row)), sum(map(bool, row)) > 1, -number) for number, row in enumerate(rows))
        return max(likeness)

    refuse_unread_format(path.name)
    if format_suffix(path.name) in WORKBOOKS:
        with open_bytes(path) as stream:
            sheets = [*workbook_sheets(stream, str(path)).values()] or [[[]]]
        sheet = max(sheets, key=lambda rows: likeliest(rows[:HEADER_WITHIN])[:2])
        first = -likeliest(sheet[:HEADER_WITHIN])[-1]
        header, *body = sheet[first:]
    else:
        with open_text(path) as lines:
            text = read_whole(lines, str(path))
        (*_, above), delimiter = max((likeliest(leading_rows(text, mark)), mark) for mark in DELIMITERS)
        first = -above
        header, *body = [*delimited_rows(text, delimiter, str(path), first=first)] or [[]]
    if missing := [column for column in required if column not in columns(header)]:
        found = ", ".join(quoted(cell) for cell in header[:10]) or "none"
        raise InputError(f"{path} has no column '{missing[0]}'. Its columns: {found}. Rename or add one.")
    table = Table(path, header, columns(header), [])
    for number, row in enumerate(body, first + 2):
        if any(row) and row != header and not is_comment(row):
            if any(row[len(header) :]):
                raise table.fault(
                    number, "It has more cells than the header. Put quotes round a cell with commas."
                )
            table.rows.append((number, row[: len(header)] + [""] * (len(header) - len(row))))
    if not table.rows:
        raise InputError(f"{path} has nothing below its header. Give at least one row.")
    return table


def number_in(cell: str) -> float | None:
    """Read a number with a decimal point or comma. 1,234 could be either of two, so it is neither."""
    text = as_typed(cell)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        return None
    if not re.fullmatch(r"[-+]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][-+]?[01]?\d)?", text):
        return None
    return float(text.replace(",", "."))
