"""The catalogue of imported files.

    catalogue.json              the only file that is ever replaced
    files/<checksum>/<name>     each file as it was given

Readers take no lock: a catalogue names only files that are already whole.

`ranker update` changes this folder and the model in use as one step. It first writes its files into the
catalogue as pending, and they count only while its model is among the promoted ones.
"""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from ranker.features.model.catalogue.promoted import promotions
from ranker.features.support.durable import damaged, read_record, sha256_of, write_record
from ranker.features.support.home import data_home
from ranker.features.support.private import seal
from ranker.training.data.kinds import Kind, panel_named

FORMAT = 1
GRACE_SECONDS = 24 * 3600  # a training run that began before an import may still want a replaced file
MOST_PANELS = 10  # of one kind that are named one by one
UPDATES_KEPT = 2  # whose replaced files stay on the disk, for undoing


@dataclass(frozen=True)
class ImportedFile:
    path: Path
    kind: str
    name: str
    release: str  # YYYY-MM-DD, or empty where the file does not say
    sha256: str
    private: bool = False
    panel: str = ""  # tells apart files of one kind that add to each other, such as DDG2P and EyeG2P
    records: int = 0
    imported: str = ""  # YYYY-MM-DD
    address: str = ""  # where it was downloaded from
    etag: str = ""

    @property
    def slot(self) -> tuple[str, str, str]:
        """A file replaces the one that has its slot."""
        return self.kind, self.panel, self.release

    @property
    def source(self) -> str:
        """Its name among a model's releases."""
        return f"{self.kind} {self.panel}".strip()

    @property
    def version(self) -> str:
        return self.release or f"sha256 {self.sha256[:12]}"

    def is_intact(self, *, thoroughly: bool = True) -> bool:
        return self.path.exists() and (not thoroughly or sha256_of(self.path) == self.sha256)


@dataclass(frozen=True)
class Update:
    """What one `ranker update` did to the catalogue."""

    id: str
    brought: tuple[ImportedFile, ...]
    replaced: tuple[ImportedFile, ...]
    pending: bool = True

    def settled(self) -> "Update":
        """Undoing leaves a laboratory's own files alone, so that no earlier copy of them is kept."""
        brought, replaced = (
            tuple(f for f in files if not f.private) for files in (self.brought, self.replaced)
        )
        return Update(self.id, brought, replaced, pending=False)


@dataclass(frozen=True)
class DataFolder:
    """The catalogue as it stood when it was opened."""

    path: Path
    catalogue: tuple[ImportedFile, ...] = ()
    updates: tuple[Update, ...] = ()  # oldest first
    removed: tuple[str, ...] = ()  # checksums of what was taken out, which no new model may inherit

    @staticmethod
    def usual_path() -> Path:
        return data_home() / "data"

    @classmethod
    def open(cls, path: Path | None = None) -> Self:
        """Open the folder. One that does not exist yet is empty."""
        path = path or cls.usual_path()
        record = read_record(path / "catalogue.json", FORMAT) or {"files": []}

        def files(entries: list[dict[str, Any]]) -> tuple[ImportedFile, ...]:
            return tuple(_file_of(entry, path) for entry in entries)

        try:
            updates = [
                Update(entry["id"], files(entry["brought"]), files(entry["replaced"]), entry["pending"])
                for entry in record.get("updates", ())
            ]
            data = cls(path, files(record["files"]), tuple(updates), tuple(record.get("removed", ())))
        except (KeyError, TypeError):
            raise damaged(path / "catalogue.json") from None
        for update in updates:
            if update.pending and update.id not in [entry.get("update") for entry in promotions()]:
                data = data.without_update(update.id)
        return data.settled()

    def files(self, kind: str) -> list[ImportedFile]:
        """Return the files of a kind, oldest release first and undated ones before those."""
        return sorted((f for f in self.catalogue if f.kind == kind), key=lambda f: (f.release, f.panel))

    def latest(self, kind: str) -> ImportedFile | None:
        files = self.files(kind)
        return files[-1] if files else None

    def current(self, kind: str) -> list[ImportedFile]:
        """Return the latest release of each panel of a kind."""
        return list({file.panel: file for file in self.files(kind)}.values())

    def without_kinds(self, kinds: Collection[str]) -> Self:
        return self.with_files(remove=[file for file in self.catalogue if file.kind in kinds])

    def releases(self) -> dict[str, str]:
        """Name the current release of each source, as a model's manifest does."""
        return {file.source: file.version for kind in Kind for file in self.current(kind)[-MOST_PANELS:]}

    def checksum(self) -> str:
        """Sum up all that a model's knowledge is made from."""
        current = sorted(file.sha256 for kind in Kind for file in self.current(kind))
        return _mark(repr((current, self.removed)))

    def was_removed(self, name: str) -> bool:
        """Tell whether the user took out a source, such as "g2p EyeG2P", or a case, such as "case p17"."""
        return _mark(name) in self.removed

    def noting_removal(self, names: Iterable[str]) -> Self:
        return replace(self, removed=tuple(sorted({*self.removed, *map(_mark, names)})))

    def with_files(self, add: Iterable[ImportedFile] = (), remove: Iterable[ImportedFile] = ()) -> Self:
        """Return the folder as it would be. Nothing changes on the disk until it is saved."""
        gone = {file.slot for file in remove}
        slots = {file.slot: file for file in self.catalogue if file.slot not in gone}
        return replace(self, catalogue=tuple((slots | {file.slot: file for file in add}).values()))

    def with_update(self, id: str, add: Iterable[ImportedFile]) -> Self:
        """Add files that count once the model of this update is promoted."""
        changed = self.with_files(add)
        held = {file.slot: file for file in self.catalogue}
        brought = [f for f in changed.catalogue if f.slot not in held or held[f.slot].sha256 != f.sha256]
        update = Update(id, tuple(brought), tuple(held[f.slot] for f in brought if f.slot in held))
        return replace(changed, updates=(*self.updates, update)[-UPDATES_KEPT:])

    def without_update(self, id: str) -> Self:
        """Take back an update's files, but for those that have been replaced or removed since."""
        update = next((update for update in self.updates if update.id == id), None)
        if update is None:
            return self
        brought = {(file.slot, file.sha256) for file in update.brought}
        standing = {file.slot: file for file in self.catalogue if (file.slot, file.sha256) in brought}
        restored = {file.slot: file for file in update.replaced if file.slot in standing}
        changed = self.with_files(restored.values(), [standing[slot] for slot in standing.keys() - restored])
        return replace(changed, updates=tuple(other for other in self.updates if other is not update))

    def unsettled(self, id: str) -> Self:
        """Make an update's files depend on its model again."""
        return replace(self, updates=tuple(replace(u, pending=u.id == id) for u in self.updates))

    def settled(self) -> Self:
        return replace(self, updates=tuple(update.settled() for update in self.updates))

    def save(self) -> Self:
        """Move new files in, and swap the catalogue. The caller is the folder's `sole_writer`."""
        placed = []
        for file in self.catalogue:
            place = _place(self.path, file.sha256, file.name)
            if file.path != place:
                place.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                shutil.move(file.path, place)
                seal(place)
            placed.append(replace(file, path=place))
        saved = replace(self, catalogue=tuple(placed))
        record = asdict(saved, dict_factory=lambda pairs: {k: v for k, v in pairs if k != "path"})
        record["files"] = record.pop("catalogue")
        stored = read_record(self.path / "catalogue.json", FORMAT) or {"files": []}
        if {"format": FORMAT, "updates": [], "removed": []} | stored != _as_json(record):
            for folder in self.open(self.path)._wanted() - saved._wanted():
                if folder.exists():
                    os.utime(folder)
            write_record(self.path / "catalogue.json", FORMAT, record)
        saved.sweep(GRACE_SECONDS)
        return saved

    def sweep(self, grace_seconds: float) -> None:
        """Delete the files that have been out of the catalogue for this long."""
        for folder in set(self.path.glob("files/*")) - self._wanted():
            if folder.stat().st_mtime <= time.time() - grace_seconds:
                shutil.rmtree(folder, ignore_errors=True)

    def _wanted(self) -> set[Path]:
        replaced = (file for update in self.updates for file in update.replaced)
        return {file.path.parent for file in (*self.catalogue, *replaced)}


def _file_of(entry: dict[str, Any], folder: Path) -> ImportedFile:
    known = {field.name: entry[field.name] for field in fields(ImportedFile) if field.name in entry}
    if known.get("panel") == "G2P":  # the first release gave this name to every panel from G2P's web site
        known["panel"] = panel_named(known["name"].partition(".")[0])
    return ImportedFile(_place(folder, entry["sha256"], entry["name"]), **known)


def _as_json(record: dict[str, Any]) -> Any:
    return json.loads(json.dumps({"format": FORMAT, **record}))


def _mark(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _place(folder: Path, sha256: str, name: str) -> Path:
    return folder / "files" / sha256[:24] / Path(name).name
