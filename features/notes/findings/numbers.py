"""Read the value, range and score that follow the name of a measure. The text is in lower case."""

import re
from functools import cache
from typing import NamedTuple

from ranker.features.notes.rules import listed, rules

LOW, NORMAL, HIGH = "low", "normal", "high"
DEVIATIONS = 2  # HPO's limit of normal
LOWEST_CENTILE, HIGHEST_CENTILE = 3, 97

NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+(?:[.,]\d+)?|\.\d+)"
BELOW, ABOVE = r"<=?|≤|below|under|less\ than|up\ to", r">=?|≥|above|over|greater\ than|more\ than"
TIME = r"(?:hours?|hrs?|h|days?|d|weeks?|wks?|w|months?|mo|years?|yrs?|y|minutes?|min|am|pm)\b"
UNIT = (
    r"(?:[x*×] ?10 ?[\^*e]?[\d⁹³]+ ?/ ?\w+|[a-z]{0,6} ?/ ?(?:[a-z]{1,3}|mm3|mol)\b(?:/[\w.]+)?|%"
    rf"|(?:mg|mcg|ug|g|gm|grams?|kg|lbs?|pounds?|cm|mm|mmhg|ms|msec|ml|meq|mmol|umol|units?|iu|fl|pg"
    rf"|k|s|secs?|seconds?|db|dbhl|degrees?|times|tablets?)\b|°|{TIME})"
)
# What may stand between a measure and its value: "CK level (serum) on 3/4/21 was raised at 900".
LEAD = rf"""(?: [\s:=~,(\[↑↓+] | -(?=\s|\d\d)
          | \([a-z][\w\ -]{{0,15}}\) | [a-z]{{2,6}}\)
          | (?:on\ )?\d{{1,4}}[/-]\d\d?[/-]\d{{2,4}}\b
          | (?:at|on|by)\ (?:age\ |day\ \d+\b)?(?:\d+\ ?{TIME})?
          | (?:<WORDS>|[a-z]{{3,12}}ly)\b
        ){{0,24}}"""
VALUE = re.compile(
    rf"(?:(?P<below>{BELOW})|(?P<above>{ABOVE}))? ?(?P<number>{NUMBER})(?:(?:-| to )(?P<upper>{NUMBER}))?"
    rf"(?![\d:]|th\b|st\b|nd\b|rd\b|\+) ?(?P<unit>{UNIT})?"
)
FLAG = r"(?:\(?(?P<flag>high|low|h|l|hh|ll|↑|↓)\)?\*?(?=\ ?(?:[(\[,;.)\d<>]|and\b|$)))"
KEYWORD = (
    r"(?:ref(?:erence)?|norm(?:al)?|nl|nr|nv|n|rr|range|interval|values?|expected|for\ age|is|lab|uln|lln)\b"
)
NO_LIMIT = rf"[\d.,]*(?:th|st|nd|rd|\ ?{TIME}|\ ?(?:per)?centile)"  # an age or a centile
RANGE = re.compile(
    rf"""(?:[\s*]*{FLAG})?
         (?: (?: [\s,;]*[(\[]\s* | \ (?=[<>≤≥\d]) | [\s,;]*(?={KEYWORD}) )
             (?P<words>(?:{KEYWORD}[\s:.=,]*){{0,4}})
             (?: (?P<from>{NUMBER})\ ?(?:-|to)\ ?(?P<to>{NUMBER})(?!{NO_LIMIT})
               | (?:{BELOW}|(?<=uln\ ))\ ?(?P<most>{NUMBER})(?!{NO_LIMIT})
               | (?:{ABOVE}|(?<=lln\ ))\ ?(?P<least>{NUMBER})(?!{NO_LIMIT}) ) )?""",
    re.VERBOSE,
)
SAID_NORMAL = re.compile(
    r"[\s,(]*(?:which )?(?:is |was )?(?:normal|wnl|nl|within (?:the )?(?:normal|range|ref))"
)
TIMES_THE_LIMIT = re.compile(
    rf"(?:{ABOVE})? ?(?P<times>{NUMBER}) ?(?:x|×|times|-?fold) ?(?:the )?(?:uln|upper|normal)"
)
SHORT = r"\d{1,3}(?:[.,]\d{1,2})?"
SCORE = re.compile(
    rf"""(?P<signed>[-+]\s*{SHORT})\s*(?:sds?\b|s\.d|z\b|standard\ dev)
       | \b(?:z|t(?=[-\ ]score)|sds|sd(?=[\ :=]*[-+]))(?:[-\ ]?scores?)?[\ :=(<>~]*(?:of\ |is\ |was\ )?
         (?P<z>[-+]?\ ?{SHORT})(?![\d.]*\ ?(?:cm|kg))
       | (?<![\d.])(?P<band>0\.4|98)(?:th)?\ ?(?:-|to|and)\ ?(?:the\ )?(?:2nd|99\.6th)
       | (?P<size>{SHORT})\ ?(?:sds?|standard\ deviations?)\ (?P<side>below|above)
       | (?:(?P<below>{BELOW})|(?P<above>{ABOVE}))?[\ =]*(?:the\ )?
         (?: (?<![\d.-])(?P<centile>{SHORT})(?:(?:st|nd|rd|th)?[\ -]?(?:%|perc|centi|ile|pc\b|c\b)
                                             |(?:st|nd|rd|th)(?=\ ?(?:[),;.\n]|and\b|$)))
           | \b[pc](?P<p>\d\d?(?:\.\d)?)\b(?!-) )""",
    re.VERBOSE,
)


class Value(NamedTuple):
    number: float
    bound: str  # LOW for "<5", HIGH for ">5"
    unit: str
    side: str | None  # by the note's own range or flag
    end: int


def number_of(text: str) -> float:
    """A comma parts thousands where three digits follow it, and decimals otherwise."""
    return float(re.sub(r"(?<!^0),(?=\d{3}(?!\d))", "", text.replace(" ", "")).replace(",", "."))


@cache
def _lead() -> re.Pattern[str]:
    return re.compile(
        LEAD.replace("<WORDS>", "|".join(listed(rules("laboratory")["before_a_value"]))), re.VERBOSE
    )


def value_after(text: str, start: int, end: int) -> Value | None:
    start = _lead().match(text, start, end).end()  # type: ignore[union-attr]
    if times := TIMES_THE_LIMIT.match(text, start):
        return Value(0, "", "", HIGH if number_of(times["times"]) > 1 else NORMAL, times.end())
    return value_at(text, start) if start < end else None


def value_at(text: str, start: int) -> Value | None:
    found = VALUE.match(text, start)
    if not found:
        return None
    number, unit = number_of(found["number"]), (found["unit"] or "").replace(" ", "")
    bound = LOW if found["below"] and found["below"] != "up to" else HIGH if found["above"] else ""
    end = found.end() if unit else found.end("upper" if found["upper"] else "number")
    given = RANGE.match(text, end)
    assert given  # every part of it is optional
    least, most = given["from"] or given["least"], given["to"] or given["most"]
    if least or most:
        nudged = number + {LOW: -1e-9, HIGH: 1e-9}.get(bound, 0)
        side = side_of(nudged, number_of(least) if least else None, number_of(most) if most else None)
        return Value(
            number, bound, unit, side, given.end() + (text[given.end() : given.end() + 1] in (")", "]"))
        )
    if given["flag"]:
        return Value(number, bound, unit, LOW if given["flag"][0] in "l↓" else HIGH, given.end())
    return Value(number, bound, unit, NORMAL if SAID_NORMAL.match(text, end) else None, end)


def side_of(number: float, least: float | None, most: float | None) -> str:
    return (
        LOW
        if least is not None and number < least
        else HIGH
        if most is not None and number > most
        else NORMAL
    )


def side_of_score(score: re.Match[str]) -> str:
    if centile := score["centile"] or score["p"] or score["band"]:
        value = number_of(centile)
        if score["below"]:
            return LOW if value <= LOWEST_CENTILE else NORMAL
        if score["above"]:
            return HIGH if value >= HIGHEST_CENTILE else NORMAL
        return side_of(value, LOWEST_CENTILE, HIGHEST_CENTILE)
    if score["size"]:
        value = number_of(score["size"]) * (-1 if score["side"] == "below" else 1)
    else:
        value = number_of(score["z"] or score["signed"])
    return LOW if value <= -DEVIATIONS else HIGH if value >= DEVIATIONS else NORMAL
