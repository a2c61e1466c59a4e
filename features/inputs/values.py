"""Single values of a case, as people and their programs write them."""

import datetime
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.support.typed_text import as_typed, day_of_serial
from ranker.features.vocabulary.ledger import quoted
from ranker.features.vocabulary.term_status import NO, YES

Record = Mapping[str, Any]

MISSING = {"", "-", ".", "~", "na", "n/a", "#n/a", "nan", "none", "null"}
SEXES = {"female": "female", "f": "female", "woman": "female", "girl": "female"}
SEXES |= {"male": "male", "m": "male", "man": "male", "boy": "male"}
SEXES |= dict.fromkeys(("", "u", "unknown", "unknown_sex", "other", "other_sex"), "")
DURATION = re.compile(
    r"P(?=.)(?:{0}Y)?(?:{0}M)?(?:{0}W)?(?:{0}D)?(?:T[0-9.HMS]+)?".format(r"(\d{1,5}(?:\.\d+)?)")
)
AGE_PART = re.compile(r"(\d{1,5}(?:[.,]\d+)?)\s*([ymwd]?)(?:ears?|rs?|onths?|/?os?|eeks?|ks?|ays?)?[\s,]*")
MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def single(value: Any, field: str) -> str:
    """Return one short value as text, and nothing for a missing one."""
    if not isinstance(value, str | int | float | datetime.date | None):
        raise InputError(f"'{field}' must be a single value, not {quoted(value)}.")
    text = str(value).strip()
    if len(text) > limits.FIELD_CHARACTERS:
        raise InputError(f"'{field}' is longer than the limit of {limits.FIELD_CHARACTERS:,} characters.")
    return "" if text.lower() in MISSING else printable(text)


def items(value: Any, field: str, limit: int = limits.TERMS) -> list[Any]:
    """Return a list, or a lone value as one."""
    if isinstance(value, Mapping | bytes | bool):
        raise InputError(f"'{field}' must be a list of names or ids, not {quoted(value)}.")
    listed = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    limits.refuse_over(limit, len(listed), f"Items in '{field}'", "Give each patient a case.")
    return listed


def singles(value: Any, field: str, limit: int = limits.TERMS) -> list[str]:
    return [text for item in items(value, field, limit) if (text := single(item, field))]


def printable(text: str) -> str:
    """Replace half a surrogate pair, which JSON can spell but no output can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def part(record: Record, *path: str) -> Record:
    """Return the mapping at the end of a path of fields. It is empty if one is missing."""
    for field in path:
        record = record.get(field) or {}
        if not isinstance(record, dict):
            if isinstance(record, str) and record.lower() in MISSING:
                return {}
            raise InputError(f"'{field}' must hold named fields, not {quoted(record)}.")
    return record


def parts(record: Record, field: str) -> list[Record]:
    values = record.get(field) or []
    if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
        raise InputError(f"'{field}' must be a list of objects with named fields.")
    return values


def flag(value: Any, field: str) -> bool:
    if value is None or isinstance(value, bool):
        return bool(value)
    text = single(value, field).lower()
    if text and text not in YES | NO:
        raise InputError(f"'{field}' must be true or false, not {quoted(value)}.")
    return text in YES


def sex_of(text: str) -> str:
    word = as_typed(text).lower().rstrip(".")
    if word not in SEXES:
        raise InputError(f"{quoted(text)} is not a sex; write female or male")
    return SEXES[word]


def age_of(text: str) -> str:
    """Return an ISO 8601 duration for one, or for "6", "6 years" or "2y 3m"."""
    if not text or DURATION.fullmatch(text.upper()):
        return text.upper()
    words = as_typed(text).lower().replace("-old", "").removesuffix(" old")
    words = re.sub(r"(?<=\d)-(?=[a-z])", " ", words)
    if re.fullmatch(r"\d(\.\d+)?e[-+]?\d\d?", words):
        words = f"{float(words):g}"
    counts = [count.replace(",", ".") + (unit or "y") for count, unit in AGE_PART.findall(words)]
    duration = f"P{''.join(counts)}".upper()
    if AGE_PART.sub("", words) or not DURATION.fullmatch(duration):
        raise InputError(f"{quoted(text)} is not an age; write 6, 18 months or P6Y2M")
    return duration


def plain_date(text: str) -> str:
    """Drop the time of day, and spell out a spreadsheet's day count or a date such as 20220815."""
    date = re.sub(r"[T ]\d\d?:\d\d.*", "", day_of_serial(as_typed(text))).lower()
    return re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", date)


def month_of(text: str) -> str:
    """Return YYYY-MM for a date in any order that leaves no doubt."""
    if not text:
        return ""
    date = plain_date(text)
    numbers = re.findall(r"[0-9]+", date)
    named = [month for month, name in enumerate(MONTH_NAMES, 1) if re.search(rf"(?<![a-z]){name}", date)]
    years = [number for number in numbers if len(number) == 4]
    others = [int(number) for number in numbers if len(number) <= 2]
    if named:
        months = set(named)
    elif years == numbers[:1]:
        months = set(others[:1])
    else:
        months = {number for number in others if number <= 12}
    if len(years) != 1 or len(numbers) > 3 or not months or not months <= set(range(1, 13)):
        raise InputError(f"The date {quoted(text)} cannot be read. Write it as YYYY-MM, such as 2022-08")
    readings = [f"{years[0]}-{month:02d}" for month in sorted(months)]
    if len(readings) > 1:
        raise InputError(f"The date {quoted(text)} is ambiguous. Write {' or '.join(readings)}")
    return readings[0]
