"""FHIR Observations and Conditions that code a finding in HPO, gathered into one case for each patient."""

import re
from collections.abc import Iterator

from ranker.features.inputs.case import Case
from ranker.features.inputs.case_terms import Findings, Presence
from ranker.features.inputs.field_names import DETAIL, STATUS, texts_in
from ranker.features.inputs.values import SEXES, Record, part, parts, single
from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.vocabulary import term_status
from ranker.features.vocabulary.ledger import Entry, Fate, quoted, set_aside
from ranker.features.vocabulary.term_names import HPO_ID, hpo_id
from ranker.features.vocabulary.term_status import ABSENT_WORDS, CUES, NO, YES, word_set, words_of

HPO_SYSTEM = re.compile(r"\bhpo?\b|human-phenotype-ontology", re.IGNORECASE)
# Codes of SNOMED CT, LOINC and HL7, and the words that their displays use.
PRESENT = term_status.PRESENT | word_set(
    "410605003 52101004 410515003 10828004 373066001 260373001 la9633-4 det"
)
ABSENT = term_status.ABSENT | word_set(
    "723511001 2667000 410516002 410594000 260385009 373067005 260415000 272519000 la9634-2 nd"
)
ABNORMAL = word_set("a aa h hh l ll abnormal")  # interpretations
PRESENCE = word_set("260411009")  # "Presence findings", the code of a component
ANY_FINDING = word_set("75321-0 75325-1 404684003 418799008 8116006 assertion")  # whose value is the finding
FINDING_WORDS = word_set("phenotype phenotypic finding symptom problem diagnosis hpo")
WITHDRAWN = word_set("entered-in-error cancelled")
READ = word_set(
    "resourceType id meta text identifier code subject status component extension modifierExtension"
)
READ |= word_set("verificationStatus interpretation dataAbsentReason focus")


class FhirRecords:
    """Resources may come in any order and from several files, so cases are made at the end."""

    def __init__(self) -> None:
        self.people: dict[str, Findings] = {}  # by reference
        self.sexes: dict[str, str] = {}
        self.ids: dict[str, str] = {}  # by the URL that a bundle gives a patient

    def add(self, resource: Record, document: str, url: str = "", depth: int = 0) -> None:
        """`document` names the file or line, which alone joins resources that name no patient."""
        limits.refuse_over(limits.NESTING, depth, "Bundles within bundles", "Flatten them.")
        kind = single(resource.get("resourceType"), "resourceType")
        if kind == "Bundle":
            for entry in parts(resource, "entry"):
                self.add(
                    part(entry, "resource"), document, single(entry.get("fullUrl"), "fullUrl"), depth + 1
                )
        elif kind == "Patient":
            id = self.ids[url or "#"] = single(resource.get("id"), "id") or url or document
            sex = SEXES.get(single(resource.get("gender"), "gender").lower(), "")
            if self.sexes.setdefault(id, sex) != sex:
                raise InputError(
                    f"Two Patients of different sex have the id {quoted(id)}. Give each their own."
                )
        elif kind in ("Observation", "Condition") or "subject" in resource or "patient" in resource:
            findings = self.people.setdefault(_whose(resource, document), Findings())
            if kind not in ("Observation", "Condition") or not _read(resource, findings):
                has_ids = any(map(HPO_ID.search, texts_in(resource))) and kind != "FamilyMemberHistory"
                reason = "only an Observation or Condition that is coded in HPO is read"
                findings.passed_over.append(
                    Entry("field", kind, Fate.UNKNOWN if has_ids else Fate.SET_ASIDE, reason=reason)
                )

    def has_findings(self) -> bool:
        return any(
            found.observed or found.excluded or any(entry.kind != "field" for entry in found.passed_over)
            for found in self.people.values()
        )

    def cases(self) -> Iterator[Case]:
        if not self.has_findings():
            raise InputError(
                "These FHIR resources hold no Observation coded in HPO. "
                "Give the patients' Observations too, in one Bundle or one folder."
            )
        merged: dict[str, list[Findings]] = {}
        for reference, findings in self.people.items():
            id = self.ids.get(reference) or reference.split("/_history")[0].rpartition("Patient/")[2]
            merged.setdefault(id, []).append(findings)
        for id in self.sexes:
            merged.setdefault(id, [])
        for id, records in merged.items():
            yield Case(
                id,
                tuple(term for found in records for term in found.observed),
                tuple(term for found in records for term in found.excluded),
                sex=self.sexes.get(id, ""),
                labels={term: label for found in records for term, label in found.labels.items()},
                passed_over=tuple(dict.fromkeys(entry for found in records for entry in found.passed_over)),
            )


def _whose(resource: Record, document: str) -> str:
    subject = part(resource, "subject") or part(resource, "patient")
    reference = single(
        subject.get("reference") or part(subject, "identifier").get("value"), "subject.reference"
    )
    if reference and not reference.startswith("#"):
        return reference
    # A name, or a pointer within one resource, is no id.
    return " ".join(filter(None, [document, reference or single(subject.get("display"), "subject.display")]))


def _read(resource: Record, findings: Findings) -> bool:
    """Add the findings of a resource and of its components, and say whether it has any."""
    components = parts(resource, "component")
    own = [component for component in components if _terms(part(component, "code"))]
    if not _has_terms(resource):  # a panel, whose components are the findings
        own = [component for component in components if _has_terms(component)]
    details = [component for component in components if not any(component is other for other in own)]
    holders = [holder for holder in (resource, *own) if _has_terms(holder)]
    for holder in holders:
        status = _status(holder, resource, details)
        concept = (
            part(holder, "code") if _terms(part(holder, "code")) else part(holder, "valueCodeableConcept")
        )
        for term, display in _terms(concept):
            findings.add(term, status, single(concept.get("text"), "code.text") or display)
    if holders:
        names = [name for name in resource if name not in READ and not name.startswith("value")]
        names += [_name(one) for one in details + parts(resource, "extension") if not _says_status(one)]
        findings.passed_over += [set_aside(name) for name in names]
    return bool(holders)


def _has_terms(holder: Record) -> bool:
    return bool(_terms(part(holder, "code")) or _terms(part(holder, "valueCodeableConcept")))


def _terms(concept: Record) -> list[tuple[str, str]]:
    terms = []
    for coding in parts(concept, "coding"):
        code, display = (single(coding.get(key), f"coding.{key}") for key in ("code", "display"))
        if id := HPO_ID.fullmatch(code):
            terms.append((hpo_id(id[1]), display))
        elif code and HPO_SYSTEM.search(single(coding.get("system"), "coding.system")):
            terms.append((hpo_id(code) if code.isdigit() else code, display))
    return terms


def _status(holder: Record, resource: Record, components: list[Record]) -> Presence:
    """All that is said of a finding must agree. If nothing at all is said, it is present."""
    if (
        single(resource.get("status"), "status") in WITHDRAWN
        or resource.get("focus")
        or holder.get("dataAbsentReason")
    ):
        return "the Observation is withdrawn, has no result, or is about someone else"
    extensions = parts(resource, "extension") + ([] if holder is resource else parts(holder, "extension"))
    details = components + extensions + parts(part(holder, "code"), "extension")
    said = [_said(one) for one in details if _says_status(one)]
    said += [_said(one) if _says_status(one) else None for one in parts(resource, "modifierExtension")]
    for concept in (part(resource, "verificationStatus"), *parts(holder, "interpretation")):
        said += [_answer(codes, PRESENT | ABNORMAL)] if (codes := _codes(concept)) else []
    if _terms(part(holder, "code")):
        said += [_said(holder)] if any(name.startswith("value") for name in holder) else []
    elif not _asks_for_a_finding(_codes(part(holder, "code"))):
        said.append(
            False if _codes(part(holder, "code")) & ABSENT or "absent" in words_of(_name(holder)) else None
        )
    if set(said) in ({True}, {False}):
        return bool(said[0])
    if said:
        return "the Observation does not plainly state that it is present, or that it is absent"
    doubts = [_name(one) for one in details if not _only_describes(one, is_component=one in components)]
    doubts += ["note" for note in texts_in(resource.get("note")) if words_of(note) & CUES]
    return f"it has no status, and its {quoted(doubts[0])} may say that it is absent" if doubts else True


def _name(detail: Record) -> str:
    """Return what a component or an extension is about."""
    code = part(detail, "code")
    codings = [code, *parts(code, "coding")]
    names = [
        detail.get("url"),
        *(coding.get(key) for key in ("text", "display", "code") for coding in codings),
    ]
    return single(next(filter(None, names), "component"), "component").rpartition("/")[2]


def _says_status(detail: Record) -> bool:
    words, values = words_of(_name(detail)), _values(detail)
    if _codes(part(detail, "code")) & PRESENCE or words & (
        ABSENT_WORDS | {"present", "presence", "observed"}
    ):
        return True
    return words.isdisjoint(CUES) and bool(
        words & STATUS - {"is", "or", "observation"} or values & (PRESENT | ABSENT) - YES - NO
    )


def _only_describes(detail: Record, *, is_component: bool) -> bool:
    """FHIR lets a reader pass over an extension that it does not know, but not a component."""
    words, values = words_of(_name(detail)), _values(detail)
    if words & CUES or values & ABSENT - NO:
        return False
    is_modifier = _terms(part(detail, "valueCodeableConcept"))
    return bool(words & DETAIL or is_modifier or not (is_component or values & NO))


def _asks_for_a_finding(codes: set[str]) -> bool:
    words = {word for code in codes for word in words_of(code)}
    return not words & CUES and bool(not codes or codes & ANY_FINDING or words & FINDING_WORDS)


def _said(detail: Record) -> bool | None:
    """Read a value. Under a name such as "excluded", yes means that the finding is absent."""
    values = _values(detail)
    words = frozenset() if "resourceType" in detail or _has_terms(detail) else words_of(_name(detail))
    is_negated = words & ABSENT_WORDS and words.isdisjoint({"present", "presence"})
    return (
        bool(values & NO) if is_negated and (not values or values & (YES | NO)) else _answer(values, PRESENT)
    )


def _answer(codes: set[str], present: frozenset[str]) -> bool | None:
    return None if bool(codes & present) == bool(codes & ABSENT) else bool(codes & present)


def _values(holder: Record) -> set[str]:
    concepts = [part(holder, "valueCodeableConcept"), part(holder, "valueCoding")]
    concepts += [{"text": holder.get(f"value{kind}")} for kind in ("Boolean", "String", "Code", "Integer")]
    return {code for concept in concepts for code in _codes(concept)}


def _codes(concept: Record) -> set[str]:
    codings = [concept, *parts(concept, "coding")]
    words = {
        single(coding.get(name), name).lower() for coding in codings for name in ("code", "display", "text")
    }
    return words - {""}
