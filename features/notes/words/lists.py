"""The word lists of the rule files, ready to compare with a note's words."""

from functools import cache

from ranker.features.notes.rules import RULES, kept, listed, rules
from ranker.features.notes.words.tokens import plain_phrase


@cache
def phrases(file: str, key: str) -> frozenset[str]:
    """Return a list's entries, both as they are written and in their plain forms."""
    return frozenset(_all_lists()[file][key])


@cache
def _all_lists() -> dict[str, dict[str, list[str]]]:
    return kept("lists", lambda: {file.stem: _lists_of(file.stem) for file in RULES.glob("*.toml")})


def _lists_of(file: str) -> dict[str, list[str]]:
    lists = {key: listed(value) for key, value in rules(file).items() if isinstance(value, str)}
    return {key: sorted({*entries, *map(plain_phrase, entries)}) for key, entries in lists.items()}
