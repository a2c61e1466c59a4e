"""Work out the stretches of text without which a regular expression cannot match.

To look for those takes far less time than to compile and run the expression.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Any

Choice = list[str]  # a match has at least one of these
Parts = Iterable[tuple[Any, Any]]  # as the standard library parses a pattern: the kind and value of each


def required_literals(pattern: str, likely: Collection[str] = ()) -> list[Choice]:
    """Return the choices that every match satisfies, the most telling first. `likely` words tell nothing."""
    parsed = re._parser.parse(pattern)  # type: ignore[attr-defined]
    return [] if parsed.state.flags & re.IGNORECASE else _ranked(parsed, likely)


def _ranked(parts: Parts, likely: Collection[str]) -> list[Choice]:
    def worth(choice: Choice) -> tuple[bool, int, int]:
        is_likely = any(own.strip() in word or word in own for own in choice for word in likely)
        return not is_likely, min(map(len, choice)), -len(choice)

    return sorted(_choices(parts, likely), key=worth, reverse=True)


def _choices(parts: Parts, likely: Collection[str]) -> Iterator[Choice]:
    for kind, run in groupby(parts, key=lambda part: str(part[0])):
        values = [value for _, value in run]
        if kind == "LITERAL":
            yield ["".join(map(chr, values))]
        for value in values:
            is_plain_group = kind == "SUBPATTERN" and not value[1]  # it sets no flag
            if is_plain_group or (kind.endswith("_REPEAT") and value[0] > 0):
                yield from _choices(value[-1], likely)
            elif kind == "BRANCH" and all(branches := [_ranked(own, likely) for own in value[1]]):
                # Whichever branch matches, it satisfies its own best choice, its second best, and so on.
                for rank in range(max(map(len, branches))):
                    yield sorted({literal for own in branches for literal in own[rank % len(own)]})


def has_literals(text: str, choices: list[Choice]) -> bool:
    for choice in choices:
        for literal in choice:
            if literal in text:
                break
        else:
            return False
    return True
