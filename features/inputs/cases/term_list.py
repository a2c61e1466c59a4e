"""Lines of HPO ids with no header: one patient's, or each after its patient's id."""

import re
from typing import Any

from ranker.features.inputs.case_terms import SIDES
from ranker.features.inputs.field_names import FILLER, field_named
from ranker.features.inputs.sheets import is_comment
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import quoted
from ranker.features.vocabulary.term_names import HPO_ID
from ranker.features.vocabulary.term_spelling import URL_BEFORE_ID
from ranker.features.vocabulary.term_status import ABSENT, CUES, word_set, words_of

NumberedLine = tuple[int, str]
Records = list[tuple[int, dict[str, Any]]]

MARKED_ID = re.compile(r"#\w+[\t,;|]")  # a patient's, not a remark
BULLET = re.compile(r"^(?:[-+*•]|\d{1,3}[.)])\s+")
FIRST_CELL = re.compile(r'"?([^\t,;|"]+?)"?\s*[\t,;|:]\s*"?|([^\t,;|"]+?)\s+')
PATIENT_ID = re.compile(r"(?:[^\W\d]+ )?\S*\d\S*")
PEDIGREE_CODES = re.compile(r"\s[012]\s+[012]\s+$")
SENTENCE = word_set("has had have is was were are he she they his her who presents presented shows showed")
WORDS_BESIDE_AN_ID = 12  # a line with more is prose
ADD_A_HEADER = "Give the file a header such as 'id,hpo,excluded', with the patient's id on every row."


def listed_records(text: list[str], name: str, id: str) -> Records:
    """Return the numbered records of a list. Prose, with or without ids, gives none."""
    lines = _lines(text)
    coded = [line for _, line in lines if HPO_ID.search(line)]
    loose = [line for _, line in lines if not HPO_ID.search(line)]
    mostly_ids = len(coded) >= max(1, sum(not _is_heading(line) for line in loose))
    if not mostly_ids or any(map(_is_prose, coded + loose)):
        return []
    patients = _patients(coded, name)
    several = any(patients.values())
    records: Records = []
    side = "hpo"
    for number, line in lines:
        if heading := _side_heading(line):
            side, line = str(field_named(heading)), line[len(heading) + 1 :].strip()
            if not line:
                continue
        is_first, patient = number == lines[0][0], patients.get(line, "")
        if not patient and (several or _may_start_a_patient(line, is_first, lines[0][1] in loose)):
            raise InputError(f"{name}, line {number}: cannot tell what {quoted(line)} means. {ADD_A_HEADER}")
        terms = (
            line[line.index(patient) + len(patient) :].replace('"', "").lstrip("\t,;|: ") if patient else line
        )
        records.append((number, {"id": patient or id} | _sided(terms, side)))
    return records


def _lines(text: list[str]) -> list[NumberedLine]:
    """Number the lines, without bullets and remarks. Where some have a "+", a "-" in its place denies."""
    is_signed = any(line.startswith("+") for line in text)
    is_answered = any(line.endswith("+") and HPO_ID.search(line) for line in text)
    lines: list[NumberedLine] = []
    for number, line in enumerate(text, 1):
        line = re.sub(r"^- *", "NOT ", line) if is_signed else line
        line = re.sub(r"[\t,;| ][-\u2212\u2013]$", "\tabsent", line) if is_answered else line
        is_remark = is_comment([line]) and not _is_heading(line) and not MARKED_ID.match(line)
        is_header = not lines and "id" in words_of(line) and words_of(line) <= FILLER
        if line.strip(",;\t ") and not is_remark and not is_header:
            lines.append((number, BULLET.sub("", line)))
    return lines


def _patients(coded: list[str], name: str) -> dict[str, str]:
    """Return the id that opens each line, or nothing for it."""
    # A name may be a patient's or a term's, but no term's name stands before several ids.
    has_several = len(coded) > 1 and any(len(HPO_ID.findall(line)) > 1 for line in coded)
    by_name = has_several and all(_patient(line, True) for line in coded)
    ids = [_patient(line, by_name) for line in coded]
    if len(ids) > 1 and not has_several and ids == [str(count + 1) for count in range(len(ids))]:
        raise InputError(f"{name}: 1, 2, ... may number patients or one patient's findings. {ADD_A_HEADER}")
    return dict(zip(coded, ids, strict=True))


def _side_heading(line: str) -> str:
    """Return the "Absent" of "Absent: HP:0001250", or of a line that has that word alone."""
    opening = _opening(line)
    heading, colon, _ = opening.partition(":")
    return heading if (colon or opening == line) and field_named(heading[:100]) in SIDES else ""


def _opening(line: str) -> str:
    return HPO_ID.split(URL_BEFORE_ID.sub("", line), maxsplit=1)[0]


def _is_heading(line: str) -> bool:
    """Tell "Excluded:" or "# patient 2" from a term's name or a remark."""
    if HPO_ID.search(line):
        return False
    return (
        field_named(line[:100]) in SIDES
        or line.endswith(":")
        or (is_comment([line]) and not words_of(line).isdisjoint(CUES))
        or bool(re.fullmatch(r"[#/ ]*(?:[^\W\d]+ ?)?\d+", line))
    )


def _is_prose(line: str) -> bool:
    opening = _opening(line)
    if not opening and not line.endswith("."):
        return False
    if line.count(" ") > WORDS_BESIDE_AN_ID * max(1, len(HPO_ID.findall(line))) or words_of(line) & SENTENCE:
        return True
    if opening == line or not opening.strip() or _side_heading(line) or PEDIGREE_CODES.search(opening):
        return False
    is_cell = opening.rstrip('" ').endswith(tuple("\t,;|")) or opening.strip().lower() in ABSENT
    return not is_cell and bool(words_of(line) & CUES or re.search(r"\d[)\]] +\w+ |\.$", line))


def _patient(line: str, by_name: bool) -> str:
    """Return the id that opens a line, if there is one."""
    cell = FIRST_CELL.fullmatch(_opening(line)[:200])
    if not cell or field_named(text := cell[1] or cell[2]) in SIDES:
        return ""
    return text if PATIENT_ID.fullmatch(text) or (by_name and cell[1] and ":" not in cell[0]) else ""


def _may_start_a_patient(line: str, is_first: bool, has_title: bool) -> bool:
    """Tell a line that could part two patients, or change what the ids below it mean."""
    opening = _opening(line)
    if opening != line:
        cells = re.split(r"[\t,;|]", opening)
        return sum(bool(re.search(r"\d", word)) for word in opening.split()) > 1 or any(
            PATIENT_ID.fullmatch(cell.strip()) for cell in cells[:-1]
        )
    if is_first:
        return bool(words_of(line) & CUES or re.search(r"\w[\t,;|]\w", line))
    return has_title or _is_heading(line) or line.lower() in CUES


def _sided(terms: str, side: str) -> dict[str, Any]:
    """Read "NOT HP:0001250" and "HP:0001250, absent" as excluded."""
    if len(HPO_ID.findall(terms)) == 1:
        opening, last = _opening(terms), re.split(r"[\t,;|]", terms)[-1]
        if opening.strip("\t,;| ").lower() in ABSENT:
            return {"excluded": [terms[len(opening) :]]}
        if last.strip().lower() in ABSENT:
            return {"excluded": [terms[: -len(last) - 1]]}
    return {side: [terms]}
