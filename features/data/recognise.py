"""Tell what a file is, and which release, from its first lines and its name."""

import re
import zipfile
from datetime import datetime
from pathlib import Path, PurePosixPath

from features.data.folder import ImportedFile
from features.data.kinds import DATE, SOURCES, Kind
from features.errors import InputError
from features.files import open_bytes

OPENING_BYTES = 200_000
CASE_SUFFIXES = {".json", ".jsonl", ".ndjson", ".yaml", ".yml"}
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}
FLAGS = re.IGNORECASE | re.MULTILINE


def recognise(path: Path, kind: Kind | None = None) -> ImportedFile | None:
    """Describe a file, without its checksum. Return None if it is nothing that ranker reads."""
    with open_bytes(path) as stream:
        opening = stream.read(OPENING_BYTES).decode("utf-8-sig", "replace")
    opening = re.sub(r"\r\n?", "\n", opening)
    kind = kind or _published_kind(path, opening) or _own_kind(path, opening)
    if kind is None:
        return None
    source = SOURCES[kind]
    if re.match(r"\s*<(!doctype html|html)", opening, FLAGS):
        raise InputError(f"{path} is a web page, not {source.title}. Download the file itself.")
    name = re.sub(r"(\.\w{2,6})?(\.b?gz)?$", "", path.name, count=1, flags=FLAGS)
    if kind == Kind.G2P:
        name = re.sub(r"(?<=G2P).*", "", name, flags=FLAGS)
    panel = name.removeprefix("cada_") if source.many else ""
    return ImportedFile(path, kind.value, path.name, _release(path, kind, opening), "", source.private, panel)


def _published_kind(path: Path, opening: str) -> Kind | None:
    if path.suffix.lower() == ".zip" and _is_store(path):
        return Kind.PHENOPACKET_STORE
    for kind, source in SOURCES.items():
        if source.opening and re.search(source.opening, opening, FLAGS):
            return kind
    for kind, source in SOURCES.items():
        if source.names and re.match(source.names, path.name, FLAGS):
            return kind
    return None


def _own_kind(path: Path, opening: str) -> Kind | None:
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if suffixes & CASE_SUFFIXES and re.search(r"HP[:_]\d|\"text\"|phenotypic_?features", opening, FLAGS):
        return None if "purl.obolibrary.org/obo/hp" in opening and '"graphs"' in opening else Kind.LAB_CASES
    return None


def _members(path: Path) -> list[zipfile.ZipInfo]:
    try:
        with zipfile.ZipFile(path) as archive:
            return [member for member in archive.infolist() if not member.is_dir()]
    except zipfile.BadZipFile:
        raise InputError(f"{path} is not a whole zip file. Copy or download it again.") from None


def _is_store(path: Path) -> bool:
    """Its name alone is not enough, or a laboratory's own archive could pass for public data."""
    names = [PurePosixPath(member.filename).name for member in _members(path)]
    published = sum(name.startswith("PMID_") for name in names)
    return published > 0.9 * len(names) and (published > 1000 or path.name.startswith("all_phenopackets"))


def _release(path: Path, kind: Kind, opening: str) -> str:
    if kind == Kind.PHENOPACKET_STORE:
        return "{}-{:02d}-{:02d}".format(*max(member.date_time for member in _members(path)))
    if kind == Kind.G2P:
        return _g2p_release(path.name)
    found = SOURCES[kind].dated and re.search(SOURCES[kind].dated, opening, FLAGS)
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
