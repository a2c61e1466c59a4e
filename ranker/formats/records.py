"""Results as JSON, for the command line and the service."""

from typing import Any

import orjson

from ranker.result import Result

FORMAT = 1


def result_record(result: Result) -> dict[str, Any]:
    """Lay a result out for `to_json`."""
    names = result.subscore_names
    record = {"format": FORMAT, **vars(result)}
    record["genes"] = rows = [row._asdict() for row in result.genes]
    for row in rows:
        row["subscores"] = dict(zip(names, row["subscores"], strict=False))
    del record["subscore_names"]
    return record


def to_json(value: Any, *, indent: bool = False) -> bytes:
    """Write dataclasses and named tuples as objects, and a number that is not finite as null."""
    return orjson.dumps(value, _fields, orjson.OPT_SERIALIZE_NUMPY | (orjson.OPT_INDENT_2 if indent else 0))


def _fields(value: Any) -> Any:
    if not hasattr(value, "_asdict"):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    return value._asdict()
