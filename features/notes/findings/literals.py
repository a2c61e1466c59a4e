"""Work out the stretches of text without which a regular expression cannot match.

To look for those takes far less time than to compile and run the expression.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Any

Choice = list[str]  # a match has at least one of these


def required_literals(pattern: str, common: Collection[str] = ()) -> list[Choice]:
    """Return the choices that every match satisfies, the most telling first. `common` words tell nothing."""

    def worth(choice: Choice) -> float:
        is_common = any(own.strip() in word or word in own for own in choice for word in common)
        return (not is_common) * min(len(own.strip()) for own in choice) - len(choice) / 100

    def choices(parts: Iterable[tuple[Any, Any]]) -> Iterator[Choice]:
        for kind, run in groupby(parts, key=lambda part: str(part[0])):
            values = [value for _, value in run]
            if kind == "LITERAL":
                yield ["".join(map(chr, values))]
                continue
            for value in values:
                if (kind == "SUBPATTERN" and not value[1]) or (
                    kind.endswith("_REPEAT") and value[0]
                ):  # a group that sets no flag
                    yield from choices(value[-1])
                elif kind == "BRANCH":
                    best = [max(choices(branch), key=worth, default=[""]) for branch in value[1]]
                    yield sorted({own for choice in best for own in choice})

    parsed = re._parser.parse(pattern)  # type: ignore[attr-defined]
    if parsed.state.flags & re.IGNORECASE:
        return []
    return sorted(
        (choice for choice in choices(parsed) if all(map(str.strip, choice))), key=worth, reverse=True
    )


def has_literals(text: str, choices: list[Choice]) -> bool:
    for choice in choices:
        for literal in choice:
            if literal in text:
                break
        else:
            return False
    return True
