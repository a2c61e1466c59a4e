"""Read cases from whatever a laboratory has: one file, a folder, a zip or standard input."""

import io
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePath
from typing import Any, BinaryIO, TextIO

from ranker.features.inputs.case import BrokenCase, Case, Cases
from ranker.features.inputs.case_fields import case_from_fields
from ranker.features.inputs.cases.cada import CADA_ROW, cada_cases
from ranker.features.inputs.cases.exports import own_fields
from ranker.features.inputs.cases.fhir import FhirRecords
from ranker.features.inputs.cases.null_genes import noting_null_genes, nulls_as_empty_lists
from ranker.features.inputs.cases.phenopacket import case_from_phenopacket, is_phenopacket
from ranker.features.inputs.documents import parse_json, parse_yaml
from ranker.features.inputs.field_names import RANKED_ON, field_named, unread
from ranker.features.inputs.letters import LETTER_SUFFIXES, PDF, letter_text
from ranker.features.inputs.sheets import WORKBOOKS, is_comment, refuse_unread_format
from ranker.features.inputs.values import parts, printable
from ranker.features.support.errors import InputError
from ranker.features.support.files import (
    decoded,
    format_suffix,
    is_hidden,
    open_bytes,
    open_zip,
    read_lines,
    read_whole,
    unpacked,
)
from ranker.features.support.limits import UPLOAD_BYTES
from ranker.features.vocabulary.ledger import quoted
from ranker.features.vocabulary.term_names import HPO_ID
from ranker.features.vocabulary.term_status import answer_of

JSON_LINES = (".jsonl", ".ndjson")
YAML = (".yaml", ".yml")
YAML_CASE = re.compile(
    r"^(---|(- )?(hpo|hpoIds|text|subject|proband|members|phenotypic_?[fF]eatures):( .*)?)$", re.MULTILINE
)
# A note may start with a bracket too.
JSON_START = re.compile(r"""\s*(\{\s*(["'“}]|\w+:)|\[\s*(\[\s*)?["{\]])""")
CASE_LISTS = ("members", "cases", "patients", "individuals")
CASE_SUFFIXES = (".json", *JSON_LINES, *YAML, *WORKBOOKS, *LETTER_SUFFIXES, ".csv", ".tsv", ".txt")
UNREAD_SUFFIXES = (".xls", ".ods", ".doc", ".rtf", ".odt")  # in a folder they are refused, not passed over
NO_CASES = ("readme", "phenopacket_store.summary")
OTHER_INPUTS = {
    **dict.fromkeys((".vcf", ".bcf"), "holds variants, not findings. Give it as --genes, beside a case."),
    **dict.fromkeys(
        (".ped", ".fam"),
        "is a pedigree. Give it as --ped, and the findings as a table with columns id and hpo.",
    ),
}


def read_cases(path: Path | str, *, answers: bool = True) -> Cases:
    """Yield each case, or what is wrong with it. "-" is standard input. JSON Lines are streamed.

    A file that cannot be read at all raises InputError, unless it is one of many in a folder or zip.
    Scoring passes `answers=False`, so that a faulty date or diagnosis is only noted.
    """
    reader, path = _Reader(answers), Path(path)
    if str(path) == "-":
        yield from reader.finish(reader.stream(sys.stdin.buffer, "stdin"), "stdin")
    elif path.is_dir():
        yield from reader.finish(reader.folder(path), str(path))
    else:
        with open_bytes(path) as stream:
            yield from reader.finish(reader.stream(stream, str(path)), str(path))


def cases_from_bytes(data: bytes, name: str, *, answers: bool = False) -> Cases:
    """Read an uploaded file. Its name only tells its format."""
    reader = _Reader(answers)
    with unpacked(io.BytesIO(data), name, limit=UPLOAD_BYTES) as stream:
        yield from reader.finish(reader.stream(stream, name), name)


def case_from_mapping(mapping: Mapping[str, Any], default_id: str = "case", *, answers: bool = False) -> Case:
    """Read one case: ranker's own fields, a phenopacket, a Family, or one patient's FHIR resources."""
    if not isinstance(mapping, Mapping):
        raise InputError(
            f'A case has named fields, as in {{"hpo": ["HP:0001250"]}}. This is {quoted(mapping)}.'
        )
    if "resourceType" in mapping:
        records = FhirRecords()
        records.add(mapping, default_id)
        cases = list(records.cases())
        cases = [case for case in cases if case.hpo or case.excluded] or cases
    elif "members" in mapping:
        cases = [
            case_from_phenopacket(member, default_id, answers=answers) for member in parts(mapping, "members")
        ]
    elif is_phenopacket(mapping := own_fields(mapping)):
        return noting_null_genes(case_from_phenopacket(mapping, default_id, answers=answers), mapping)
    else:
        return noting_null_genes(case_from_fields(mapping, default_id, answers=answers), mapping)
    if len(cases) != 1:
        raise InputError(f"This holds {len(cases)} patients where one is expected. Give them one by one.")
    return cases[0]


def _stem(name: str) -> str:
    return printable(PurePath(PurePath(name).name.removesuffix(".gz")).stem)


def _holds_cases(path: PurePath) -> bool:
    return (
        not is_hidden(path)
        and format_suffix(path.name) in CASE_SUFFIXES + UNREAD_SUFFIXES
        and path.stem.lower() not in NO_CASES
    )


class _Reader:
    def __init__(self, answers: bool) -> None:
        self.answers = answers
        self.fhir: FhirRecords | None = None

    def finish(self, cases: Cases, name: str) -> Cases:
        first = next(cases, None)
        if first is None and self.fhir is None:
            raise InputError(f"{name} holds no case. Give at least one, as JSON, YAML, a table or a note.")
        yield from nulls_as_empty_lists(chain([first] if first else [], cases))
        if self.fhir is not None:
            try:
                yield from self.fhir.cases()
            except InputError as error:
                yield BrokenCase(name, str(error))

    def folder(self, folder: Path) -> Cases:
        for path in sorted(folder.rglob("*")):
            if _holds_cases(path.relative_to(folder)) and not path.is_dir():
                try:
                    with open_bytes(path) as stream:
                        yield from self.stream(stream, str(path))
                except InputError as error:
                    yield BrokenCase(str(path), str(error))

    def archive(self, stream: BinaryIO, name: str) -> Cases:
        with open_zip(stream, name) as archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if _holds_cases(PurePath(member.filename)) and not member.is_dir():
                    place = f"{name}/{member.filename}"
                    try:
                        packed = io.BytesIO(read_whole(archive.open(member), place))
                        with unpacked(packed, place) as plain:
                            yield from self.stream(plain, place)
                    except InputError as error:
                        yield BrokenCase(place, str(error))

    def stream(self, stream: BinaryIO, name: str) -> Cases:
        suffix = format_suffix(name)
        if suffix in LETTER_SUFFIXES or (not suffix and getattr(stream, "peek", bytes)(0).startswith(PDF)):
            yield Case(_stem(name), text=letter_text(read_whole(stream, name), name))
            return
        refuse_unread_format(name)
        if suffix in OTHER_INPUTS:
            raise InputError(f"{name} {OTHER_INPUTS[suffix]}")
        if suffix == ".zip":
            yield from self.archive(stream, name)
        elif suffix in WORKBOOKS:
            from ranker.features.inputs.cases.table import cases_from_workbook

            yield from cases_from_workbook(stream, name, _stem(name), answers=self.answers)
        else:
            # A stray byte then breaks its own line, not the whole batch.
            errors = "surrogateescape" if suffix in JSON_LINES else "strict"
            with decoded(stream, name, errors=errors) as text:
                yield from self.text(text, name, suffix)

    def text(self, text: TextIO, name: str, suffix: str) -> Cases:
        lines = enumerate(read_lines(text, name), 1)
        number, first = next(((number, line) for number, line in lines if line.strip()), (0, ""))
        if not first:
            raise InputError(f"{name} is empty. Give it at least one case.")
        start = first.strip()
        if suffix not in YAML and _starts_json_lines(start, suffix):
            yield from self.json_lines(chain([(number, first)], lines), name)
            return
        whole = "\n" * (number - 1) + first + read_whole(text, name)
        if CADA_ROW.match(first):
            yield from cada_cases(whole.split("\n"), name)
        elif suffix in YAML or (not suffix and YAML_CASE.search(whole)):
            yield from self.parsed(parse_yaml, whole, name, _stem(name))
        elif suffix == ".json" or suffix in JSON_LINES or JSON_START.match(whole):
            yield from self.parsed(parse_json, whole, name, _stem(name))
        else:
            from ranker.features.inputs.cases.table import cases_from_text

            yield from cases_from_text(whole, name, _stem(name), answers=self.answers)

    def json_lines(self, lines: Iterable[tuple[int, str]], name: str) -> Cases:
        stem, alone = _stem(name), format_suffix(name) == ".json"
        for number, line in lines:
            # Files that were joined end to end keep their byte order marks.
            if (line := line.strip().lstrip("\ufeff")) and not is_comment([line]):
                id = stem if alone and number == 1 else f"{stem}-{number}"
                yield from self.parsed(parse_json, line, f"{name}, line {number}", id)

    def parsed(self, parse: Any, text: str, place: str, id: str) -> Cases:
        try:
            document = parse(text)
        except InputError as error:
            yield BrokenCase(place, str(error))
        else:
            yield from self.document(document, place, id)

    def document(self, document: Any, place: str, id: str, depth: int = 0) -> Cases:
        if isinstance(document, dict) and "hpo" not in document and depth < 3:
            for key in CASE_LISTS:
                if isinstance(document.get(key), list):
                    yield from self.cohort(document, key, place, id, depth)
                    return
        if isinstance(document, list) and document and all(map(_is_term, document)):
            document = {"hpo": document}
        if isinstance(document, list) and _is_long_table(document):
            from ranker.features.inputs.cases.table import cases_from_objects

            yield from cases_from_objects(document, place, id, answers=self.answers)
            return
        if isinstance(document, list) and depth < 3:
            for number, item in enumerate(document, 1):
                names = (f"{place}, case {number}", f"{id}-{number}") if len(document) > 1 else (place, id)
                yield from self.document(item, *names, depth + 1)
            return
        try:
            if isinstance(document, dict) and "resourceType" in document:
                alone = FhirRecords()
                alone.add(document, id)
                if alone.sexes and alone.has_findings():  # another bundle may use its ids for other people
                    yield from alone.cases()
                else:
                    self.fhir = self.fhir or FhirRecords()
                    self.fhir.add(document, id)
            else:
                yield case_from_mapping(document, id, answers=self.answers)
        except InputError as error:
            own_id = document.get("id") if isinstance(document, dict) else None
            yield BrokenCase(f"{place} ({quoted(own_id)})" if own_id else place, str(error))

    def cohort(self, document: dict[str, Any], key: str, place: str, id: str, depth: int) -> Cases:
        others = [
            name for name in document if name not in (key, "id", "description", "metaData", "meta_data")
        ]
        if shared := [name for name in others if field_named(name) in RANKED_ON]:
            raise InputError(f"{place}: {quoted(shared[0])} stands beside '{key}'. Put it within each case.")
        entries = tuple(unread(printable(name), document[name]) for name in others)
        for case in self.document(document[key], place, id, depth + 1):
            yield replace(case, passed_over=case.passed_over + entries) if isinstance(case, Case) else case


def _is_long_table(items: list[Any]) -> bool:
    """Tell objects of single values in which a patient's id repeats."""
    values = (value for item in items for value in (item.values() if isinstance(item, dict) else [[]]))
    if not all(isinstance(value, str | int | float | None) for value in values):
        return False
    ids = [(key, value) for item in items for key, value in item.items() if field_named(key[:100]) == "id"]
    return len(set(ids)) < len(ids)


def _is_term(item: Any) -> bool:
    return isinstance(item, str) or (
        isinstance(item, dict) and bool(HPO_ID.fullmatch(answer_of(item.get("id"))))
    )


def _starts_json_lines(line: str, suffix: str) -> bool:
    if suffix in JSON_LINES:
        return line != "{" and not line.startswith("[")
    return bool(JSON_START.match(line)) and line[0] + line[-1] == "{}" and line.count("{") == line.count("}")
