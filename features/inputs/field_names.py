"""What a key or a column's heading means. Every word of it must be known, or it means nothing."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from ranker.features.inputs.case import CASE_FIELDS
from ranker.features.support.errors import InputError
from ranker.features.support.typed_text import as_typed
from ranker.features.vocabulary.ledger import Entry, Fate, quoted, set_aside
from ranker.features.vocabulary.term_names import HPO_ID
from ranker.features.vocabulary.term_status import ABSENT_WORDS, PRESENT_WORDS, word_set, words_of

FIELDS = {
    name.replace("_", ""): field.name
    for field in CASE_FIELDS
    for name in (field.name, *field.metadata["spellings"])
}
RANKED_ON = ("hpo", "excluded", "text", "candidates")

PERSON = word_set("case patient proband individual participant person")
NUMBER = word_set("id identifier no nr number code name")
LABEL = word_set("label labels name names description display")
TERM = word_set("hpo hp term terms phenotype phenotypes phenotypic feature features finding findings")
FILLER = LABEL | word_set(
    "id ids code codes full list s clinical patient selected nonstandard prenatal perinatal out"
)
STATUS = word_set("status state presence is assertion polarity certainty observation found seen detected or")
# What may be said of a finding without changing whether the patient has it.
DETAIL = LABEL | word_set(
    "onset age date time year visit severity modifier modifiers qualifiers laterality frequency resolution "
    "evidence source comment comments note notes details ontology system version category categories"
)
ABOUT_A_PERSON = word_set(
    "consanguinity consanguineous affected solved deceased alive proband consent trio "
    "exome genome wes wgs microarray karyotype batch"
)
GENES = word_set("gene genes candidate candidates")
FURTHER = word_set("first second third more further additional extra symbol symbols list panel")
MINUS = re.compile(r"^[-!~]\w|\w-$|\(-\)|-ve\b")  # as in "HPO (-)"
UNCLEAR_SIGN = re.compile(r"\?|\w -$")
TEXTS_SEARCHED = 10_000  # in an unread value, which YAML's aliases can make endless


@lru_cache(maxsize=1024)
def field_named(name: str) -> str | None:
    field, signed = _field_of_words(name), as_typed(name)
    if field != "hpo" or words_of(name) & PRESENT_WORDS:
        return field
    return "excluded" if MINUS.search(signed) else None if UNCLEAR_SIGN.search(signed) else field


def _field_of_words(name: str) -> str | None:
    if field := FIELDS.get(re.sub(r"[\W_]", "", name).lower()):
        return field
    words = words_of(name)
    if words & PERSON and words <= PERSON | NUMBER and not re.search(r"\d", name):
        return "id"
    if FIELDS.get(re.sub(r"[\W_\d]", "", name).lower()) == "candidates":
        return "candidates"
    if not words <= TERM | FILLER | PRESENT_WORDS | ABSENT_WORDS or names_a_term(name):
        return None
    if denials := words & ABSENT_WORDS:
        return "excluded" if len(denials) == 1 and ("not" in words or not words & PRESENT_WORDS) else None
    return "hpo" if words & (TERM | PRESENT_WORDS) else None


@lru_cache(maxsize=1024)
def names_a_term(name: str) -> bool:
    """Tell "Seizure (HP:0001250)" from "HPO 2", the second column of terms."""
    return any(len(digits) > 2 for digits in HPO_ID.findall(name))


@lru_cache(maxsize=1024)
def names_a_status(name: str) -> bool:
    """Tell "Status" or "Present/absent", whose values are answers, from "Absent", which may list terms."""
    words = words_of(name)
    both = words & PRESENT_WORDS and words & ABSENT_WORDS and "not" not in words
    known = words <= STATUS | TERM | PRESENT_WORDS | ABSENT_WORDS | {"y", "n", "yes", "no", "out"}
    return known and bool(both or words & STATUS or {"y", "n"} <= words or {"yes", "no"} <= words)


def unread(name: str, value: Any = None) -> Entry:
    """Name a field that is not read. That is a warning if it holds terms, and an error if it is a slip."""
    if meant := _misspelt(name):
        raise InputError(f"Unknown field {quoted(name)}. Did you mean '{meant}'?")
    if "onset" not in words_of(name) and any(map(HPO_ID.search, texts_in(value))):
        reason = (
            "it holds HPO ids, which are not counted; if they are the patient's, name it 'hpo' or 'excluded'"
        )
        return Entry("field", name, Fate.UNKNOWN, reason=reason)
    if words_of(name) & GENES and words_of(name) <= GENES | FURTHER:
        return Entry(
            "field", name, Fate.UNKNOWN, reason="its genes are not ranked; to rank them, name it 'genes'"
        )
    return set_aside(name)


def texts_in(value: Any) -> Iterator[str]:
    def nested() -> Iterator[Any]:
        waiting = [iter([value])]
        while waiting:
            for item in waiting[-1]:
                yield item
                if isinstance(item, Mapping | list):
                    waiting.append(iter(item.values() if isinstance(item, Mapping) else item))
                    break
            else:
                waiting.pop()

    return (item for item in islice(nested(), TEXTS_SEARCHED) if isinstance(item, str))


@lru_cache(maxsize=1024)
def _misspelt(name: str) -> str | None:
    """Return the field that an unknown name resembles, if losing it would change a ranking."""
    from difflib import get_close_matches

    fields = {field.lower(): field for field in (*RANKED_ON, "genes", "negated", "phenotypicFeatures")}
    return next((fields[near] for near in get_close_matches(name.lower(), fields, 1, 0.8)), None)
