"""Find the findings in sentences: by value, by set form, by name and by abbreviation."""

from functools import cached_property
from typing import Any

import orjson

from ranker.features.notes.findings.abbreviations import abbreviated
from ranker.features.notes.findings.choosing import choose, merged
from ranker.features.notes.findings.lexicon import Lexicon
from ranker.features.notes.findings.matching import Match, Matcher
from ranker.features.notes.findings.statements import Statements, identified
from ranker.features.notes.findings.values import Values
from ranker.features.notes.structure.patient import Described
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words.glossary import ABBREVIATED, NUMBERED
from ranker.features.notes.words.vocabulary import Vocabulary


class Finder:
    def __init__(
        self, lexicon: Lexicon, tables: dict[str, Any], vocabulary: Vocabulary, nested: bool
    ) -> None:
        self._lexicon, self._abbreviations, self._nested = lexicon, tables["abbreviations"], nested
        self._matcher = Matcher(lexicon)
        self._values = Values(vocabulary, tables["terms"])
        self._statements = Statements(vocabulary, tables["terms"])

    def matches(self, passage: list[Sentence], patient: Described) -> list[list[Match]]:
        """Return the matches of each sentence, in order. Values come first, as they may change its words."""
        valued = [self._valued(own, patient) if NUMBERED in own.senses else [] for own in passage]
        stated = [self._statements.read(sentence) for sentence in passage]
        named = map(self._chosen, passage, self._matcher.candidates(passage))
        return [
            merged(names, values + statements) if values or statements else names
            for names, values, statements in zip(named, valued, stated, strict=True)
        ]

    def _valued(self, sentence: Sentence, patient: Described) -> list[Match]:
        matches = self._values.read(sentence, patient)
        return matches + identified(sentence, self._ids) if "hp" in sentence.senses else matches

    def _chosen(self, sentence: Sentence, named: list[Match]) -> list[Match]:
        if ABBREVIATED in sentence.senses:
            named += abbreviated(sentence, self._abbreviations)
        if self._nested:
            # "Normal kidneys" speaks of no finding, which matters only where statuses are not read.
            named = [match for match in named if not any(sentence.words[p].denies for p in match.places)]
        return choose(named, sentence.words, self._nested) if len(named) > 1 else named

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(orjson.loads(self._lexicon.ids[0]))
