"""Change a text, and remember where each character came from."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable


class Rewritten:
    def __init__(self, text: str) -> None:
        self.original = self.text = text
        # For each rewrite: the offsets at which its shift changes, and the shift from each on.
        self._shifts: list[tuple[array[int], array[int]]] = []

    def substitute(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> None:
        self.replace(
            (found.start(), found.end(), replacement(found)) for found in pattern.finditer(self.text)
        )

    def replace(self, changes: Iterable[tuple[int, int, str]]) -> None:
        """Put new text between each start and end. The changes come in order."""
        pieces, offsets, shifts, done, shift = [], array("q", [0]), array("q", [0]), 0, 0
        for start, end, new in changes:
            pieces += [self.text[done:start], new]
            done = end
            if len(new) != end - start:
                shift += end - start - len(new)
                offsets.append(end - shift)
                shifts.append(shift)
        if pieces:
            self.text = "".join(pieces) + self.text[done:]
        if len(offsets) > 1:
            self._shifts.insert(0, (offsets, shifts))

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Return where a stretch of the present text stood in the first."""
        for offsets, shifts in self._shifts:
            start += shifts[bisect_right(offsets, start) - 1]
            end += shifts[bisect_right(offsets, end - 1) - 1]
        return start, end
