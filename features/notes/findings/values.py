"""Findings that a note gives as numbers: laboratory values, growth, and other measures.

A value is judged by the note's own range, flag, Z-score or centile. Without one, it is judged by the range
in the rules for the patient's age. A normal value gives no finding.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ranker.features.notes.findings import numbers
from ranker.features.notes.findings.index import places_of
from ranker.features.notes.findings.matching import Match
from ranker.features.notes.findings.numbers import HIGH, LOW, NORMAL, Value
from ranker.features.notes.rules import listed, rules
from ranker.features.notes.structure.patient import Described
from ranker.features.notes.structure.sentences import Sentence, senses_of
from ranker.features.notes.words import roles
from ranker.features.notes.words.lists import phrases
from ranker.features.notes.words.vocabulary import Vocabulary

REACH = 70  # characters from a measure to its score
LONGEST_NAME = 5  # words
# The age in years below which each range holds. A measure without one of these takes the next that it has.
AGES = {"newborn": 1 / 12, "infant": 2, "child": 13, "teenager": 20, "normal": float("inf")}
LISTED = re.compile(r",? ?(?:and |/ ?|& ?)?")
NEXT_VALUE = re.compile(r" ?/ ?|,? and |, ")
AT_BIRTH = re.compile(r"\b(?:birth|born|deliver|bw\b)")
LATER = re.compile(r"year|month|current|now|today|discharge")
GIVES_RANGE = re.compile(
    r"\W(?:(?:ref|normal|nr|range|uln|n)\b[^\d]{0,14}\d"
    r"|(?<=[(\[]) ?(?:[<>≤≥] ?[\d.]+|[\d.]+ ?- ?[\d.]+)[)\]])"
)

Measure = dict[str, Any]


class NamedMeasure(NamedTuple):
    measure: Measure
    first: int  # the place of its first word
    start: int  # offsets in the sentence
    end: int


def _measures() -> list[Measure]:
    return [*rules("laboratory")["measure"], *rules("measurements")["measure"]]


class Values:
    def __init__(self, vocabulary: Vocabulary, terms: Mapping[str, int | None]) -> None:
        self._terms = terms
        self._measures = {
            tuple([concept for word in vocabulary.words_of(name) for concept in word.concepts]): measure
            for measure in _measures()
            for name in listed(measure["names"])
        }
        self._openers = frozenset(concepts[0] for concepts in self._measures)
        self._levels = {LOW: vocabulary["decreased"], HIGH: vocabulary["increased"]}
        self._blank = vocabulary["~"]

    def read(self, sentence: Sentence, patient: Described) -> list[Match]:
        """Return the findings of the known measures.

        A value out of its given range that is of no known measure becomes the word "increased" or
        "decreased" in the sentence, so that HPO's own names can match it.
        """
        written, offset, matches = sentence.lowered(), sentence.starts[0], []
        done: set[int] = set()
        names = list(self._named(sentence))
        for named, side, end in _sides(names, written, patient) if names else ():
            places = tuple(range(named.first, sentence.places_at(offset + end - 1, offset + end + 1)[0] + 1))
            done.update(places)
            id = None if side == NORMAL else named.measure.get(side)
            if f"{side}_at_birth" in named.measure and _is_at_birth(written, named, end):
                id = named.measure[f"{side}_at_birth"]
            if id and (term := self._terms[id]) is not None:
                matches.append(Match(places, term))
        if GIVES_RANGE.search(f" {written}"):
            self._grade(sentence, written, done)
            sentence.senses = senses_of(sentence.words)
        return matches

    def _named(self, sentence: Sentence) -> Iterator[NamedMeasure]:
        words, offset, done = sentence.words, sentence.starts[0], 0
        openers = 0
        for sense in self._openers.intersection(sentence.senses):
            openers |= sentence.senses[sense]
        for first in places_of(openers):
            if first < done or words[first].concepts[0] not in self._openers:
                continue
            concepts: tuple[str, ...] = ()
            measure = None
            for place in range(first, min(first + LONGEST_NAME, len(words))):
                if words[place].role in roles.JOINTS and words[place].form != "/":
                    break
                concepts += words[place].concepts
                if words[place].concepts and concepts in self._measures:
                    measure, done = self._measures[concepts], place + 1
            if measure is not None:
                is_other = sentence.form(first - 1) in phrases("laboratory", "not_after")
                start, end = sentence.starts[first] - offset, sentence.ends[done - 1] - offset
                yield NamedMeasure({} if is_other else measure, first, start, end)

    def _grade(self, sentence: Sentence, written: str, done: set[int]) -> None:
        words, offset = sentence.words, sentence.starts[0]
        for place in range(1, len(words)):
            if words[place].role == roles.NUMERAL and place not in done:
                start = place - (words[place - 1].form in "<>")
                value = numbers.value_at(written, sentence.starts[start] - offset)
                if value and value.side in self._levels:
                    # The word for the level goes next to the name, in place of a colon or "of".
                    start -= start > 1 and words[start - 1].role in (roles.COLON, roles.PREPOSITION)
                    rest = sentence.places_at(sentence.starts[start], offset + value.end)
                    words[start] = self._levels[value.side]
                    words[start + 1 : rest[-1] + 1] = [self._blank] * (rest[-1] - start)
                    done.update(rest)


def _sides(
    names: list[NamedMeasure], written: str, patient: Described
) -> Iterator[tuple[NamedMeasure, str, int]]:
    """Yield each measure that has a value, on which side of normal that lies, and where it ends."""
    group: list[NamedMeasure] = []  # "height and weight", "AST/ALT"
    for named, limit in zip(names, [*(named.start for named in names[1:]), len(written)], strict=False):
        group.append(named)
        if limit < len(written) and LISTED.fullmatch(written, named.end, limit):
            continue
        value = numbers.value_after(written, named.end, limit)
        score = None
        if named.measure.get("scored"):
            score = numbers.SCORE.search(written, named.end, min(limit, named.end + REACH))
        if score and not _is_of_another(written, named.end, score, value):
            has_own_values = "respectively" in written or re.search(r"\d", written[named.end : score.start()])
            if len(group) == 1 or not has_own_values:
                yield from ((each, numbers.side_of_score(score), score.end()) for each in group)
        elif value:
            values = [value]
            while len(values) < len(group) and (joint := NEXT_VALUE.match(written, values[-1].end)):
                if not (value := numbers.value_at(written, joint.end())):
                    break
                values.append(value)
            for each, own in (
                zip(group, values, strict=True) if len(values) == len(group) else [(named, values[0])]
            ):
                if side := own.side or _side_by_rules(each.measure, own, patient):
                    yield each, side, own.end
        group = []


def _is_of_another(written: str, start: int, score: re.Match[str], value: Value | None) -> bool:
    """A bare percentage is a centile only in brackets or with "<": "lost weight, 2% in a week" has none."""
    is_percentage = score[0].endswith("%") and not written.startswith(("ile", "tile"), score.end())
    if is_percentage:
        return not (
            score["below"] or score["above"] or written[score.end() : score.end() + 1] in ("", *"),.;")
        )
    return ";" in written[start : score.start()] and value is None


def _is_at_birth(written: str, named: NamedMeasure, end: int) -> bool:
    birth = AT_BIRTH.search(written, 0, end + 10)
    return bool(birth and not LATER.search(written, min(birth.start(), max(0, named.start - 30)), end))


def _side_by_rules(measure: Measure, value: Value, patient: Described) -> str | None:
    """Without a unit or an age, a value counts only if it is abnormal under every one that could be meant."""
    units = measure.get("units", {})
    if value.unit:
        unit = rules("laboratory")["units"].get(value.unit, value.unit)
        amounts = [value.number * units[unit]] if unit in units else []
    else:
        least, most = measure.get("possible", (0, -1))
        amounts = [amount for factor in units.values() if least <= (amount := value.number * factor) <= most]
    sides = set()
    for least, most in _ranges(measure, patient):
        for amount in amounts:
            side = numbers.side_of(amount + {LOW: -1e-9, HIGH: 1e-9}.get(value.bound, 0), least, most)
            sides.add(side if value.bound in ("", side) else NORMAL)
    return sides.pop() if len(sides) == 1 else None


def _ranges(measure: Measure, patient: Described) -> list[list[float]]:
    ages = [age for age in AGES if age in measure]
    if len(ages) > 1:
        years = patient.years
        ages = (
            [age for age in ages if age != "newborn"]
            if years is None
            else [next(a for a in ages if years < AGES[a])]
        )
    if "male" in measure and patient.sex == "male":
        ages = ["male" if age == "normal" else age for age in ages]
    return [measure[age] for age in ages]
