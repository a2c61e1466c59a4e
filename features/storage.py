"""Save a dataclass of arrays as .npy files and JSON, and map it back into memory. Nothing is pickled."""

import dataclasses
import json
import types
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

T = TypeVar("T")
LAYOUT = "layout.json"


def save(value: Any, folder: Path) -> None:
    """Write a dataclass whose fields are arrays, JSON values, or dataclasses and dicts of those."""

    def flatten(value: Any, name: str) -> Any:
        if dataclasses.is_dataclass(value):
            value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if isinstance(value, dict):
            return {key: flatten(part, f"{name}{key}.") for key, part in value.items()}
        if isinstance(value, np.ndarray):
            np.save(folder / f"{name}npy", value, allow_pickle=False)
            return f"{name}npy"
        return value

    folder.mkdir(parents=True, exist_ok=True)
    (folder / LAYOUT).write_text(json.dumps(flatten(value, ""), indent=1), encoding="utf-8")


def load(kind: type[T], folder: Path) -> T:
    """Read what `save` wrote. Arrays are mapped copy-on-write, so the files are never changed."""
    hints: dict[type, dict[str, Any]] = {}

    def build(kind: Any, value: Any) -> Any:
        if value is None:
            return None
        if get_origin(kind) is types.UnionType:
            kind = get_args(kind)[0]
        if isinstance(kind, type) and dataclasses.is_dataclass(kind):
            if kind not in hints:
                hints[kind] = get_type_hints(kind)
            return kind(**{name: build(hints[kind][name], part) for name, part in value.items()})
        if get_origin(kind) is dict:
            return {key: build(get_args(kind)[1], part) for key, part in value.items()}
        if get_origin(kind) is np.ndarray:
            return np.asarray(np.load(folder / Path(value).name, mmap_mode="c", allow_pickle=False))
        return tuple(value) if get_origin(kind) is tuple else value

    return build(kind, json.loads((folder / LAYOUT).read_text(encoding="utf-8")))
