"""The work behind the endpoints: a body in, a body out, through the command line's readers and formats."""

import json
from dataclasses import asdict
from itertools import islice
from typing import Any, NamedTuple

from ranker.api import Ranker
from ranker.batch import rows_to_read
from ranker.features.inputs.case import BrokenCase, Case
from ranker.features.inputs.case_fields import gene_names
from ranker.features.inputs.cases.files import case_from_mapping, cases_from_bytes
from ranker.features.inputs.cases.null_genes import lists_genes, null_as_empty_list
from ranker.features.inputs.documents import parse_json
from ranker.features.inputs.genes.files import gene_list_from_bytes
from ranker.features.inputs.values import flag, printable, single
from ranker.features.notes import DiagnosisNames, Note, Status
from ranker.features.notes.records import note_record, suspected_field
from ranker.features.support.errors import InputError
from ranker.features.support.limits import refuse_over
from ranker.features.vocabulary.candidates import resolve_candidates
from ranker.features.vocabulary.ledger import quoted, refuse_unresolved
from ranker.features.vocabulary.term_names import search_terms
from ranker.formats.cases import case_record
from ranker.formats.records import result_record, to_json
from ranker.report import html_report
from ranker.result import Result
from ranker.scoring.gene_files import GeneFiles
from ranker.service.refusals import Refusal, blaming
from ranker.service.schemas import BATCH_CASES, CaseFiles, Options
from ranker.service.work.forms import MULTIPART, Form

MOST_BRACKETS = 500_000
PART_CASES = 20

Names = tuple[str, ...]


def score(ranker: Ranker, body: bytes, content_type: str, options: Options) -> bytes:
    return to_json(result_record(_result(ranker, _case(body, content_type), options)))


def report(ranker: Ranker, body: bytes, content_type: str, options: Options) -> str:
    case = _case(body, content_type)
    explained = options.model_copy(update={"explain": True, "top": rows_to_read(case, options.top)})
    return "".join(html_report([_result(ranker, case, explained)]))


def whole_case(_: Ranker, body: bytes, content_type: str) -> bytes:
    return to_json(case_record(_case_of_form(body, content_type)))


class Shared(NamedTuple):
    """What holds for all cases of a batch."""

    genes: Names | None
    has_lists: bool  # some case has genes of its own


def split_batch(ranker: Ranker, body: bytes, options: Options) -> tuple[list[bytes], Shared]:
    """Check a batch as a whole, and cut it into parts, between which other requests get their turn."""
    record = parsed(body)
    record = record if isinstance(record, dict) else {"cases": record}
    if unknown := sorted(set(record) - {"cases", "genes"}):
        raise Refusal(422, "body", f"A batch has 'cases' and 'genes', not {quoted(unknown[0])}.")
    cases = record.get("cases")
    if not isinstance(cases, list) or not 0 < len(cases) <= BATCH_CASES:
        raise Refusal(422, "cases", f"'cases' must be a list of 1 to {BATCH_CASES:,} cases.")
    genes = None if record.get("genes") is None else _checked_genes(ranker, record["genes"], "genes", options)
    _check_method(ranker, options)
    size = 1 if options.explain or options.top == 0 else PART_CASES
    numbered = list(enumerate(cases, 1))
    parts = [json.dumps(numbered[at : at + size]).encode() for at in range(0, len(cases), size)]
    return parts, Shared(genes, any(map(lists_genes, cases)))


def batch_part(ranker: Ranker, part: bytes, options: Options, shared: Shared) -> bytes:
    def answer(number: int, record: Any) -> bytes:
        try:
            case = _case_of_record(record, f"case-{number}")
            case = null_as_empty_list(case) if shared.has_lists else case
            return to_json(result_record(_result(ranker, case, options, shared.genes)))
        except Refusal as refusal:
            return to_json({"error": refusal.body})

    return b",".join(answer(number, record) for number, record in json.loads(part))


def terms(ranker: Ranker, _: bytes, query: str, limit: int) -> bytes:
    return to_json(search_terms(query, ranker.model.knowledge.ontology, limit))


def extract(ranker: Ranker, body: bytes) -> bytes:
    record = parsed(body)
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise Refusal(422, "text", 'Give the note as \'text\', as in {"text": "She has seizures."}.')
    with blaming("id"):
        id = single(record.get("id"), "id") or "note"
    with blaming("text"):
        note = read_note(ranker, Case(text=printable(record["text"])))
    return to_json(note_record(id, note.mentions, ranker.model.knowledge.ontology) | suspected_field(note))


def read_note(ranker: Ranker, case: Case) -> Note:
    names = DiagnosisNames.of(ranker.model.knowledge.diagnoses)
    return ranker.extractor.read(case.text, names, age=case.age, sex=case.sex)


def gene_list(_: Ranker, body: bytes, name: str, sample: str | None) -> bytes:
    with blaming("body"):
        return to_json(gene_list_from_bytes(body, name, sample=sample))


def about(ranker: Ranker) -> dict[str, Any]:
    manifest = asdict(ranker.model.manifest)
    del manifest["checksums"]
    return manifest | {
        "version": ranker.stamp.version,
        "hpo_release": ranker.stamp.hpo_release,
        "genes_with_knowledge": int(ranker.model.knowledge.known.sum()),
        "warning": ranker.stamp.age_warning(),
    }


def parsed(body: bytes) -> Any:
    with blaming("body"):
        # Millions of tiny lists take far more memory than their text.
        brackets = body.count(b"[") + body.count(b"{")
        refuse_over(MOST_BRACKETS, brackets, "Lists and objects in the body", "Send it in parts.")
        return parse_json(body)


def _case(body: bytes, content_type: str) -> Case:
    if content_type.lower().startswith(MULTIPART):
        return _case_of_form(body, content_type)
    return _case_of_record(parsed(body))


def _case_of_record(record: Any, default_id: str = "case") -> Case:
    with blaming():
        return case_from_mapping(record, default_id)


def _case_of_form(body: bytes, content_type: str) -> Case:
    """Do with the parts what `ranker score` does with the files and options of the same names."""
    form = Form(body, content_type, tuple(CaseFiles.model_fields))
    if not (file := form.one("case")):
        raise Refusal(422, "case", "The form needs a 'case': the patient's findings, as a file or as JSON.")
    with blaming("case"):
        case, *others = islice(cases_from_bytes(file.data, file.name), 2)
        if isinstance(case, BrokenCase) or others:
            raise InputError(f"{file.name} holds several cases. Send one." if others else str(case))
    with blaming("panel"):
        panel = flag(form.text("panel"), "panel")
    genes, ped, sample = form.parts["genes"], form.one("ped"), form.text("sample") or None
    if not genes and (ped or sample or panel):
        raise Refusal(422, "genes", "'ped', 'sample' and 'panel' describe the 'genes'. Send those too.")
    with blaming("genes"):
        return GeneFiles(genes, ped=ped, sample=sample, panel=panel).for_case(case) if genes else case


def _result(ranker: Ranker, case: Case, options: Options, genes: Names | None = None) -> Result:
    _check_method(ranker, options)
    if genes is None and case.candidates is not None and (options.strict or not case.candidates):
        _checked_genes(ranker, case.candidates, "candidates", options)
    if not set((case.corrections or {}).values()) <= set(Status):
        raise Refusal(422, "corrections", f"'corrections' must map HPO ids to one of: {', '.join(Status)}.")
    with blaming("text" if case.text and not case.hpo else "hpo"):
        return ranker.score(case, genes, **vars(options))


def _check_method(ranker: Ranker, options: Options) -> None:
    with blaming("method"):
        ranker.model.method(options.method)


def _checked_genes(ranker: Ranker, given: Any, field: str, options: Options) -> Names:
    """Scoring would find the same faults, but could not name their field."""
    with blaming(field):
        names = gene_names(given, field)
        candidates = resolve_candidates(names, ranker.model.knowledge.genes)
        if options.strict:
            refuse_unresolved(candidates.unresolved)
    return names
