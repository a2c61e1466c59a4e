"""What became of each term and gene that a user gave. Nothing is dropped or replaced without an entry."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Fate(StrEnum):
    USED = "used"
    REMAPPED = "remapped"
    SET_ASIDE = "set aside"
    AMBIGUOUS = "ambiguous"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Entry:
    kind: Literal["observed", "excluded", "gene"]
    given: str
    fate: Fate
    resolved: str = ""  # the current HPO id or approved symbol
    reason: str = ""
    options: tuple[str, ...] = ()
