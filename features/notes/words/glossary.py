"""What a word or a set phrase means, by the rules.

A word stands for concepts: stems, with the words of one meaning sharing a stem. A name in HPO is a set of
concepts, and a note has that name where they stand close together, in any order.
"""

import re
from collections.abc import Collection, Container
from dataclasses import dataclass, field
from typing import Any, Self

from ranker.features.notes.rules import listed, rules
from ranker.features.notes.words import cues, roles
from ranker.features.notes.words.stems import stem
from ranker.features.notes.words.tokens import plain_phrase

NUMBER = re.compile(r"(\d+(?:\.\d+)?)(?:st|nd|rd|th)?")
ADVERB = re.compile(r"...(?:[cdeghknprstv]|[ai]b|fu?l)ly$")  # but not "anomaly" or "syndactyly"
# Senses that only tell which further steps a sentence needs.
ABBREVIATED, NUMBERED, OF_FAMILY = "<abbreviated>", "<numbered>", "<of-family>"


@dataclass(slots=True, eq=False)
class Word:
    form: str  # that of a set phrase has spaces
    role: str
    concepts: tuple[str, ...]  # a compound has several, and the last is its head
    senses: tuple[str, ...]  # those, and the concepts that it can loosely stand for
    cue: str = ""
    denies: bool = False  # it names a finding by its opposite, as "symmetric" does
    followers: Container[str] = ()  # the forms that may join it, in a set phrase or after a prefix


@dataclass
class Glossary:
    """The rules on words, keyed by plain forms. The lexicon keeps the fields as JSON."""

    cues: dict[str, str]
    roles: dict[str, str]
    silent: Collection[str]
    unstemmed: Collection[str]
    meanings: dict[str, list[str]]  # the concepts of compounds, and of short words that mean another
    same: dict[str, str] = field(default_factory=dict)  # the concept of a stem that means another
    opposites: dict[str, list[str]] = field(default_factory=dict)
    qualities: Collection[str] = ()
    near: dict[str, list[str]] = field(default_factory=dict)  # the concepts that each can stand for
    phrases: dict[str, Any] = field(default_factory=dict)  # a tree of forms; a phrase's own is under ""

    def __post_init__(self) -> None:
        self.silent, self.unstemmed = set(self.silent), set(self.unstemmed)
        self.qualities = set(self.qualities)

    @classmethod
    def of(cls, cue_kinds: dict[str, str]) -> Self:
        written = rules("words")
        self = cls(
            cue_kinds,
            {form: roles.NAMED[role] for role, words in written["roles"].items() for form in _forms(words)},
            _forms(written["silent"]),
            _forms(written["unstemmed"]),
            {form: [form.replace(" ", "+")] for form in _forms(written["compounds"])},
        )
        for first, *others in map(_forms, written["same"].strip().splitlines()):
            meaning = self.meanings.get(first) or self._concepts(first)
            for form in others:
                if " " not in form and len(form) > 3 and len(meaning) == 1:
                    self.same[self._stem(form)] = meaning[0]
                else:
                    self.meanings[form] = meaning
        for finding, words in written["opposites"].items():
            self.opposites |= dict.fromkeys(_forms(words), self.concepts_of(finding))
        self.qualities = {self._concepts(form)[-1] for form in _forms(written["qualities"])}
        for phrase in (*self.cues, *self.roles, *self.meanings, *self.opposites):
            if " " in phrase:
                branch = self.phrases
                for form in phrase.split():
                    branch = branch.setdefault(form, {})
                branch[""] = phrase
        return self

    def concepts_of(self, text: str) -> list[str]:
        return self._concepts(plain_phrase(text))

    def word(self, form: str) -> Word:
        cue = self.cues.get(form, "")
        meant = self.opposites.get(form) or self.meanings.get(form)
        if meant is None:
            is_empty = " " in form and (form in self.roles or cue == cues.PSEUDO)
            meant = [] if is_empty else self._concepts(form)
        concepts = tuple(meant)
        senses = self.senses(concepts) + ((OF_FAMILY,) if cue in (cues.RELATIVE, cues.FAMILY) else ())
        return Word(form, self._role(form, meant, cue), concepts, senses, cue, form in self.opposites)

    def senses(self, concepts: tuple[str, ...]) -> tuple[str, ...]:
        return (*concepts, *self.near[concepts[-1]]) if concepts and concepts[-1] in self.near else concepts

    def _concepts(self, phrase: str) -> list[str]:
        concepts = []
        for form in phrase.split():
            if form in self.meanings:
                concepts += self.meanings[form]
            elif not form[0].isalnum() or form in self.silent or self.roles.get(form) in roles.LINKS:
                continue
            elif form[0].isdigit() and (number := NUMBER.fullmatch(form)):
                concepts.append(number[1])
            else:
                root = self._stem(form)
                concepts.append(self.same.get(root, root))
        return concepts

    def _stem(self, form: str) -> str:
        # The dot keeps "test" apart from the stem of "testes".
        return f"{form}." if form in self.unstemmed else stem(form)

    def _role(self, phrase: str, concepts: list[str], cue: str) -> str:
        first, last = phrase.partition(" ")[0], phrase.rpartition(" ")[2]
        if role := self.roles.get(phrase) or roles.OF_MARK.get(first):
            return role
        if concepts and concepts[-1] in self.qualities:
            return roles.QUALITY
        if cue:
            return roles.FILLER if cue in cues.UNOBTRUSIVE else roles.BARRIER
        if len(first) > 5 and last.endswith(("ed", "ally", "orly")):
            return roles.QUALITY
        if not concepts or (last.endswith("ly") and ADVERB.search(last)):
            return roles.FILLER
        return roles.NUMERAL if concepts[-1][0].isdigit() else roles.THING


def _forms(entries: str) -> list[str]:
    return list(map(plain_phrase, listed(entries)))
