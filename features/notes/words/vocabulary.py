"""Turn a note's tokens into words. Each distinct token is worked out once."""

import re
from collections.abc import Callable, Collection, Container, Mapping
from functools import cache

from ranker.features.notes.rules import listed, rules
from ranker.features.notes.words import roles
from ranker.features.notes.words.glossary import ABBREVIATED, NUMBERED, Glossary, Word
from ranker.features.notes.words.stems import plain
from ranker.features.notes.words.tokens import TOKEN, plain_phrase

DIGIT = re.compile(r"\d")
GRAVIDA = re.compile(r"g\d+p\d+\w*")
REMEMBERED = 300_000  # distinct tokens; past that the table starts afresh, which bounds memory


class _Anything(Container[str]):
    def __contains__(self, form: object) -> bool:
        return True


AFTER_A_PREFIX = _Anything()


class Vocabulary(dict[str, Word]):
    """Maps a token to its word.

    `respell` mends a form that HPO never uses. `known` saves work: it has each common token's `entry`.
    """

    def __init__(
        self,
        glossary: Glossary,
        respell: Callable[[str], str] = str,
        abbreviations: Collection[str] = (),
        known: Mapping[str, str] | None = None,
    ) -> None:
        self._glossary, self._respell, self._abbreviations = glossary, respell, abbreviations
        self._known = known or {}
        shorthand = rules("abbreviations")
        self._expansions, self._shorthand = shorthand["expanded"], shorthand["in_any_case"]
        prefixes = dict.fromkeys(listed(rules("words")["prefixes"]), AFTER_A_PREFIX)
        self._followers: dict[str, Container[str]] = glossary.phrases | prefixes
        self._set_phrase = cache(glossary.word)

    def __missing__(self, token: str) -> Word:
        lower, glossary = token.lower(), self._glossary
        if spelt_out := self._expansions.get(token) or self._shorthand.get(lower):
            word = glossary.word(plain_phrase(spelt_out))
        elif known := self._known.get(lower):
            parts = tuple(known.split())
            form, role, concepts = parts[0], parts[1], parts[2:]
            word = Word(form, role, concepts, glossary.senses(concepts))
        else:
            has_digit = DIGIT.search(token)
            form = "gravida" if has_digit and GRAVIDA.fullmatch(lower) else plain(token)
            if form not in glossary.phrases and form not in glossary.meanings:
                form = self._respell(form)
            word = glossary.word(form)
            if has_digit:
                word.senses += (NUMBERED,)
        if token in self._abbreviations:
            word.senses += (ABBREVIATED,)
        word.followers = self._followers.get(word.form, ())
        if len(self) > REMEMBERED:
            self.clear()
        self[token] = word
        return word

    def words_of(self, phrase: str) -> list[Word]:
        tokens = TOKEN.findall(phrase)
        return self.joined(tokens, [0] * len(tokens), [0] * len(tokens))

    def joined(self, tokens: list[str], starts: list[int], ends: list[int]) -> list[Word]:
        """Return the words, with each set phrase and each prefix joined. The offsets are cut to match."""
        words = list(map(self.__getitem__, tokens))
        spans: list[tuple[int, int, Word]] = []
        followers: Container[str] = ()
        free = 0  # the first place after the last span
        for before, word in enumerate(words, -1):
            if word.form in followers and before >= free and (span := self._phrase_at(words, before)):
                spans.append(span)
                free = span[1] + 1
            followers = word.followers
        for first, last, phrase in reversed(spans):
            words[first : last + 1] = [phrase]
            del starts[first + 1 : last + 1], ends[first:last]
        return words

    def _phrase_at(self, words: list[Word], first: int) -> tuple[int, int, Word] | None:
        word, following, found = words[first], words[first + 1], None
        if word.followers is AFTER_A_PREFIX and following.concepts and following.role != roles.NUMERAL:
            found = first, first + 1, self[word.form + following.form]
        branch, place = self._glossary.phrases.get(word.form), first + 1
        while branch and place < len(words):
            branch = branch.get(words[place].form)
            if branch and "" in branch:
                found = first, place, self._set_phrase(branch[""])
            place += 1
        return found


def entry(word: Word) -> str:
    """Spell a word that is no phrase, cue or denial."""
    return " ".join([word.form, word.role, *word.concepts])
