"""What a note tells of its patient: age, sex and name. Each is looked for only when it is needed."""

import re
from functools import cached_property

OPENING = 2_000  # characters in which a letter introduces its patient
CHILDBEARING = 15  # years; from this age a pregnancy may be the patient's own
YEARS_IN = {"y": 1, "m": 1 / 12, "w": 1 / 52, "d": 1 / 365}
AGE = re.compile(
    r"""(?=[\dabdfmnp])  # the first characters of all that follows, which saves time
        (?P<mother>(?:born\ to|mother(?:\ is|\ was)?|mum|mom|father|dad|maternal|paternal)[\ ,:(]+(?:an?\ )?)?
        (?: \b(?P<count>\d{1,2}(?:\.\d)?)[\ -]?(?P<unit>y|m|w|d)[a-z]{0,5}
              (?:[\ -]?old|[/.]?o\b|,?\ (?:boy|girl|male|female|man|woman|infant|baby|[MF]\b))
          | (?<!at\ )(?<!since\ )(?<!from\ )\baged?:?\ (?P<aged>\d{1,2})\ ?(?P<aged_unit>[ymwd](?=[eoar]|\b))?
          | (?-i:\b(?P<bare>\d{1,2})\ ?[MF]\b)
          | \b(?P<newborn>neonate|newborn\ (?!screen|hearing|period|blood)|day\ of\ life|dol\ ?\d) )""",
    re.VERBOSE | re.IGNORECASE,
)
ISO_AGE = re.compile(r"(\d+(?:\.\d+)?)([YMWD])")
SEX = re.compile(
    r"\b(?:(?P<male>boy|male|man|gentleman|he|his|(?-i:Mr|Master)|(?-i:(?:\d+|yo|y/o) ?M))"
    r"|girl|female|woman|lady|she|her|(?-i:Mrs|Ms|Miss)|(?-i:(?:\d+|yo|y/o) ?F))\b",
    re.IGNORECASE,
)
NAME = re.compile(
    r"(?:\b(?:R[Ee]|Name|Patient):\s+|\b(?:seeing|saw|see|reviewed|referring|met) )([A-Z][a-z]+)"
    r"|\b([A-Z][a-z]+)(?: [A-Z][a-z]+)?(?: is|,) (?:an?|now) (?:\w+ )?\d"
)
NO_NAMES = (
    "He",
    "She",
    "This",
    "Mother",
    "Father",
    "Mum",
    "Mom",
    "Dad",
    "Brother",
    "Sister",
    "Mr",
    "Mrs",
    "Dr",
)
# These two open with the character before a word, which is searched far faster than a word boundary.
INDIVIDUAL = re.compile(
    r"\W(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|[Yy]our?|y/?o|[Pp]t|[Pp]lease|[Rr]eferral|Dear"
    r"|I (?:am|have|saw|will|would)|(?<=-)old)\b"
)
OF_A_PAPER = re.compile(
    r"\W([Ww]e|[Oo]ur|study|studies|patients|individuals|cases|families|mutations|variants"
    r"|characteri[sz]ed|reported)\b"
)
FETUS = re.compile(r"\b(?:fo?etus|fo?etal|anomaly scan|anatomy scan|NT|amniocentesis|CVS)\b", re.IGNORECASE)
GRAVIDA = re.compile(r"G(?<!\wG)\d+ ?P\d+")  # a pattern that opens with a letter is searched far faster
BORN = re.compile(r"\b(?:born|delivered|birth ?weight|neonate)\b", re.IGNORECASE)


class Described:
    """The age and sex of a case, where it has them, win over the note's."""

    def __init__(self, text: str, age: str = "", sex: str = "") -> None:
        self._opening, self._age, self._sex = text[:OPENING], age, sex

    @cached_property
    def years(self) -> float | None:
        if parts := ISO_AGE.findall(self._age):
            return sum(float(count) * YEARS_IN[unit.lower()] for count, unit in parts)
        for found in AGE.finditer(self._opening):
            if not found["mother"]:
                unit = found["unit"] or found["aged_unit"] or "y"
                return float(found["count"] or found["aged"] or found["bare"] or 0) * YEARS_IN[unit.lower()]
        return None

    @cached_property
    def sex(self) -> str:
        found = SEX.search(self._opening)
        return self._sex or ("" if not found else "male" if found["male"] else "female")

    @cached_property
    def name(self) -> str:
        names = (found[1] or found[2] for found in NAME.finditer(self._opening))
        return next((name for name in names if name not in NO_NAMES), "")

    @cached_property
    def is_absent(self) -> bool:
        """A paper's abstract has no patient. All that it speaks of belongs to its disease."""
        opening = f" {self._opening}"
        return len(set(OF_A_PAPER.findall(opening))) > 1 and not INDIVIDUAL.search(opening)

    @cached_property
    def gravida(self) -> tuple[int, int] | None:
        """Return where a note about a fetus introduces the mother."""
        found = GRAVIDA.search(self._opening)
        return found.span() if found and self.is_unborn else None

    @cached_property
    def is_unborn(self) -> bool:
        is_a_child = self.years is not None and self.years < CHILDBEARING
        return bool(FETUS.search(self._opening)) and not (is_a_child or BORN.search(self._opening))
