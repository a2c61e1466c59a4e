"""The text of a letter that comes as a Word or PDF file."""

import io
import logging
from typing import Any

from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.support.files import open_zip
from ranker.features.vocabulary.ledger import quoted

LETTER_SUFFIXES = (".docx", ".pdf")
PDF, ZIP = b"%PDF-", b"PK\x03\x04"
MOST_PAGES = 2_000
# A scanned page often has a stamp or a fax header in text. Set by hand: no typed page is this short.
FEWEST_WORDS_BESIDE_A_PICTURE = 20


def is_letter(start: bytes) -> bool:
    """Say from a file's first bytes whether it may be a Word or PDF file."""
    return start.startswith((PDF, ZIP))


def letter_text(data: bytes, name: str) -> str:
    if not is_letter(data):
        raise InputError(f"{name} is not a .docx or PDF file. Save it as one of those, or as plain text.")
    try:
        text = _pdf_text(data, name) if data.startswith(PDF) else _word_text(data, name)
    except InputError:
        raise
    except Exception as error:  # both libraries raise errors of every kind on a damaged file
        raise InputError(f"{name} is damaged or locked ({error}). Save it again.") from None
    if not text.strip():
        raise InputError(f"{name} has no text: it is empty, or a scan. Give the letter as text.")
    _refuse_long(len(text), name)
    return text.replace("\0", "")


def _word_text(data: bytes, name: str) -> str:
    from docx2python import docx2python

    with (
        open_zip(io.BytesIO(data), name) as archive,
        docx2python(io.BytesIO(data), duplicate_merged_cells=False) as word,
    ):
        if struck := _struck_text(archive.read(word.docx_reader.file_of_type("officeDocument").path)):
            raise InputError(
                f"{name} has words that are struck through: {quoted(struck)}. "
                "Delete what is withdrawn, or remove the line through it."
            )
        # Paragraphs outside a table come as a table of one cell.
        return "\n".join("\t".join(map("\n".join, row)) for table in word.body for row in table)


def _struck_text(document: bytes) -> str:
    from defusedxml.ElementTree import fromstring

    def is_struck(run: Any) -> bool:
        lines = (*run.findall("{*}rPr/{*}strike"), *run.findall("{*}rPr/{*}dstrike"))
        return any({"0", "false", "off"}.isdisjoint(line.attrib.values()) for line in lines)

    runs = filter(is_struck, fromstring(document).iterfind(".//{*}r"))
    return "".join(run.findtext("{*}t", "") for run in runs).strip()


def _pdf_text(data: bytes, name: str) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of every flaw that it mends
    pages = PdfReader(io.BytesIO(data)).pages
    limits.refuse_over(MOST_PAGES, len(pages), f"Pages in {name}", "Split it into several notes.")
    texts, length = [], 0
    for number, page in enumerate(pages, 1):
        text = page.extract_text()
        words = len(text.split())
        # A last page may hold only a signature and the hospital's logo.
        is_signature = words and 1 < number == len(pages)
        if words < FEWEST_WORDS_BESIDE_A_PICTURE and not is_signature and len(page.images):
            raise InputError(
                f"Page {number} of {name} is a scan, which ranker cannot read. Give the letter as text."
            )
        texts.append(text)
        _refuse_long(length := length + len(text), name)
    return "\f".join(texts)


def _refuse_long(length: int, name: str) -> None:
    limits.refuse_over(
        limits.TEXT_CHARACTERS, length, f"Characters in {name}", "Split it into several notes."
    )
