"""Take out an aside that parts a denial from its verb, as in "has not, to date, had seizures"."""

import re
from functools import cache

from ranker.features.notes.rules import listed, rules
from ranker.features.notes.structure.rewriting import Rewritten

MAY_HAVE_ONE = re.compile(r"(?:not|never|n't)(?:,| \()")


def drop_asides(note: Rewritten) -> None:
    if MAY_HAVE_ONE.search(note.text):
        asides = _pattern().finditer(note.text)
        note.replace((*found.span("aside"), "") for found in asides)


@cache
def _pattern() -> re.Pattern[str]:
    aside = "|".join(listed(rules("layout")["asides"]))
    denial = r"\b(?:ha[sd]|have|do|does|did|is|are|was|were)(?: not| never|n't)"
    return re.compile(rf"{denial}(?P<aside>, (?:{aside}),| \((?:{aside})\))", re.IGNORECASE)
