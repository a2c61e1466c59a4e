"""Bring files into the data folder: tell what each is, copy it, check the copy, then swap the catalogue."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from pathlib import Path

from features.data.checks import Checker, Vocabulary
from features.data.folder import DataFolder, ImportedFile
from features.data.kinds import HPO_RELEASE, SOURCES, Kind
from features.data.recognise import recognise
from features.durable import sha256_of, sole_writer
from features.errors import InputError

SHRINKAGE = 0.5  # a release with a smaller share of its predecessor's records was cut short


class Action(StrEnum):
    TAKEN = "taken"
    REPLACED = "replaced"
    UNCHANGED = "already there"
    PASSED_OVER = "passed over"
    REFUSED = "refused"


@dataclass(frozen=True)
class Receipt:
    """What became of one file."""

    origin: str
    action: Action
    file: ImportedFile | None = None
    reason: str = ""


def import_files(
    paths: Sequence[Path],
    built_in: Callable[[], Vocabulary],
    *,
    kind: Kind | None = None,
    announce: Callable[[str], None] = lambda name: None,
) -> list[Receipt]:
    """Import files and folders. A refused file leaves its predecessor in place, and the rest go in."""
    receipts, found = [], []
    for path in _walk(paths):
        try:
            if file := recognise(path, kind):
                found.append(file)
            else:
                receipts.append(Receipt(str(path), Action.PASSED_OVER, reason="not a file that ranker reads"))
        except InputError as error:
            receipts.append(Receipt(str(path), Action.REFUSED, reason=str(error)))
    with sole_writer(DataFolder.usual_path()) as work:
        data = DataFolder.open()
        receipts = check_files(found, data, Checker(data, built_in), work, announce) + receipts
        commit(receipts, data)
    return receipts


def commit(receipts: Iterable[Receipt], data: DataFolder) -> None:
    data.change(add=[r.file for r in receipts if r.file and r.action in (Action.TAKEN, Action.REPLACED)])


def check_files(
    files: Sequence[ImportedFile],
    data: DataFolder,
    checker: Checker,
    work: Path,
    announce: Callable[[str], None],
) -> list[Receipt]:
    """Copy each file into the work folder and check it there, so that what is kept is what was checked."""
    receipts: list[Receipt] = []
    held = {file.slot: file for file in data.catalogue}
    checksums = {(file.kind, file.release, file.sha256): file for file in data.catalogue}
    order = list(Kind)
    for file in sorted(_date_hpo_files(files), key=lambda file: (order.index(Kind(file.kind)), file.release)):
        origin = file.address or str(file.path)
        announce(file.name)
        copy = file
        try:
            copy = _copy(file, Path(tempfile.mkdtemp(dir=work)))
            if same := checksums.get((copy.kind, copy.release, copy.sha256)):
                receipts.append(Receipt(origin, Action.UNCHANGED, same))
                continue
            copy = replace(copy, records=checker.count(copy.kind, copy.path), imported=str(date.today()))
            _check_size(copy, data)
        except InputError as error:
            receipts.append(Receipt(origin, Action.REFUSED, file, str(error).replace(str(copy.path), origin)))
            continue
        receipts.append(Receipt(origin, Action.REPLACED if copy.slot in held else Action.TAKEN, copy))
        held[copy.slot] = checksums[copy.kind, copy.release, copy.sha256] = copy
    return [_whole_hpo_release(receipt, held) for receipt in receipts]


def _walk(paths: Sequence[Path]) -> Iterator[Path]:
    own_folder = DataFolder.usual_path()
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist. Name a folder of downloaded files, or one file.")
        for inner in sorted(path.rglob("*")) if path.is_dir() else [path]:
            hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in inner.relative_to(path).parts)
            if inner.is_file() and not hidden and not inner.absolute().is_relative_to(own_folder):
                yield inner


def _date_hpo_files(files: Sequence[ImportedFile]) -> Iterator[ImportedFile]:
    """Give HPO's files the date of the ontology beside them: the gene links state none of their own."""
    ontologies: dict[Path, set[str]] = {}
    for file in files:
        if file.kind == Kind.HPO_ONTOLOGY:
            ontologies.setdefault(file.path.parent, set()).add(file.release)
    for file in files:
        beside = ontologies.get(file.path.parent, set())
        if len(beside) > 1:
            beside = {release for release in beside if release in file.name}
        joins = file.kind in HPO_RELEASE and len(beside) == 1 and _near(file.release, min(beside))
        yield replace(file, release=min(beside)) if joins else file


def _near(release: str, ontology_release: str) -> bool:
    """Annotations dated long after their ontology would bring later knowledge into a time split."""
    if not (release and ontology_release):
        return True
    return abs(date.fromisoformat(release) - date.fromisoformat(ontology_release)).days <= 31


def _copy(file: ImportedFile, folder: Path) -> ImportedFile:
    if file.path.suffix.lower() == ".zip" and file.kind != Kind.PHENOPACKET_STORE:
        path = _unzip(file.path, folder)
    else:
        path = shutil.copyfile(file.path, folder / file.name)
    return replace(file, path=path, name=path.name, sha256=sha256_of(path))


def _unzip(path: Path, folder: Path) -> Path:
    """Reactome serves its table as the one member of an archive."""
    try:
        with zipfile.ZipFile(path) as archive:
            [member] = archive.namelist()
            with archive.open(member) as packed, (folder / Path(member).name).open("wb") as plain:
                shutil.copyfileobj(packed, plain)
    except (zipfile.BadZipFile, zlib.error, ValueError):
        raise InputError(f"{path} is not a whole zip of one file. Unpack it, or download it again.") from None
    return folder / Path(member).name


def _check_size(file: ImportedFile, data: DataFolder) -> None:
    if not file.records:
        raise InputError(f"{file.path} holds no usable record. Get it again.")
    earlier = [f for f in data.files(file.kind) if f.panel == file.panel and f.release <= file.release]
    if SOURCES[Kind(file.kind)].addresses and earlier and file.records < SHRINKAGE * earlier[-1].records:
        raise InputError(
            f"{file.path} has {file.records:,} records where the file on hand has {earlier[-1].records:,}, so it "
            f"looks cut short. Get it again, or if it is right run `ranker data remove {file.kind}` first."
        )


def _whole_hpo_release(receipt: Receipt, held: dict[tuple[str, str, str], ImportedFile]) -> Receipt:
    file = receipt.file
    if file is None or file.kind not in HPO_RELEASE or receipt.action == Action.REFUSED:
        return receipt
    missing = [SOURCES[kind].title for kind in HPO_RELEASE if (kind, "", file.release) not in held]
    if not missing:
        return receipt
    reason = (
        f"{receipt.origin} came without usable {' and '.join(missing)} of its release. Put hp.obo, "
        "phenotype.hpoa and genes_to_disease.txt of one release in one folder."
    )
    return replace(receipt, action=Action.REFUSED, reason=reason)
