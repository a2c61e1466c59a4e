"""Download the publishers' current files."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ranker.features.support.addresses import without_password
from ranker.features.support.errors import InputError
from ranker.training.data.downloads.fetch import Downloader
from ranker.training.data.folder import ImportedFile
from ranker.training.data.importing import Offer
from ranker.training.data.intake.checks import Checker
from ranker.training.data.intake.receipts import Action, Receipt
from ranker.training.data.intake.recognise import recognise
from ranker.training.data.kinds import (
    DATE,
    FIRST_GENES_TO_DISEASE,
    HPO_DOWNLOADS,
    HPO_RELEASE,
    PUBLICATIONS,
    Kind,
)

G2P_FILE = re.compile(r'href="(?:[^"]*/)?((\w+G2P)_\d{4}-\d\d-\d\d\.csv(?:\.gz)?)"', re.IGNORECASE)
G2P_MONTH = re.compile(r'href="(?:[^"]*/)?(\d{4}_\d\d_\d\d)/"', re.IGNORECASE)


def downloads(
    kinds: Sequence[Kind],
    downloader: Downloader,
    *,
    mirror: str | None = None,
    hpo_releases: Sequence[str] = (),
) -> Offer:
    """Offer each kind of file as it is published now, and any earlier HPO releases.

    A mirror holds the files under their own names in one folder, and an earlier HPO release in v<date>/.
    """
    _check_options(mirror, hpo_releases)

    def offer(checker: Checker) -> list[Receipt]:
        fetcher = _Fetcher(downloader, checker)
        for kind, address in _addresses(kinds, mirror, hpo_releases):
            fetcher.fetch(kind, address)
        fetcher.complete_hpo_releases()
        return [*fetcher.receipts.values(), *checker.check(fetcher.files)]

    return offer


class _Fetcher:
    def __init__(self, downloader: Downloader, checker: Checker) -> None:
        self.downloader, self.data, self.work = downloader, checker.data, checker.work
        self.files: list[ImportedFile] = []
        self.receipts: dict[str, Receipt] = {}  # by address, for what was not sent
        self._folders: dict[str, Path] = {}  # files that lie side by side at the publisher's do so here

    def fetch(self, kind: Kind, address: str, *, afresh: bool = False) -> None:
        shown = without_password(address)
        try:
            if address.endswith("/"):
                for listed in _g2p_addresses(address, self.downloader, self.work):
                    self.fetch(kind, listed)
                return
            parent, _, name = address.rpartition("/")
            if parent not in self._folders:
                self._folders[parent] = Path(tempfile.mkdtemp(dir=self.work))
            path = self._folders[parent] / name
            held = {file.address: file for file in self.data.files(kind)}.get(shown)
            etag = self.downloader.fetch(
                address, path, held.etag if held and held.is_intact() and not afresh else ""
            )
            if etag is None:
                self.receipts[address] = Receipt(shown, Action.UNCHANGED, kind, held)
            elif file := recognise(path, kind):
                self.files.append(replace(file, address=shown, etag=etag))
        except InputError as error:
            reason = re.sub(rf"{re.escape(str(self.work))}\S*", shown.replace("\\", "/"), str(error))
            self.receipts[address] = Receipt(shown, Action.REFUSED, kind, reason=reason)

    def complete_hpo_releases(self) -> None:
        """HPO's files date each other, so if one has changed all three must come."""
        changed = {file.path.parent for file in self.files if file.kind in HPO_RELEASE}
        for address, receipt in list(self.receipts.items()):
            beside_changed = self._folders.get(address.rpartition("/")[0]) in changed
            if receipt.kind in HPO_RELEASE and receipt.action == Action.UNCHANGED and beside_changed:
                del self.receipts[address]
                self.fetch(Kind(receipt.kind), address, afresh=True)


def _check_options(mirror: str | None, hpo_releases: Sequence[str]) -> None:
    if mirror is not None and not re.match(r"https?://[^/\s]", mirror):
        raise InputError(
            f"The mirror {mirror!r} is not an http or https address. For a folder, use `ranker data import`."
        )
    for release in hpo_releases:
        if not re.fullmatch(DATE, release):
            raise InputError(f"{release!r} is not the date of an HPO release. Write it as 2024-03-06.")


def _addresses(
    kinds: Sequence[Kind], mirror: str | None, hpo_releases: Sequence[str]
) -> Iterator[tuple[Kind, str]]:
    mirror = mirror and mirror.rstrip("/")
    for kind in kinds:
        for address in PUBLICATIONS[kind].addresses:
            yield kind, f"{mirror}/{address.rpartition('/')[2]}" if mirror else address
    for release in hpo_releases:
        for kind in HPO_RELEASE:
            name = PUBLICATIONS[kind].addresses[0].rpartition("/")[2]
            if kind == Kind.HPO_GENE_LINKS and release < FIRST_GENES_TO_DISEASE:
                name = "genes_to_phenotype.txt"
            yield kind, f"{mirror or f'{HPO_DOWNLOADS}/download'}/v{release}/{name}"


def _g2p_addresses(index: str, downloader: Downloader, work: Path) -> list[str]:
    """G2P has no lasting address. Return a listing's newest panels, or else its newest month."""
    downloader.fetch(index, work / "G2P listing")
    listing = (work / "G2P listing").read_text(encoding="utf-8", errors="replace")
    if newest := {panel: name for name, panel in sorted(G2P_FILE.findall(listing))}:
        return [index + name for name in newest.values()]
    months = G2P_MONTH.findall(listing)
    if not months or re.search(r"/\d{4}_\d\d_\d\d/$", index):
        raise InputError(f"{without_password(index)} lists no file like DDG2P_2026-09-28.csv.gz.")
    return [f"{index}{max(months)}/"]
