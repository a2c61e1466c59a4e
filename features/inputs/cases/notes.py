"""Read notes: a text, Word or PDF file, JSON Lines or a table of them, a folder, or standard input."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ranker.features.inputs.case import BrokenCase, Case
from ranker.features.inputs.cases.files import read_cases
from ranker.features.inputs.letters import LETTER_SUFFIXES, is_letter, letter_text
from ranker.features.inputs.values import printable
from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.support.files import decoded, format_suffix, is_hidden, open_bytes, read_whole

RECORDS = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx")
PLAIN = (".txt", ".text", ".md", "")
OTHER_DOCUMENTS = (".doc", ".odt", ".rtf")


def read_notes(path: Path) -> Iterator[Case | BrokenCase]:
    """Yield each note as a case with `text`, or what is wrong with it. "-" is standard input."""
    if path.is_dir():
        yield from _folder(path)
        return
    for note in _stdin() if str(path) == "-" else _file(path, path.name):
        if isinstance(note, Case) and (fault := _fault(note.text)):
            yield BrokenCase(f"{path} ({note.id})", f"The note {fault}")
        else:
            yield note


def _folder(folder: Path) -> Iterator[Case | BrokenCase]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and format_suffix(path.name) in (*PLAIN, *RECORDS, *LETTER_SUFFIXES, *OTHER_DOCUMENTS)
        and not is_hidden(path.relative_to(folder))
    ]
    if not files:
        raise InputError(f"{folder} holds no note. Notes are read from .txt, .docx, .pdf and .jsonl files.")
    for path in files:
        try:
            if format_suffix(path.name) in RECORDS:
                yield from read_notes(path)
            else:
                yield from _file(path, path.relative_to(folder).as_posix())
        except InputError as error:
            yield BrokenCase(str(path), str(error))


def _stdin() -> Iterator[Case | BrokenCase]:
    start = sys.stdin.buffer.peek(8)  # type: ignore[union-attr]
    if start.removeprefix(b"\xef\xbb\xbf").startswith(b"{"):
        return read_cases("-", answers=False)
    read = _letter if is_letter(start) else _text
    return iter([Case("stdin", text=read(sys.stdin.buffer, "Standard input"))])


def _file(path: Path, name: str) -> Iterator[Case | BrokenCase]:
    suffix = format_suffix(path.name)
    if suffix in RECORDS:
        return read_cases(path, answers=False)
    if suffix in OTHER_DOCUMENTS:
        raise InputError(f"{path} is a {suffix} document. Save it as .docx, PDF or plain text.")
    with open_bytes(path) as stream:
        id = printable(name.removesuffix(".gz"))
        read = _letter if suffix in LETTER_SUFFIXES else _text
        return iter([Case(id[: len(id) - len(suffix)], text=read(stream, str(path)))])


def _letter(stream: BinaryIO, name: str) -> str:
    return letter_text(read_whole(stream, name), name)


def _text(stream: BinaryIO, name: str) -> str:
    with decoded(stream, name) as reader:
        reader.reconfigure(newline="")  # type: ignore[attr-defined]  # offsets must count every character
        text = reader.read(limits.TEXT_CHARACTERS + 1)
    limits.refuse_over(
        limits.TEXT_CHARACTERS, len(text), f"Characters in {name}", "Split it into several notes."
    )
    if fault := _fault(text):
        raise InputError(f"{name} {fault}")
    return text


def _fault(text: str) -> str:
    if "\0" in text:
        return "is binary data, not text. Save it as plain UTF-8 text."
    return "" if text.strip() else "is empty. Give the note's text."
