"""Sort a record's terms into observed and excluded. A term whose status is in doubt is neither.

A case, a table's row and an object such as {"id": "HP:0001250", "observed": "no"} are all such records.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ranker.features.inputs import field_names as names
from ranker.features.inputs.field_names import field_named, names_a_status, names_a_term, texts_in, unread
from ranker.features.inputs.values import MISSING, Record, items, printable, single
from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import Entry, Fate, quoted, set_aside
from ranker.features.vocabulary.term_names import HPO_ID
from ranker.features.vocabulary.term_status import (
    ABSENT,
    ABSENT_WORDS,
    ANSWERS,
    CUES,
    NO,
    PRESENT,
    PRESENT_WORDS,
    UNSTATED,
    YES,
    answer_of,
    word_set,
    words_of,
)

Presence = bool | str  # whether the patient has the finding, or why that is not known

SIDES = ("hpo", "excluded")
CASE_STATES = word_set("solved unsolved affected unaffected open closed active pending final")
ONLY_IDS = re.compile(r"HP:\d{7}(?:[\s,;|]+HP:\d{7})*")
NEVER = re.compile(r"none|normal|0|0%|0/\d+|hp:0040285")  # the last is the frequency "Excluded"
TERM_HOLDERS = ("type", "featureType", "feature", "term")
WORDS_OF_A_REMARK = 4  # a longer text, such as "no response to two drugs", is not taken for a status


@dataclass
class Findings:
    observed: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    passed_over: list[Entry] = field(default_factory=list)

    def add(self, term: str, status: Presence, label: str = "") -> None:
        if isinstance(status, str):
            self.passed_over.append(Entry("observed", term, Fate.AMBIGUOUS, reason=status))
            return
        (self.observed if status else self.excluded).append(term)
        if label:
            self.labels[term] = label

    def take(self, record: Record, depth: int = 0) -> dict[str, Any]:
        """Read the fields that give terms or their status, and return the others."""
        limits.refuse_over(
            3, depth, "Lists of terms within lists", "Give 'hpo' and 'excluded' as plain lists."
        )
        lists, answers, rest = {}, {}, {}
        for key, value in record.items():
            if value is None:
                continue
            if _is_answer(key, value):
                answers[key] = value
            elif field_named(key) in SIDES:
                lists[key] = value
            elif names_a_term(key):
                self._answered(key, value)
            else:
                rest[key] = value
        label = self._labels_taken(lists) if len(lists) > 1 else ""
        for key, value in lists.items():
            status: Presence = field_named(key) == "hpo"
            if status and isinstance(value, str):  # a row, whose other cells may be about its terms
                is_one = len(HPO_ID.findall(value)) < 2
                others = {name: rest[name] for name in rest if is_one and field_named(name) in (None, "text")}
                status = _status(answers, others)
            elif status and answers:  # beside a list, "status" may as well be the case's: "in progress"
                plain = {
                    name: said
                    for name, said in answers.items()
                    if answer_of(said) in ANSWERS or isinstance(said, list)
                }
                status = _status(plain, {})
            self._read(value, key, status, label, depth)
        return rest | {
            key: value
            for key, value in answers.items()
            if not lists or answer_of(value) not in ANSWERS | MISSING
        }

    def _labels_taken(self, lists: dict[str, Any]) -> str:
        """Remove names that stand beside a field of ids, as its labels. Return the label of a lone id."""
        texts = {key: " ".join(value) if _is_texts(value) else value for key, value in lists.items()}
        ids = {key: HPO_ID.findall(text) for key, text in texts.items() if isinstance(text, str)}
        coded = {field_named(key) for key in ids if ids[key]}
        label = ""
        for key in ids:
            if (
                ids[key]
                or field_named(key) not in coded
                or key[-1].isdigit()
                or "nonstandard" in words_of(key)
            ):
                continue
            del lists[key]
            if sum(map(len, ids.values())) == 1 and not label:
                label = printable(texts[key])
            elif texts[key]:
                self.passed_over.append(set_aside(key))
        return label

    def _answered(self, term: str, value: Any) -> None:
        if answer_of(value) not in MISSING or isinstance(value, Mapping | list):
            self.add(term, _stated(term, value))

    def _read(self, value: Any, key: str, status: Presence, label: str, depth: int) -> None:
        is_nested = isinstance(value, Mapping) and not any(name in value for name in ("id", *TERM_HOLDERS))
        if is_nested and status is True:  # {"present": [...], "absent": [...]} or {"HP:0001250": false}
            if rest := self.take({str(name): part for name, part in value.items()}, depth + 1):
                raise InputError(f"'{key}' must list terms, but has the field {quoted(next(iter(rest)))}.")
            return
        for item in items([value] if isinstance(value, Mapping) else value, key):
            if (
                isinstance(item, Mapping)
                and status is True
                and item
                and all(names_a_term(str(name)) for name in item)
            ):
                self.take(item, depth + 1)
            elif isinstance(item, Mapping):
                self._object(item, key, status)
            elif not isinstance(item, str | None):
                raise InputError(f"'{key}' must list terms such as \"HP:0001250\", but holds {quoted(item)}.")
            elif item and len(item) > 10 and ONLY_IDS.fullmatch(item):
                for term in re.findall(r"HP:\d{7}", item):
                    self.add(term, status, label)
            elif item and item.strip().lower() not in MISSING:
                self.add(printable(item), status, label)

    def _object(self, item: Record, key: str, listed_as: Presence) -> None:
        holder = next((name for name in TERM_HOLDERS if isinstance(item.get(name), Mapping)), None)
        ids: list[str] = []
        labels: list[str] = []
        answers, others = {}, {}
        for name, value in (*(item[holder] if holder else {}).items(), *item.items()):
            words = words_of(name := str(name))
            if name == holder or (value is None and words.isdisjoint(PRESENT_WORDS)):
                continue
            if words <= names.TERM | names.FILLER and "description" not in words:
                (labels if words & names.LABEL else ids).append(single(value, f"{key}.{name}"))
            elif names_a_status(name) or field_named(name) in SIDES:
                answers[name] = value
            else:
                others[name] = value
        coded = [id for id in ids if HPO_ID.search(id)]
        if not (term := next(filter(None, coded + ids + labels), "")) or len(set(coded)) > 1:
            raise InputError(
                f"Each of '{key}' needs one 'id' such as \"HP:0001250\", or a 'type' that has one."
            )
        self.passed_over += [unread(name) for name, value in others.items() if value]
        status = _status(answers, others) if answers or others else True
        # A phenopacket's feature is present unless it says otherwise. Nothing says that of other objects.
        if status is True and not (holder or answers):
            strange = [name for name in others if name != "type" and not words_of(name) & names.DETAIL]
            status = _doubt(strange[0]) if strange else status
        if status is True and listed_as is False and answers:
            status = f"it is listed in '{key}', yet marked as present"
        self.add(
            term, listed_as if status is True else status, next((name for name in labels if name != term), "")
        )


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_answer(key: str, value: Any) -> bool:
    if names_a_status(key):
        if isinstance(value, list):  # one answer a term, which is refused
            return any(answer_of(item) in ANSWERS for item in value)
        return not isinstance(value, Mapping) and answer_of(value) not in CASE_STATES
    is_flag = field_named(key) in SIDES and not words_of(key).isdisjoint(PRESENT_WORDS | ABSENT_WORDS)
    answer = answer_of(value)
    return is_flag and (answer in ANSWERS or (len(answer) == 1 and answer not in MISSING))


def _status(answers: Record, others: Record) -> Presence:
    """Return what a term's answers agree on. It is present without any, unless another field casts doubt."""
    stated = {_stated(name, value) for name, value in answers.items()} or {True}
    if len(stated) > 1:
        return f"its fields {' and '.join(map(quoted, answers))} do not agree on whether it is present"
    status = stated.pop()
    doubting = (name for name, value in others.items() if _casts_doubt(name, value))
    return next(map(_doubt, doubting), True) if status is True else status


def _stated(name: str, value: Any) -> Presence:
    words = frozenset() if names_a_term(name) else words_of(name)
    is_negated = bool(words & ABSENT_WORDS) and ("not" in words or not words & PRESENT_WORDS)
    answer = answer_of(value)
    if isinstance(value, Mapping | list) or answer not in ANSWERS | MISSING:
        raise InputError(
            f"{quoted(value)} does not answer {quoted(name)}. "
            "Write true or false, present or absent, or unknown."
        )
    if answer in UNSTATED or (answer in MISSING and not is_negated):
        return (
            f"{quoted(name)} is {quoted(value)}, which says neither that it is present nor that it is absent"
        )
    if is_negated and answer in YES | NO | MISSING | {"x", "✓"}:
        return answer in NO | MISSING
    return answer in PRESENT


def _casts_doubt(name: str, value: Any) -> bool:
    words, answer = words_of(name), answer_of(value)
    if words & names.ABOUT_A_PERSON:
        return False
    if NEVER.fullmatch(answer) and words & {"severity", "frequency", "result", "value"}:
        return True
    if answer in NO | UNSTATED:
        return words.isdisjoint(names.DETAIL | CUES)
    if answer in PRESENT:
        return not words.isdisjoint(CUES)
    if words & names.LABEL or words & {"evidence", "source"}:
        return answer in ABSENT
    remarks = (words_of(text) for text in texts_in(value))
    return any(len(remark) <= WORDS_OF_A_REMARK and remark & CUES for remark in remarks)


def _doubt(name: str) -> str:
    return (
        f"{quoted(name)} may say that the patient does not have it, so it is not counted; "
        "give it a 'status' of present or absent, and remove that field"
    )
