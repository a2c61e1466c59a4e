"""Make a model the one that scoring uses, and take that back.

A promoted model is copied into ranker's home, so it depends neither on the working directory nor on MLflow.
Replacing promotions.json is the one step that takes effect; MLflow's alias follows it.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from ranker.features.model.catalogue.lookup import ID_TAG, model_runs
from ranker.features.model.catalogue.mlflow_store import connect, store_exists
from ranker.features.model.catalogue.promoted import (
    FORMAT,
    promoted_folder,
    promoted_home,
    promotions,
    promotions_file,
)
from ranker.features.model.stored import MANIFEST, Manifest, open_model, read_manifest, verify_model
from ranker.features.support.durable import sole_writer, write_record
from ranker.features.support.errors import InputError
from ranker.features.support.private import seal
from ranker.training.data import DataFolder, ImportedFile
from ranker.training.tracking.registry import ALIAS, point_alias, register
from ranker.training.tracking.runs import log_model

KEPT = 6  # promoted models that stay on the disk


def promote(folder: Path, *, replacing: Path | None, evidence: str) -> tuple[str, list[str]]:
    """Promote a model over the one it was compared with, and return its registry version and any warnings."""
    with _arrival(folder, replacing) as (copy, manifest):
        version = _version(copy, manifest, evidence)
        entry = _entry(copy, manifest, evidence) | {"version": version}
        entries = promotions() if copy == replacing else [*promotions(), entry]
        _record(entries, keep=replacing)
        return version, _point_alias(entries[-1])


def promote_with_data(
    folder: Path,
    data: DataFolder,
    files: Sequence[ImportedFile],
    *,
    replacing: Path | None,
    evidence: str,
    made_from: str,
) -> list[str]:
    """Promote a model and add the files behind it to the data folder, as one step. Return any warnings.

    The caller is the data folder's `sole_writer`. `made_from` is a checksum of the model's data, by which the
    next update can tell that nothing is new. MLflow is told only if it has a store already.
    """
    with _arrival(folder, replacing) as (copy, manifest):
        update = uuid4().hex
        pending = data.with_update(update, files).save()
        entry = _entry(copy, manifest, evidence) | {"update": update, "data": made_from}
        _record([*promotions(), entry], keep=replacing)
        with suppress(OSError):  # opening the folder settles it too
            pending.settled().save()
        try:
            if store_exists():
                _version(copy, manifest, evidence)
        except (InputError, OSError) as error:
            return [f"The change holds, but the model is not in MLflow's registry. {error}"]
        return _point_alias(entry)


def undo(*, only_an_update: bool = False) -> tuple[Path | None, list[str]]:
    """Go back to the model before, and return its folder (none for the built-in one) and any warnings.

    A model that came from an update takes that update's public files with it.
    """
    with sole_writer(DataFolder.usual_path()), sole_writer(promoted_home()):
        entries, data = promotions(), DataFolder.open()
        if not entries:
            raise InputError("No model is promoted, so there is nothing to undo.")
        update = entries[-1].get("update", "")
        if only_an_update and not update:
            raise InputError(
                "The model in use did not come from an update. `ranker model undo` takes it back."
            )
        if entries[:-1]:
            earlier = promoted_home() / entries[-2]["folder"]
            if not earlier.exists():
                raise InputError(f"Only the last {KEPT} models are kept. Promote {entries[-2]['id']} afresh.")
            open_model(earlier)
        data.unsettled(update).save()
        _record(entries[:-1], keep=promoted_folder())
        with suppress(OSError):
            DataFolder.open().save()
        return promoted_folder(), _point_alias(entries[-2] if entries[:-1] else None)


@contextmanager
def _arrival(folder: Path, replacing: Path | None) -> Iterator[tuple[Path, Manifest]]:
    """Copy a model among the promoted ones, and keep other promotions waiting."""
    manifest = read_manifest(folder)
    with sole_writer(promoted_home()) as work:
        if promoted_folder() != replacing:
            raise InputError(
                "Another model was promoted meanwhile. Run the command again to compare with it."
            )
        yield _copy(folder, manifest, work), manifest


def _entry(copy: Path, manifest: Manifest, evidence: str) -> dict[str, Any]:
    when = datetime.now().isoformat(" ", "minutes")
    return {"folder": copy.name, "id": manifest.id, "promoted": when, "evidence": evidence}


def _copy(folder: Path, manifest: Manifest, work: Path) -> Path:
    """Copy only the model's own files, and check the copy."""
    place = promoted_home() / Path(manifest.id).name
    try:
        verify_model(place)
    except InputError:
        draft = work / "model"
        (draft / place.name).mkdir(parents=True, mode=0o700)
        for name in [Path(MANIFEST), *(Path(place.name, Path(array).name) for array in manifest.checksums)]:
            seal(shutil.copyfile(folder / name, draft / name))
        verify_model(draft)
        draft.chmod(0o700)
        shutil.rmtree(place, ignore_errors=True)
        draft.rename(place)
    return place


def _version(folder: Path, manifest: Manifest, evidence: str) -> str:
    with connect() as client:
        runs = [run.info.run_id for run in model_runs(client) if run.data.tags.get(ID_TAG) == manifest.id]
        run = runs[0] if runs else log_model(folder, manifest).id
        return register(client, run, manifest.id, evidence)


def _record(entries: list[dict[str, Any]], keep: Path | None) -> None:
    """The model that is replaced stays on the disk, for whatever is still scoring with it."""
    write_record(promotions_file(), FORMAT, {"promotions": entries})
    wanted = {keep, *(promoted_home() / entry["folder"] for entry in entries[-KEPT:])}
    for manifest in promoted_home().glob(f"*/{MANIFEST}"):
        if manifest.parent not in wanted:
            shutil.rmtree(manifest.parent, ignore_errors=True)


def _point_alias(entry: dict[str, Any] | None) -> list[str]:
    try:
        if store_exists():
            with connect() as client:
                point_alias(client, entry["id"] if entry else None)
    except InputError as error:
        return [f"The change holds, but MLflow's alias '{ALIAS}' did not follow it. {error}"]
    return []
