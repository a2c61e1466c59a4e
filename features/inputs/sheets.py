"""Rows of text from the tables that people make: delimited files and Excel workbooks."""

import csv
import datetime
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.support.files import format_suffix, open_bytes, open_text, open_zip, read_whole
from ranker.features.vocabulary.ledger import quoted

Row = list[str]
# How much a row is like a reader's header: first the headings that it knows, then what breaks a tie.
Likeness = Callable[[Row], tuple[int, ...]]

DELIMITERS = "\t,;|"
WORKBOOKS = (".xlsx", ".xlsm")
HEADER_WITHIN = 200  # rows
UNREAD_FORMATS = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "Save it as .xlsx or CSV."),
    **dict.fromkeys((".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm"), "Save its text as .txt."),
    **dict.fromkeys((".bz2", ".xz", ".zst", ".7z", ".tar", ".tgz"), "Unpack it first."),
    ".xml": "Export it as JSON.",
}
MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,2}[1-9][0-9]*:[A-Z]+[0-9]+)"')
MORE_CELLS = "It has more cells than the header. Put quotes round a cell that holds commas."


class Header(NamedTuple):
    likeness: tuple[int, ...]
    place: int  # counted from 0
    cells: Row

    @property
    def known(self) -> int:
        return self.likeness[0]


def refuse_unread_format(name: str) -> None:
    if remedy := UNREAD_FORMATS.get(suffix := format_suffix(name)):
        raise InputError(f"{name}: ranker does not read {suffix} files. {remedy}")


def plain_heading(cell: str) -> str:
    return (cell if cell.isalnum() else re.sub(r"[\W_]", "", cell[:100])).lower()


def is_comment(row: Row) -> bool:
    """Tell a comment, a Markdown fence or a table's total from data, which "#12" and "#N/A" are."""
    first = row[0] if row else ""
    if first.startswith(("#", "//", "```")):
        return not re.fullmatch(r"#\d+|#N/A", first)
    return first in ("Total", "Total:", "TOTAL", "total", "Sum")


def likeliest_header(rows: Sequence[Row], likeness: Likeness) -> Header:
    """Return the first of the leading rows that are most like a header."""
    headers = (Header(likeness(row), place, row) for place, row in enumerate(rows[:HEADER_WITHIN]))
    return max(headers, key=lambda header: header.likeness)


def delimited_header(text: str, likeness: Likeness) -> tuple[Header, str]:
    """Return a text's likeliest header, and the delimiter that makes it so."""
    found = ((likeliest_header(leading_rows(text, mark), likeness), mark) for mark in DELIMITERS)
    return max(found, key=lambda pair: (pair[0].likeness, -pair[0].place, pair[1]))


def headed_sheets(path: Path, likeness: Likeness) -> list[tuple[Header, Iterator[tuple[int, Row]]]]:
    """Return the header of a text or of each sheet of a workbook, and the numbered rows of data below it."""
    refuse_unread_format(path.name)
    if format_suffix(path.name) in WORKBOOKS:
        with open_bytes(path) as stream:
            sheets = workbook_sheets(stream, str(path))[0].values()
        headers = [likeliest_header(rows, likeness) for rows in sheets]
        return [
            (header, _data_rows(header, rows[header.place + 1 :]))
            for header, rows in zip(headers, sheets, strict=True)
        ]
    with open_text(path) as lines:
        text = read_whole(lines, str(path))
    header, delimiter = delimited_header(text, likeness)
    below = delimited_rows(text, delimiter, str(path), first=header.place)
    if header.known:
        # Read again as a whole, since a heading in quotes may run over several lines.
        header = header._replace(cells=next(below))
    return [(header, _data_rows(header, below))]


def _data_rows(header: Header, rows: Iterable[Row]) -> Iterator[tuple[int, Row]]:
    for number, row in enumerate(rows, header.place + 2):
        if any(row) and row != header.cells and not is_comment(row):
            yield number, row


def leading_rows(text: str, delimiter: str) -> list[Row]:
    """Split the first lines one by one, to see where the header is and whether this is the delimiter."""
    lines = text[: limits.MEGABYTE].split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    return [
        [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter))] for line in lines
    ]


def delimited_rows(
    text: str, delimiter: str, name: str, *, first: int = 0, strict: bool = True
) -> Iterator[Row]:
    """Yield the rows from line `first` on, counted from 0."""
    limits.refuse_over(limits.TABLE_ROWS, text.count("\n"), f"Lines in {name}", "Split it.")
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_CHARACTERS))
    lines = io.StringIO(text.split("\n", first)[-1])
    # Strict, since an unclosed quote would otherwise swallow every later row.
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        yield from _bounded(([cell.strip() for cell in row] for row in rows), name)
    except csv.Error as error:
        raise InputError(
            f"{name}, line {rows.line_num + first}: {error}. Look for a stray quotation mark at or above it."
        ) from None


def workbook_sheets(stream: BinaryIO, name: str) -> tuple[dict[str, list[Row]], list[str]]:
    """Return the rows of each sheet that holds something, and the titles of hidden ones, which are not read.

    A merged cell fills its rows.
    """
    import defusedxml  # noqa: F401  # only with it does openpyxl refuse XML entities
    import openpyxl

    data = io.BytesIO(read_whole(stream, name))
    with open_zip(data, name) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.refuse_over(limits.DOCUMENT_BYTES, size, f"Unpacked bytes in {name}", "Save it as CSV.")
    sheets, hidden = {}, []
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(
                data, read_only=True, data_only=True, keep_links=False, rich_text=True
            ).worksheets:
                if sheet.sheet_state != "visible":
                    hidden.append(sheet.title)
                else:
                    sheet.reset_dimensions()  # some programs write wrong ones
                    rows = _bounded(sheet.iter_rows(), name)
                    sheets[sheet.title] = [[_cell_text(cell, name) for cell in row] for row in rows]
                    with sheet._get_source() as source:  # openpyxl streams no merged cells
                        _fill_merged(sheets[sheet.title], source.read())
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        cause = type(error.__cause__ or error).__name__
        raise InputError(f"{name} is not a readable workbook ({cause}). Save it again as .xlsx.") from None
    return {title: rows for title, rows in sheets.items() if any(map(any, rows))}, hidden


def _fill_merged(rows: list[Row], sheet: bytes) -> None:
    from openpyxl.utils import range_boundaries

    for cells in MERGED.findall(sheet):
        column, top, _, bottom = range_boundaries(cells.decode())
        value = "".join(rows[top - 1][column - 1 : column]) if top <= len(rows) else ""
        for number in range(top, min(bottom, len(rows)) if value else 0):
            if any(rows[number][column - 1 : column]):
                break
            rows[number] += [""] * (column - len(rows[number]))
            rows[number][column - 1] = value


def _bounded(rows: Iterable[Any], name: str) -> Iterator[Any]:
    cells = 0
    for number, row in enumerate(rows):
        cells += len(row)
        limits.refuse_over(limits.TABLE_CELLS, cells, f"Cells in {name}", "Keep only the columns needed.")
        limits.refuse_over(limits.TABLE_ROWS, number, f"Rows in {name}", "Split it.")
        yield row


def _cell_text(cell: Any, name: str) -> str:
    if (value := cell.value) is None:
        return ""
    runs = value if isinstance(value, list) else ()  # of a text in several fonts
    if any(part.font.strike for part in runs or [cell] if hasattr(part, "font") and str(part).strip()):
        raise InputError(
            f"{name}, sheet {quoted(cell.parent.title)}: {quoted(str(value))} in {cell.coordinate} is struck "
            "through. Delete what is withdrawn, or remove the line through it."
        )
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()
