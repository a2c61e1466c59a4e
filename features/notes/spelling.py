"""Mend one slip of the keyboard in a long word."""

from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from features.notes.rules import listed, rules
from features.notes.stems import plain

SHORTEST = 7  # shorter words lie one letter away from too many others


class Speller:
    """`named` are the forms in HPO's names. `defined` are further real words, which need no mending."""

    def __init__(self, named: Sequence[str], defined: Sequence[str]) -> None:
        self._real = {*named, *defined, *map(plain, listed(rules("words")["not_slips"]))}
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for form in named:
            if len(form) >= SHORTEST:
                self._by_start[form[:2]].append(form)

    def __call__(self, form: str) -> str:
        if len(form) < SHORTEST or form in self._real or not form.isalpha():
            return form
        close = process.extract(form, self._by_start.get(form[:2], ()), scorer=OSA.distance, score_cutoff=1)
        # Two readings that differ only at the end are forms of one word; any others would be a guess.
        return close[0][0] if len({word[: len(form) - 2] for word, _, _ in close}) == 1 else form
