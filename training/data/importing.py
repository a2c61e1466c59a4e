"""Bring files into the data folder: tell what each is, check it, then swap the catalogue."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ranker.features.support.durable import sole_writer
from ranker.features.support.errors import InputError
from ranker.features.support.files import is_hidden
from ranker.features.support.home import cache_home
from ranker.features.support.parallel import ONE_PROCESS, Workers
from ranker.training.data.folder import DataFolder, ImportedFile
from ranker.training.data.intake.checks import Checker
from ranker.training.data.intake.lab_cases import merge_cases
from ranker.training.data.intake.receipts import Action, Receipt, accepted
from ranker.training.data.intake.recognise import recognise
from ranker.training.data.kinds import Kind
from ranker.training.data.reading import Reader, Vocabulary

Offer = Callable[[Checker], list[Receipt]]  # finds or downloads files, and has them checked


def take(offer: Offer, built_in: Callable[[], Vocabulary], workers: Workers = ONE_PROCESS) -> list[Receipt]:
    """Keep the offered files that pass. A refused file leaves its predecessor in place."""
    with sole_writer(DataFolder.usual_path()) as work:
        data = DataFolder.open()
        receipts = offer(Checker(data, work, built_in, Reader(workers)))
        data.with_files(accepted(receipts)).save()
    return receipts


def import_files(
    paths: Sequence[Path],
    built_in: Callable[[], Vocabulary],
    *,
    kind: Kind | None = None,
    skip_unusable: bool = False,
    workers: Workers = ONE_PROCESS,
) -> list[Receipt]:
    return take(local_files(paths, kind=kind, skip_unusable=skip_unusable), built_in, workers)


def local_files(paths: Sequence[Path], *, kind: Kind | None = None, skip_unusable: bool = False) -> Offer:
    """Offer files, and all that is in folders."""
    left, found = [], []
    for path in _walk(paths):
        try:
            if file := recognise(path, kind):
                found.append(file)
            else:
                left.append(Receipt(str(path), Action.PASSED_OVER, reason="not a file that ranker reads"))
        except InputError as error:
            left.append(Receipt(str(path), Action.REFUSED, reason=str(error)))
    spare = [file for file in found if _is_spare(file, found)]
    left += [
        Receipt(str(f.path), Action.PASSED_OVER, reason="genes_to_disease.txt is read instead") for f in spare
    ]

    def offer(checker: Checker) -> list[Receipt]:
        receipts = checker.check([f for f in found if f.kind != Kind.LAB_CASES and f not in spare])
        if cases := [file.path for file in found if file.kind == Kind.LAB_CASES]:
            receipts.append(merge_cases(cases, checker, skip_unusable=skip_unusable))
        return receipts + left

    return offer


def _walk(paths: Sequence[Path]) -> Iterator[Path]:
    own_folders = DataFolder.usual_path(), cache_home()
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist. Name a folder of downloaded files, or one file.")
        for inner in sorted(path.rglob("*")) if path.is_dir() else [path]:
            hidden = is_hidden(inner.relative_to(path))
            if inner.is_file() and not hidden and not any(map(inner.absolute().is_relative_to, own_folders)):
                yield inner


def _is_spare(file: ImportedFile, files: Sequence[ImportedFile]) -> bool:
    """HPO now publishes its gene links twice, and only genes_to_disease.txt says what kind each link is."""
    return "genes_to_phenotype" in file.name and any(
        other.kind == Kind.HPO_GENE_LINKS
        and other.path.parent == file.path.parent
        and "genes_to_phenotype" not in other.name
        for other in files
    )
