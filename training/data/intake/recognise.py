"""Tell what a file is, and which release, from its first lines and its name."""

import re
import zipfile
from datetime import datetime
from pathlib import Path, PurePosixPath

from ranker.features.inputs.field_names import field_named
from ranker.features.inputs.sheets import WORKBOOKS, headed_sheets
from ranker.features.support.errors import InputError
from ranker.features.support.files import format_suffix, open_bytes
from ranker.training.data.folder import ImportedFile
from ranker.training.data.kinds import DATE, PUBLICATIONS, Kind, panel_named
from ranker.training.data.literature.articles import ARCHIVES, holds_articles
from ranker.training.data.publishers.assertions import column_named, known_columns
from ranker.training.data.publishers.phenopacket_store import is_packet

OPENING_BYTES = 200_000
RECORD_SUFFIXES = {".json", ".jsonl", ".ndjson", ".yaml", ".yml"}
TABLE_SUFFIXES = {".csv", ".tsv", ".txt"}
ABOUT_A_PATIENT = {"id", "sample", "subject", "sex", "age", "group"}
# HPO and GO publish these beside the files that are read.
UNREAD = r'^(ncbi_gene_id|hpo_id)\t.*\b(hpo_name|ncbi_gene_id)\b|\A#Format: |\A\{\s*"graphs"'
PUBLISHED_COHORT = r'"cohort": *"(phenogenius|trujillano|seo|rao_\w+|tomar_2019|zemojtel_2014)"'
FLAGS = re.IGNORECASE | re.MULTILINE


def recognise(path: Path, kind: Kind | None = None) -> ImportedFile | None:
    """Describe a file, without its checksum. Return None if it is nothing that ranker reads."""
    with open_bytes(path) as stream:
        opening = stream.read(OPENING_BYTES).decode("utf-8-sig", "replace")
    opening = re.sub(r"\r\n?", "\n", opening)
    kind = kind or _published_kind(path, opening)
    if kind is None and not re.search(UNREAD, opening, FLAGS):
        kind = _own_kind(path, opening)
    if kind is None:
        return None
    source = PUBLICATIONS[kind]
    if re.match(r"\s*<(!doctype html|html)", opening, FLAGS):
        raise InputError(f"{path} is a web page, not {source.title}. Download the file itself.")
    name = re.sub(r"(\.\w{2,6})?(\.b?gz)?$", "", path.name, count=1, flags=FLAGS)
    if kind == Kind.G2P:
        name = panel_named(name)
    panel = name.removeprefix("cada_") if source.many else ""
    return ImportedFile(path, kind.value, path.name, _release(path, kind, opening), "", source.private, panel)


def _published_kind(path: Path, opening: str) -> Kind | None:
    if path.suffix.lower() == ".zip" and _is_store(path):
        return Kind.PHENOPACKET_STORE
    # Both the name and the content must fit, or a laboratory's own cases could pass for public ones.
    if path.name.startswith("published_referrals") and re.search(PUBLISHED_COHORT, opening):
        return Kind.PUBLIC_REFERRALS
    if path.name.lower().endswith(ARCHIVES) and not _is_clingen(path, opening):
        return Kind.PMC if holds_articles(path) else None
    for kind, source in PUBLICATIONS.items():
        if source.opening and re.search(source.opening, opening, FLAGS):
            return kind
    for kind, source in PUBLICATIONS.items():
        if source.names and re.match(source.names, path.name, FLAGS):
            return kind
    return None


def _own_kind(path: Path, opening: str) -> Kind | None:
    suffix = format_suffix(path.name)
    if suffix == ".zip":
        return (
            Kind.LAB_CASES
            if any(format_suffix(m.filename) in RECORD_SUFFIXES for m in _members(path))
            else None
        )
    if suffix in RECORD_SUFFIXES:
        is_case = re.search(r'HP[:_]\d|"(hpo|text|resourceType)"|phenotypic_?features', opening, FLAGS)
        return Kind.LAB_CASES if is_case else None
    if suffix in WORKBOOKS or (suffix in TABLE_SUFFIXES and re.search("gene|symbol|hgnc", opening, FLAGS)):
        return _table_kind(path)
    return None


def _table_kind(path: Path) -> Kind | None:
    """Tell a table of patients from one of assertions by its header, and refuse to guess."""
    for (_, _, header), _ in headed_sheets(path, known_columns):
        of_cases, of_assertions = set(map(field_named, header)), set(map(column_named, filter(None, header)))
        if "frequency" not in of_assertions and of_cases & {"hpo", "text"} and of_cases & ABOUT_A_PATIENT:
            return Kind.LAB_CASES
        if {"gene", "hpo"} <= of_assertions:
            if "" not in of_assertions or "frequency" in of_assertions:
                return Kind.LAB_ASSERTIONS
            raise InputError(
                f"{path} may list patients or assertions about genes. Import it on its own, with "
                "--kind lab_cases or --kind lab_assertions."
            )
    return None


def _members(path: Path) -> list[zipfile.ZipInfo]:
    try:
        with zipfile.ZipFile(path) as archive:
            return [member for member in archive.infolist() if not member.is_dir()]
    except zipfile.BadZipFile:
        raise InputError(f"{path} is not a whole zip file. Copy or download it again.") from None


def _is_store(path: Path) -> bool:
    """Its name alone is not enough, or a laboratory's own archive could pass for public data."""
    names = [PurePosixPath(member.filename).name for member in _members(path) if is_packet(member)]
    published = sum(name.startswith("PMID_") for name in names)
    return published > 0.9 * len(names) and (published > 1000 or path.name.startswith("all_phenopackets"))


def _release(path: Path, kind: Kind, opening: str) -> str:
    if kind == Kind.PHENOPACKET_STORE:
        return "{}-{:02d}-{:02d}".format(*max(member.date_time for member in _members(path)))
    if kind == Kind.G2P:
        return _g2p_release(path.name)
    found = PUBLICATIONS[kind].dated and re.search(PUBLICATIONS[kind].dated, opening, FLAGS)
    if not found:
        return ""
    return _iso(found[1], "%B %d, %Y" if kind == Kind.CLINVAR else "%Y-%m-%d")


def _g2p_release(name: str) -> str:
    if found := re.search(DATE, name.replace("_", "-")):
        return _iso(found[1], "%Y-%m-%d")
    found = re.search(r"_(\d\d?_\d\d?_\d{4})", name)  # before 2025, G2P named its files day first
    return _iso(found[1], "%d_%m_%Y") if found else ""


def _iso(date: str, layout: str) -> str:
    try:
        return datetime.strptime(date, layout).date().isoformat()
    except ValueError:
        return ""


def _is_clingen(path: Path, opening: str) -> bool:
    clingen = PUBLICATIONS[Kind.CLINGEN]
    return bool(re.search(clingen.opening, opening) or re.match(clingen.names, path.name))
