"""Check offered files by reading all of each, against the newest terms and genes."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path

from ranker.features.support.durable import sha256_of
from ranker.features.support.errors import InputError
from ranker.training.data.folder import DataFolder, ImportedFile
from ranker.training.data.intake.receipts import Action, Receipt
from ranker.training.data.kinds import HPO_RELEASE, PUBLICATIONS, Kind
from ranker.training.data.reading import VOCABULARIES, Reader, Reading, Vocabulary

SHRINKAGE = 0.5  # a release with a smaller share of its predecessor's records was cut short
UNLINKED = "Articles reach their genes through gene2pubmed, and are of no use until you import that too."


class Checker:
    """Checks copies in a work folder, so that what is kept is what was checked. It changes no other.

    `fallback` gives the terms and genes for as long as neither is imported or offered.
    """

    def __init__(
        self, data: DataFolder, work: Path, fallback: Callable[[], Vocabulary], reader: Reader | None = None
    ) -> None:
        self.data, self.work, self.reader = data, work, reader or Reader()
        self._fallback = fallback
        self._passed = data  # the folder with the files that have passed so far

    @cached_property
    def vocabulary(self) -> Vocabulary:
        hpo, hgnc = self._passed.latest(Kind.HPO_ONTOLOGY), self._passed.latest(Kind.HGNC)
        return Vocabulary(
            self.reader.content(hpo) if hpo else self._fallback()[0],
            self.reader.content(hgnc) if hgnc else self._fallback()[1],
        )

    @property
    def codes(self) -> dict[str, list[str]] | None:
        file = self._passed.latest(Kind.ICD10)
        return self.reader.content(file) if file else None

    def check(self, files: Sequence[ImportedFile]) -> list[Receipt]:
        order = list(Kind)
        offered = sorted(_dated_alike(files), key=lambda file: (order.index(Kind(file.kind)), file.release))
        receipts = list(self._copies(offered))
        for are_vocabularies in (True, False):
            waiting = {
                place: receipt.file
                for place, receipt in enumerate(receipts)
                if receipt.is_new and receipt.file and (receipt.kind in VOCABULARIES) == are_vocabularies
            }
            vocabulary = self.vocabulary if waiting and not are_vocabularies else None
            readings = self.reader.read([*waiting.values()], vocabulary, self.data.catalogue)
            for (place, file), reading in zip(waiting.items(), readings, strict=True):
                receipts[place] = self._verdict(receipts[place], file, reading)
        receipts = [self._if_whole_release(self._as_passed(receipt)) for receipt in receipts]
        return [self._if_linked(receipt) for receipt in receipts]

    def _copies(self, files: Sequence[ImportedFile]) -> Iterator[Receipt]:
        """Copy the files that the folder lacks, and say what would become of each if it passed."""
        held = {file.slot for file in self.data.catalogue}
        known = {(file.kind, file.release, file.sha256): file for file in self.data.catalogue}
        offered: dict[object, str] = {}
        for file in files:
            origin = file.address or str(file.path)
            same = known.get((file.kind, file.release, sha256_of(file.path)))
            # Importing again mends a copy that was deleted or has decayed.
            if same and same.is_intact():
                if file.address and same.slot == file.slot:
                    same = replace(same, address=file.address, etag=file.etag)
                offered.setdefault(same.slot, origin)
                yield Receipt(origin, Action.UNCHANGED, file.kind, same)
            elif file.slot in offered:
                reason = (
                    f"{origin} would replace {offered[file.slot]}, which came with it. Import only one, or "
                    + (
                        "give them different names."
                        if PUBLICATIONS[Kind(file.kind)].many
                        else "one after the other."
                    )
                )
                yield Receipt(origin, Action.REFUSED, file.kind, reason=reason)
            else:
                path = file.path
                if not path.is_relative_to(self.work):
                    path = shutil.copyfile(path, Path(tempfile.mkdtemp(dir=self.work), file.name))
                file = replace(file, path=path, sha256=sha256_of(path), imported=str(date.today()))
                known[file.kind, file.release, file.sha256], offered[file.slot] = file, origin
                yield Receipt(origin, Action.REPLACED if file.slot in held else Action.TAKEN, file.kind, file)

    def _verdict(self, receipt: Receipt, file: ImportedFile, reading: Reading | InputError) -> Receipt:
        def as_offered(message: object) -> str:
            return str(message).replace(str(file.path), receipt.origin)

        if isinstance(reading, InputError):
            return receipt.refused(as_offered(reading))
        file = replace(file, records=reading.records)
        if fault := self._fault_in_size(file):
            return receipt.refused(f"{receipt.origin} {fault}")
        self._passed = self._passed.with_files([file])
        return replace(receipt, file=file, warnings=tuple(map(as_offered, reading.warnings)))

    def _fault_in_size(self, file: ImportedFile) -> str:
        if not file.records:
            return "holds no usable record. Get it again."
        earlier = [
            f for f in self.data.files(file.kind) if f.panel == file.panel and f.release <= file.release
        ]
        if (
            PUBLICATIONS[Kind(file.kind)].addresses
            and earlier
            and file.records < SHRINKAGE * earlier[-1].records
        ):
            return (
                f"looks cut short: {file.records:,} records, after {earlier[-1].records:,}. "
                f"Get it again, or if it is right run `ranker data remove {file.kind}` first."
            )
        return ""

    def _as_passed(self, receipt: Receipt) -> Receipt:
        """Let the second copy of a new file share the fate of the first."""
        file = receipt.file
        if file is None or not file.path.is_relative_to(self.work):
            return receipt
        passed = next((other for other in self._passed.catalogue if other.path == file.path), None)
        return (
            replace(receipt, file=passed)
            if passed
            else receipt.refused(f"{receipt.origin} is a copy of a refused file.")
        )

    def _if_whole_release(self, receipt: Receipt) -> Receipt:
        file, held = receipt.file, {file.slot for file in self._passed.catalogue}
        if file is None or file.kind not in HPO_RELEASE:
            return receipt
        if missing := [
            PUBLICATIONS[kind].title for kind in HPO_RELEASE if (kind, "", file.release) not in held
        ]:
            return receipt.refused(
                f"{receipt.origin} came without usable {' and '.join(missing)} of its release. Put hp.obo, "
                "phenotype.hpoa and genes_to_disease.txt of one release in one folder."
            )
        return receipt

    def _if_linked(self, receipt: Receipt) -> Receipt:
        if (
            receipt.is_new
            and receipt.kind in (Kind.PUBMED, Kind.PMC)
            and not self._passed.files(Kind.GENE2PUBMED)
        ):
            return replace(receipt, warnings=(*receipt.warnings, UNLINKED))
        return receipt


def _dated_alike(files: Sequence[ImportedFile]) -> Iterator[ImportedFile]:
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
