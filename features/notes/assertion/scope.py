"""A sentence as its cues see it: where they stand, and which words belong to findings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from ranker.features.notes.assertion.verdict import Verdict
from ranker.features.notes.findings.matching import Match
from ranker.features.notes.mentions import Status
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words import roles
from ranker.features.notes.words.lists import phrases

POSSESSIVES = ("his", "her", "your", "their", "s")


@dataclass(slots=True)
class Scope:
    sentence: Sentence
    cues: list[int]  # the places of the cues
    taken: set[int]  # and of all the findings' words

    @classmethod
    def of(cls, sentence: Sentence, mentions: Sequence[Match]) -> Self:
        taken: set[int] = set()
        for mention in mentions:
            taken.update(mention.places)
        # A cue inside a finding's name, as in "no speech", is spent.
        cued = [place for place, word in enumerate(sentence.words) if word.cue and place not in taken]
        return cls(sentence, cued, taken)

    def others(self, start: int, end: int) -> int:
        """Count the words of substance that belong to no finding."""
        words = self.sentence.words
        return sum(
            [words[place].role in roles.CONTENT and place not in self.taken for place in range(start, end)]
        )

    def is_next(self, cue: int, place: int) -> bool:
        between = self.sentence.words[cue + 1 : place]
        is_parted = any(word.role in (roles.COMMA, roles.COLON) or word.form == "and" for word in between)
        return cue < place and not (is_parted or self.others(cue + 1, place))

    def is_taken_for_granted(self, first: int, by: Collection[str] = ()) -> bool:
        """To speak of "her seizures" or "known epilepsy" is to say that she has them."""
        by = by or phrases("cues", "granted")
        for place in range(first - 1, max(first - 9, -1), -1):
            word = self.sentence.words[place]
            if word.form in POSSESSIVES or word.form in by:
                is_inside_a_name = (
                    place - 2 in self.taken and self.sentence.words[place - 1].role == roles.PREPOSITION
                )
                return not is_inside_a_name and (word.form != "s" or self.sentence.form(place - 1) == "'")
            if not (place in self.taken or word.role in (roles.MODIFIER, roles.QUALITY, *roles.JOINTS)):
                break
        return False

    def verdict(self, status: Status, place: int) -> Verdict:
        return Verdict(status, self.sentence.span(place), self.sentence.words[place].cue)

    def roles(self, start: int, end: int) -> list[str]:
        return [word.role for word in self.sentence.words[start:end]]

    def forms(self, start: int, end: int | None) -> list[str]:
        return [word.form for word in self.sentence.words[start:end]]
