"""A model and its folder.

manifest.json    format, id, provenance and checksums; the only file that is ever replaced
<id>/            the arrays, and a layout.json that names them
"""

import hashlib
import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.model.calibration import Calibration
from ranker.features.model.combiner import Combiner
from ranker.features.model.migration import completed, upgrade_layout
from ranker.features.sources.solved_cases import SolvedCase, collection_of
from ranker.features.sources.source import HPOA
from ranker.features.subscores import SUBSCORES, is_available
from ranker.features.support import storage
from ranker.features.support.arrays import Array, indices
from ranker.features.support.durable import (
    check_writable,
    read_record,
    sha256_of,
    sole_writer,
    write_record,
)
from ranker.features.support.errors import InputError
from ranker.features.support.home import cache_home
from ranker.features.support.private import seal

if TYPE_CHECKING:
    from ranker.features.knowledge.library import Library

FORMAT = 2
MANIFEST = "manifest.json"
MODEL_METHOD = "model"
UNFINISHED = re.compile(r"lock|incoming|manifest\.(draft|json)|[0-9a-f]{12}")


@dataclass(frozen=True)
class Manifest:
    name: str
    recipe: str
    seed: int
    created: str  # YYYY-MM-DD
    releases: dict[str, str]  # each source's release
    training_cases: int
    simulated: bool = False  # trained on simulated patients
    holds_patient_data: bool = False
    id: str = ""  # a checksum of everything that scoring reads
    checksums: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Seen:
    """The cases that a model was trained on or holds as knowledge."""

    fingerprints: Array
    papers: Array
    cohorts: tuple[str, ...] = ()  # public collections whose cases it holds only as sums

    @classmethod
    def of(cls, library: "Library") -> Self:
        own = cls(
            np.unique(np.array([case.fingerprint for case in library.cases], np.int64)),
            np.unique(indices(case.paper for case in library.cases if case.paper)),
        )
        summed = library.inherited
        return own | cls(np.zeros(0, np.int64), summed.papers, summed.cohorts) if summed else own

    def __or__(self, other: "Seen") -> Self:
        return type(self)(
            np.union1d(self.fingerprints, other.fingerprints),
            np.union1d(self.papers, other.papers),
            tuple(sorted({*self.cohorts, *other.cohorts})),
        )

    def holds(self, solved: SolvedCase) -> bool:
        """Say whether the model was made with the case, a duplicate of it, or its paper or collection."""
        return (
            solved.fingerprint in self.fingerprints
            or solved.paper in self.papers
            or collection_of(solved) in self.cohorts
        )


@dataclass(frozen=True)
class Contents:
    knowledge: Knowledge
    combiner: Combiner
    calibration: Calibration
    seen: Seen

    @cached_property
    def list_log_ratios(self) -> Array:
        """What its being in a plain list of genes with variants says of each gene."""
        return self.calibration.listings.log_ratios(self.knowledge)

    @cached_property
    def subscore_names(self) -> tuple[str, ...]:
        """The predictors that a result shows."""
        return tuple(name for name in self.combiner.predictors if is_available(name, self.knowledge))

    def method(self, name: str | None) -> str:
        """Return the full name of a method. An algorithm's name alone means it on HPO's annotations."""
        plain = (name or MODEL_METHOD).lower()
        for method in (plain, f"{plain}_{HPOA}"):
            if method == MODEL_METHOD or is_available(method, self.knowledge):
                return method
        choices = ", ".join(method for method in SUBSCORES if is_available(method, self.knowledge))
        raise InputError(f"This model has no method {name!r}. Choose from: {MODEL_METHOD}, {choices}.")

    def scores(self, comparison: Comparison, genes: Array, method: str = MODEL_METHOD) -> Array:
        if method == MODEL_METHOD:
            return self.combiner.scores(comparison, genes)
        return SUBSCORES[method](comparison, genes).astype(float)


@dataclass(frozen=True)
class Model(Contents):
    manifest: Manifest
    folder: Path


def check_model_folder(folder: Path) -> None:
    """Refuse a place that holds anything but a model, so that nothing of the user's is ever cleared away."""
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir()) and not _is_ours(folder)):
        raise InputError(f"{folder} exists and is not a model. Give a new or empty folder.")
    check_writable(folder)


def save_model(contents: Contents, manifest: Manifest, folder: Path) -> Model:
    """Write a model that only its owner can read. One that is there already works until this one is whole."""
    check_model_folder(folder)
    with sole_writer(folder) as work:
        draft = work / "arrays"
        draft.mkdir(mode=0o700)
        storage.save(
            Contents(contents.knowledge, contents.combiner, contents.calibration, contents.seen), draft
        )
        checksums = {path.name: sha256_of(path) for path in sorted(draft.iterdir())}
        for path in draft.iterdir():
            seal(path)
        id = hashlib.sha256(json.dumps(checksums).encode()).hexdigest()[:12]
        (folder / id).mkdir(exist_ok=True, mode=0o700)
        for path in draft.iterdir():
            path.replace(folder / id / path.name)
        write_record(folder / MANIFEST, FORMAT, asdict(replace(manifest, id=id, checksums=checksums)))
        for older in folder.glob("[0-9a-f]" * len(id)):
            if older.name != id and (older / storage.LAYOUT).exists():
                shutil.rmtree(older, ignore_errors=True)
        return open_model(folder, checked=True)


def read_manifest(folder: Path) -> Manifest:
    record = read_record(folder / MANIFEST, FORMAT) if folder.is_dir() else None
    if record is None:
        raise InputError(f"{folder} is not a model: it has no {MANIFEST}. `ranker train` makes one.")
    del record["format"]
    try:
        return Manifest(**record)
    except TypeError:
        raise _damaged(folder, MANIFEST) from None


def open_model(folder: Path, *, checked: bool = False) -> Model:
    """Map a model into memory. Its checksums are compared whenever a file's size or time has changed."""
    manifest = read_manifest(folder)
    arrays = folder / Path(manifest.id).name
    try:
        states = [
            (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
            for name in manifest.checksums
            if (stat := (arrays / name).stat())
        ]
    except FileNotFoundError as error:
        raise _damaged(folder, Path(error.filename).name) from None
    receipt = (
        cache_home()
        / "checked"
        / hashlib.sha256(repr((manifest.checksums, states)).encode()).hexdigest()[:32]
    )
    if not receipt.exists():
        if not checked:
            verify_model(folder)
        # Without a writable cache the model is merely checked every time.
        with suppress(OSError):
            cache_home().mkdir(parents=True, exist_ok=True, mode=0o700)
            receipt.parent.mkdir(exist_ok=True)
            receipt.touch()
    contents = storage.load(Contents, arrays, upgrade_layout)
    if contents.knowledge.links is None:
        contents = replace(contents, knowledge=completed(contents.knowledge))
    return Model(**vars(contents), manifest=manifest, folder=folder)


def verify_model(folder: Path) -> None:
    manifest = read_manifest(folder)
    if storage.LAYOUT not in manifest.checksums:
        raise _damaged(folder, MANIFEST)
    for name, checksum in manifest.checksums.items():
        path = folder / Path(manifest.id).name / Path(name).name
        if not path.is_file() or sha256_of(path) != checksum:
            raise _damaged(folder, name)


def _is_ours(folder: Path) -> bool:
    """Know a model, and also what a save that was killed leaves behind."""
    names = {path.name for path in folder.iterdir()}
    return _has_manifest(folder) or ("lock" in names and all(map(UNFINISHED.fullmatch, names)))


def _has_manifest(folder: Path) -> bool:
    try:
        return bool(read_manifest(folder).id)
    except InputError:
        return False


def _damaged(folder: Path, name: str) -> InputError:
    return InputError(
        f"The model in {folder} is damaged: {name} is missing or changed. Restore it, or train it again."
    )
