"""ranker's own form of a case: named fields, from JSON, YAML or the columns of a table."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from ranker.features.inputs.case import Case
from ranker.features.inputs.case_terms import SIDES, Findings
from ranker.features.inputs.field_names import field_named, names_a_term, unread
from ranker.features.inputs.gene_names import split_gene_names
from ranker.features.inputs.papers import references_in
from ranker.features.inputs.saved_case import entry_from_json, gene_list_from_json
from ranker.features.inputs.values import (
    MISSING,
    age_of,
    items,
    month_of,
    parts,
    printable,
    sex_of,
    single,
    singles,
)
from ranker.features.inputs.variants.pedigree import pedigree_of_family
from ranker.features.inputs.variants.transfer import variants_from_json
from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.dates import month_of_pmid, month_text, pmid_number
from ranker.features.vocabulary.ledger import Entry, quoted, set_aside

LONGEST_KEY = 200


def case_from_fields(record: Mapping[str, Any], default_id: str, *, answers: bool) -> Case:
    """Read a case. Without `answers` nothing depends on its diagnosis or date, so they may be faulty."""
    limits.refuse_over(limits.FIELDS, len(record), "Fields in one case", "Give a list of cases.")
    record = {printable(str(key)[:LONGEST_KEY]): value for key, value in record.items()}
    findings = Findings()
    passed_over = findings.passed_over
    fields = _known_fields(findings.take(record), passed_over)

    def optional(field: str, read: Callable[[Any], Any], needed: bool = False) -> Any:
        if field not in fields:
            return ""
        try:
            return read(fields[field])
        except InputError as error:
            reason = str(error).rstrip(".")
            if needed:
                raise InputError(f"{reason}.") from None
            passed_over.append(set_aside(field, reason))
            return ""

    if "text" not in fields and not any(field_named(key) in SIDES or names_a_term(key) for key in record):
        found = ", ".join(quoted(name) for name in list(record)[:10]) or "none"
        raise InputError(f"A case needs 'hpo' (a list of terms) or 'text' (a note). Its fields: {found}.")
    text = "\n".join(_note(note) for note in fields.get("text", ()))
    limits.refuse_over(limits.TEXT_CHARACTERS, len(text), "Characters in 'text'", "Shorten the note.")
    candidates = [gene_names(value, "candidates") for value in fields.get("candidates", ())]
    genes = optional("gene", lambda value: gene_names(value, "gene"), answers) or [""]
    other_genes = optional("other_genes", lambda value: gene_names(value, "other_genes"), answers)
    diseases = optional("disease", _diseases, answers) or [""]
    id = single(fields.get("id"), "id") or default_id
    paper = paper_of(optional("paper", lambda value: single(value, "paper"), answers), id)
    return Case(
        id,
        tuple(findings.observed),
        tuple(findings.excluded),
        printable(text),
        sex=optional("sex", lambda value: sex_of(single(value, "sex"))),
        age=optional("age", lambda value: age_of(single(value, "age"))),
        suspected=tuple(singles(fields.get("suspected", ()), "suspected")),
        candidates=sum(candidates, ()) if candidates else None,
        sample=single(fields.get("sample"), "sample"),
        subject=single(fields.get("subject"), "subject"),
        corrections=_corrections(fields.get("corrections", {})) or None,
        files=tuple(singles(fields.get("files", ()), "files")),
        variants=variants_from_json(fields["variants"]) if "variants" in fields else None,
        gene_lists=tuple(map(gene_list_from_json, parts(fields, "gene_lists"))),
        gene=genes[0],
        other_genes=(*genes[1:], *other_genes),
        disease=diseases[0],
        other_diseases=(*diseases[1:], *optional("other_diseases", _diseases, answers)),
        date=optional("date", lambda value: month_of(single(value, "date")), answers)
        or month_of_paper(paper),
        group=optional("group", lambda value: single(value, "group"), answers),
        paper=paper,
        cohort=optional("cohort", lambda value: single(value, "cohort"), answers),
        labels=findings.labels,
        pedigree=pedigree_of_family(fields["pedigree"]) if "pedigree" in fields else (),
        passed_over=tuple(dict.fromkeys([*map(entry_from_json, parts(fields, "passed_over")), *passed_over])),
    )


def paper_of(reference: str, case_id: str) -> str:
    """Return "PMID:..." from a reference, or else from a case's id such as PMID_123_II-1."""
    if not reference and (in_id := re.match(r"PMID[:_]\d+", case_id)):
        reference = in_id[0]
    if not reference:
        return ""
    # A spreadsheet's exponent form is a PMID only if no digit was rounded away.
    if (number := re.fullmatch(r"(\d)\.(\d+)[eE]\+?0?(\d)", reference)) and len(number[2]) == int(number[3]):
        reference = number[1] + number[2]
    pmid = pmid_number(reference) or pmid_number(";".join(references_in(reference)))
    return f"PMID:{pmid}" if pmid else reference


@lru_cache(maxsize=256)
def month_of_paper(paper: str) -> str:
    return month_text(month_of_pmid(pmid)) if (pmid := pmid_number(paper)) else ""


def gene_names(value: Any, field: str) -> tuple[str, ...]:
    """Read a list of names, or one text that joins them."""
    listed = items(value, field, limits.GENES)
    if set(map(type, listed)) <= {str} and not re.search(r"[^!-+\--:A-z]", "".join(listed)):
        return tuple([name for name in listed if name.lower() not in MISSING])
    texts = (printable(item) if isinstance(item, str) else single(item, field) for item in listed)
    return tuple(name for text in texts for name in split_gene_names(text))


def _known_fields(record: Mapping[str, Any], passed_over: list[Entry]) -> dict[str, Any]:
    """Several notes or lists of candidates all count. Otherwise a field's own name beats its other names."""
    fields: dict[str, Any] = {}
    for name, value in record.items():
        field = field_named(name)
        if field in ("text", "candidates"):
            fields.setdefault(field, []).append(value)
        elif name == "mentions":  # written by `ranker extract`, beside the terms that they gave
            continue
        elif field is None:
            passed_over.append(unread(name, value))
        elif (
            field in (*fields, *SIDES)
            or (name != field and field in record)
            or (field == "variants" and not (isinstance(value, dict) and "genes" in value))
            or (field == "pedigree" and not isinstance(value, dict))
        ):
            passed_over.append(set_aside(name))
        else:
            fields[field] = value
    return fields


def _note(value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"'text' must be the note's text, not {quoted(value)}.")
    return value


def _corrections(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise InputError(f"'corrections' must map HPO ids to statuses, not {quoted(value)}.")
    return {single(id, "corrections"): single(status, "corrections") for id, status in value.items()}


def _diseases(value: Any) -> list[str]:
    return singles(value, "disease")
