"""Mend one slip of the keyboard in a long word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ranker.features.notes.words.stems import plain

SHORTEST = 7  # shorter words lie one letter away from too many others
# Any other exchange of letters more often makes another real word: "forkhead" is no forehead.
SOUND_ALIKE = (frozenset("aeiouy"), frozenset("cksz"))


class Speller:
    """`real` words need no mending. `targets` are the `long_forms` of the words in HPO's names."""

    def __init__(self, real: Iterable[str], targets: Mapping[str, str]) -> None:
        self._real, self._targets = set(real), targets

    def knows(self, word: str) -> bool:
        return word.lower() in self._real or plain(word) in self._real

    def __call__(self, form: str) -> str:
        if len(form) < SHORTEST or not form.isalpha() or form in self._real:
            return form
        if form.endswith("ed") and (form[:-1] in self._real or form[:-2] in self._real):
            return form
        targets = self._targets.get(f"{form[:2]}{len(form)}", "").split()
        found = process.extract(form, targets, scorer=OSA.distance, score_cutoff=1)
        close = [word for word, _, _ in found if _is_slip(form, word)]
        # Two readings that differ only at the end are forms of one word; any others would be a guess.
        return close[0] if len({word[: len(form) - 2] for word in close}) == 1 else form


def long_forms(forms: Iterable[str]) -> dict[str, str]:
    """File each long form under the first two letters and the length of the slips that could mean it."""
    filed = defaultdict(list)
    for form in sorted(forms):
        for length in range(len(form) - 1, len(form) + 2) if len(form) >= SHORTEST else ():
            filed[f"{form[:2]}{length}"].append(form)
    return {key: " ".join(own) for key, own in filed.items()}


def _is_slip(typed: str, word: str) -> bool:
    if len(typed) != len(word) or sorted(typed) == sorted(word):
        return True
    letters = next({a, b} for a, b in zip(typed, word, strict=True) if a != b)
    return any(letters <= alike for alike in SOUND_ALIKE)
