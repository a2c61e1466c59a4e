"""Findings that have a set form rather than a name: "ex-34 weeker", "walked at 2 years", "reflexes 3+"."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

from ranker.features.notes.findings.literals import has_literals, required_literals
from ranker.features.notes.findings.matching import Match
from ranker.features.notes.findings.numbers import number_of
from ranker.features.notes.rules import kept, listed, rules
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words.vocabulary import Vocabulary

HPO_ID = re.compile(r"\bhp ?[:_] ?(\d{7})\b")
MONTHS_IN_A_YEAR = 12
NUMBER_WORDS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}

Rule = dict[str, Any]


class Statements:
    def __init__(self, vocabulary: Vocabulary, terms: Mapping[str, int | None]) -> None:
        self._terms = terms
        self._rules: list[Rule] = kept("statements", _compiled_rules)
        self._rules_of: dict[str, list[int]] = defaultdict(list)
        for number, rule in enumerate(self._rules):
            for trigger in rule["words"]:
                self._rules_of[vocabulary.words_of(trigger)[0].concepts[-1]].append(number)

    def read(self, sentence: Sentence) -> list[Match]:
        numbers: set[int] = set()
        for sense in sentence.senses:
            if sense in self._rules_of:
                numbers.update(self._rules_of[sense])
        matches, written = [], sentence.lowered() if numbers else ""
        for number in numbers:
            rule = self._rules[number]
            if has_literals(written, rule["literals"]) and (term := self._terms[rule["term"]]) is not None:
                for found in _pattern(rule["pattern"]).finditer(written):
                    if "from" not in rule or rule["from"] <= _amount(found) < rule["below"]:
                        matches.append(Match(_places(sentence, found), term))
        return matches


def _compiled_rules() -> list[Rule]:
    compiled = []
    for rule in (*rules("statements")["statement"], *rules("descriptions")["statement"]):
        pattern, words = rule["pattern"], listed(rule["words"])
        for name, part in rules("statements")["parts"].items():
            pattern = pattern.replace(f"<{name.upper()}>", part)
        compiled.append(
            rule | {"pattern": pattern, "words": words, "literals": required_literals(pattern, words)}
        )
    return compiled


_pattern = cache(re.compile)


def _amount(found: re.Match[str]) -> float:
    amount = NUMBER_WORDS.get(found["number"]) or number_of(found["number"])
    return amount * MONTHS_IN_A_YEAR if (found.groupdict().get("unit") or "").startswith("y") else amount


def _places(sentence: Sentence, found: re.Match[str]) -> tuple[int, ...]:
    return sentence.places_at(sentence.starts[0] + found.start(), sentence.starts[0] + found.end())


def identified(sentence: Sentence, terms: Mapping[str, int]) -> list[Match]:
    """Return the findings that are given by HPO id."""
    ids = HPO_ID.finditer(sentence.lowered())
    return [Match(_places(sentence, found), terms[found[1]]) for found in ids if found[1] in terms]
