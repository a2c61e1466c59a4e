"""Change stored state so that a crash, a full disk or a second process leaves the old state or the new."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ranker.features.support.errors import InputError
from ranker.features.support.home import cannot_write
from ranker.features.support.private import make_private_folder, seal


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written in, before the long work whose result goes there."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.access(path, os.F_OK))
    if not nearest.is_dir():
        raise cannot_write(folder, "a file is in the way")
    if not os.access(nearest, os.W_OK):
        raise cannot_write(folder, "permission denied")


def write_record(path: Path, format: int, content: dict[str, Any]) -> None:
    """Replace a JSON file in one step. The caller holds its folder's lock."""
    draft = path.with_suffix(".draft")  # a fixed name, so that the next writer clears a killed one's
    try:
        draft.write_text(json.dumps({"format": format, **content}, indent=1) + "\n", encoding="utf-8")
        seal(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def damaged(path: Path) -> InputError:
    return InputError(
        f"{path} is damaged. Restore it from a backup, or move its folder aside to start afresh."
    )


def read_record(path: Path, format: int) -> dict[str, Any] | None:
    """Read what `write_record` wrote in this format or an earlier one, if it is there."""
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        newer = record["format"] > format
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError):
        raise damaged(path) from None
    if newer:
        raise InputError(f"{path} has format {record['format']}, from a newer ranker. Upgrade ranker.")
    return record


@contextmanager
def sole_writer(folder: Path) -> Iterator[Path]:
    """Wait for other writers of a folder that only its owner can read, and yield an empty work folder in it.

    The system frees the lock of a killed process, and the next writer clears what that left behind.
    """
    from filelock import FileLock

    check_writable(folder)
    make_private_folder(folder)
    work = folder / "incoming"
    with FileLock(folder / "lock"):
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir(mode=0o700)
        try:
            yield work
        finally:
            shutil.rmtree(work, ignore_errors=True)
