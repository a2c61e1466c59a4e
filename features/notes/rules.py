"""The rule files of the built-in pipeline."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import orjson

from ranker import scispacy_models
from ranker.features.support import storage
from ranker.features.support.home import cached_folder

PIPELINES = Path(scispacy_models.__file__).parent
RULES = PIPELINES / "rules"
KEPT = "kept.json"
T = TypeVar("T")


def rules(name: str) -> dict[str, Any]:
    return _all_rules()[name]


@cache
def _all_rules() -> dict[str, dict[str, Any]]:
    def parse() -> dict[str, dict[str, Any]]:
        import tomllib

        return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in RULES.glob("*.toml")}

    return kept("rules", parse)


def kept(name: str, make: Callable[[], T]) -> T:
    """Return what `make` works out from the rules alone. The cache keeps it as JSON until they change."""

    def write(draft: Path) -> None:
        (draft / KEPT).write_bytes(orjson.dumps(make()))

    return cast(T, orjson.loads((cached_folder(f"{name}-{fingerprint()}", write) / KEPT).read_bytes()))


def listed(entries: str) -> list[str]:
    """Split a rule's list, whose entries are parted by commas or new lines."""
    return [entry for part in entries.replace("\n", ",").split(",") if (entry := part.strip())]


@cache
def fingerprint() -> str:
    """Return a checksum of the rules and of the code that applies and stores them."""
    files = [
        *sorted(RULES.glob("*.toml")),
        *sorted(Path(__file__).parent.rglob("*.py")),
        Path(storage.__file__),
    ]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
