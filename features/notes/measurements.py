"""Findings that a note gives as numbers: growth against its reference, and a few plain thresholds."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from features.notes.matching import Match
from features.notes.rules import rules
from features.notes.sentences import Sentence
from features.notes.stems import PUNCTUATION

LOW, HIGH = "low", "high"
DEVIATIONS = 2  # HPO's limit of normal
LOWEST_CENTILE, HIGHEST_CENTILE = 3, 97
REACH = 70  # characters from a measure to its value
NUMBER = r"\d{1,3}(?:[.,]\d{1,2})?"
SCORE = re.compile(
    rf"(?P<sign>[-+]) ?(?P<signed>{NUMBER}) ?(?:sds?|s\.d|z|standard dev)"
    rf"|\b(?:z|sds|sd(?=[ :=]*[-+]))(?:[- ]score)?[ :=(<>]*(?:of |is |was )?(?P<z>[-+]? ?{NUMBER})(?! ?(?:cm|kg))"
    rf"|(?P<size>{NUMBER}) ?(?:sds?|standard deviations?) (?P<side>below|above)"
    r"|(?P<bound>[<≤>≥]|below|under|less than|above|over|greater than|more than)?[ =]*(?:the )?"
    rf"(?:(?<![\d.-])(?P<centile>{NUMBER})(?:st|nd|rd|th)?[ -]?(?:%|p(?:er)?c|cent[i]|%?ile)|\bp(?P<p>\d\d?)\b)"
)
DIGIT = re.compile(r"\d")
AGE = re.compile(r"year|month|current|now")
BIRTH = re.compile(r"\b(?:birth|born|deliver)")


def measured(text: str, sentence: Sentence, terms: Mapping[str, int | None]) -> list[Match]:
    start, end = sentence.starts[0], sentence.ends[-1]
    if not DIGIT.search(text, start, end):
        return []
    written = text[start:end]
    # Offsets must survive, and a few letters grow when they are lower-cased.
    written = (
        written.lower() if written.isascii() else written.translate(PUNCTUATION).replace("İ", "i").lower()
    )
    matches = []
    for first, last, id in (*_growth(written), *_thresholds(written)):
        if (term := terms[id]) is not None:
            places = (
                bisect_left(sentence.ends, start + first + 1),
                bisect_left(sentence.starts, start + last) - 1,
            )
            matches.append(Match(places, term))
    return matches


@cache
def _measures() -> tuple[re.Pattern[str], list[dict[str, Any]]]:
    measures = rules("measurements")["growth"]
    return re.compile(r"\b(?:" + "|".join(f"({measure['words']})" for measure in measures) + r")\b"), measures


def _growth(written: str) -> Iterator[tuple[int, int, str]]:
    pattern, measures = _measures()
    named = list(pattern.finditer(written))
    for name, following in zip(named, [*named[1:], None], strict=False):
        measure = measures[(name.lastindex or 1) - 1]
        score = SCORE.search(
            written, name.end(), min(following.start() if following else len(written), name.end() + REACH)
        )
        if score and (side := _side(score)) in measure:
            at_birth = (
                BIRTH.search(written, 0, score.start())
                and not AGE.search(written)
                and f"{side}_at_birth" in measure
            )
            yield name.start(), score.end(), measure[f"{side}_at_birth" if at_birth else side]


def _side(score: re.Match[str]) -> str | None:
    if centile := score["centile"] or score["p"]:
        bound = score["bound"] or ""
        below, above = (
            bound.startswith(("<", "≤", "b", "u", "l")),
            bound.startswith((">", "≥", "a", "o", "g", "m")),
        )
        value = _number(centile) - 0.01 * below + 0.01 * above
        if (
            "%" in score[0]
            and not bound
            and "ile" not in score.string[score.end() : score.end() + 4]
            and value > 100
        ):
            return None
        return (
            LOW
            if value < LOWEST_CENTILE and not above
            else HIGH
            if value > HIGHEST_CENTILE and not below
            else None
        )
    if score["size"]:
        value = _number(score["size"]) * (-1 if score["side"] == "below" else 1)
    else:
        value = _number(score["z"] or score["sign"] + score["signed"])
    return LOW if value <= -DEVIATIONS else HIGH if value >= DEVIATIONS else None


def _thresholds(written: str) -> Iterator[tuple[int, int, str]]:
    for rule in rules("measurements")["thresholds"]:
        for found in re.finditer(rule["pattern"], written):
            if rule["from"] <= _number(found[1]) < rule["below"]:
                yield found.start(), found.end(), rule["term"]


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace(" ", ""))
