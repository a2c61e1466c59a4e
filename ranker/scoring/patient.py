"""Turn a case, with its note, into the patient that scoring sees."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ranker.features.inputs.case import Case, Patient
from ranker.features.inputs.findings import resolve_findings
from ranker.features.sources.diagnoses import Diagnoses
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import Entry, quoted, summarise
from ranker.features.vocabulary.ontology import Ontology
from ranker.features.vocabulary.term_spelling import Codes

if TYPE_CHECKING:
    from ranker.features.notes import Extractor, Mention, Status


def read_patient(
    case: Case,
    ontology: Ontology,
    codes: Codes | None,
    extractor: "Extractor | None",
    diagnoses: Diagnoses | None = None,
    corrections: Mapping[str, str] | None = None,
) -> "tuple[Patient, list[Entry], list[Mention]]":
    """Merge the given terms with those in the case's note. With `diagnoses`, read the suspected ones too.

    `corrections`, over the case's own, give findings or diagnoses a status by hand. They win over all else.
    """
    corrections = {**(case.corrections or {}), **(corrections or {})}
    if not (corrections or case.suspected or (extractor and case.text)):
        return *resolve_findings(case, ontology, codes=codes), []
    from ranker.features.evidence.suspected_names import resolve_diagnoses
    from ranker.features.notes import DiagnosisNames, Note, findings_of
    from ranker.features.notes.ledger import with_note

    names = DiagnosisNames.of(diagnoses) if diagnoses and (case.text or case.suspected) else None
    note = Note([], [])
    if extractor and case.text:
        note = extractor.read(case.text, names, age=case.age, sex=case.sex)
    by_hand = _by_hand(corrections, ontology)
    noted = findings_of([mention for mention in note.mentions if mention.term not in by_hand], ontology)
    try:
        patient, ledger = resolve_findings(case, ontology, noted=noted, by_hand=by_hand, codes=codes)
    except InputError as error:
        unused = [mention for mention in note.mentions if mention.status not in ("present", "excluded")]
        if noted[0] or not unused:
            raise
        raise InputError(
            f"{error} Not used: {summarise(with_note([], case.text, unused, ontology))}"
        ) from None
    ledger = with_note(ledger, case.text, note.mentions, ontology)
    if names and diagnoses:
        dropped = {id for id, status in corrections.items() if status != "present"}
        suspected, entries = resolve_diagnoses(case, note, names, diagnoses, dropped)
        patient, ledger = replace(patient, suspected=suspected), ledger + entries
    mentions = [
        replace(mention, status=by_hand[mention.term], cue="") if mention.term in by_hand else mention
        for mention in note.mentions
    ]
    return patient, ledger, mentions


def _by_hand(corrections: Mapping[str, str], ontology: Ontology) -> "dict[int, Status]":
    from ranker.features.notes import Status
    from ranker.features.notes.findings.diagnoses import ID

    by_hand = {}
    for id, status in corrections.items():
        if status not in tuple(Status):
            raise InputError(f"{quoted(status)} is not a status. Choose from: {', '.join(Status)}.")
        term = ontology.term(id)
        if (term := ontology.carried_forward.get(id) if term is None else term) is not None:
            by_hand[term] = Status(status)
        elif not ID.fullmatch(id):
            raise InputError(f"The correction {quoted(id)} names no HPO term or diagnosis. Give its id.")
    return by_hand
