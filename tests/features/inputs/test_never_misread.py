"""A term is present only where the file says so, and rows join only on an id."""

import io
import json

import openpyxl
import pytest

from ranker.features.inputs.case import BrokenCase
from ranker.features.inputs.cases.files import case_from_mapping, cases_from_bytes
from ranker.features.inputs.findings import resolve_findings
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import Fate
from ranker.formats.cases import case_record

A, B, C = "HP:0001250", "HP:0001251", "HP:0001166"


def cases(given, name=None):
    if isinstance(given, str):
        return list(cases_from_bytes(given.encode(), name or "a.csv"))
    return list(cases_from_bytes(given if name else json.dumps(given).encode(), name or "a.json"))


def findings(hpo, given, name=None):
    """Return each patient's id with their observed and excluded terms, as scoring gets them."""
    found = []
    for case in cases(given, name):
        if isinstance(case, BrokenCase):
            raise InputError(str(case))
        patient, _ = resolve_findings(case, hpo)
        found.append(
            (case.id, *({hpo.id(term) for term in terms} for terms in (patient.observed, patient.excluded)))
        )
    return found


def coded(code, display=""):
    return {"coding": [{"code": code, "display": display}]}


def observation(term, **more):
    return {"resourceType": "Observation", "code": coded(term), "subject": {"reference": "Patient/p"}, **more}


def bundle(*resources):
    return {"resourceType": "Bundle", "entry": [{"resource": resource} for resource in resources]}


def beside_a_seizure(**more):
    return bundle(observation(A), observation(C) | more)


def component(code, display, **value):
    return [{"code": coded(code, display), **value}]


def face2gene(term, present):
    return {"is_present": present, "feature": {"hpo_id": str(int(term[3:])), "hpo_full_id": term}}


A_WITHOUT_C = [
    f"Individual ID\tHPO Terms (present)\tHPO Terms (absent)\np\t{A} (Seizure)\t{C} (Arachnodactyly)",
    f"Patient no.,Positive findings,Negative findings\np,{A},{C}",
    f"id,HPO,HPO not observed\np,{A},{C}",
    f"id,HPO 1,HPO 2,Ruled out\np,{A},,{C}",
    f"id,hpo,Present (Y/N)\np,{A},Y\np,{C},N",
    f"id,hpo,Present/Absent\np,{A},Present\np,{C},Absent",
    f"id,hpo,negated\np,{A},\np,{C},NOT",
    f"id,hpo,is_excluded\np,{A},FALSE\np,{C},TRUE",
    f"id,term_id,label,observed\np,{A},Seizure,1\np,{C},Arachnodactyly,0",
    f"id,participant_id,term_id,presence,ontology\n1,p,{A},Present,HPO\n2,p,{C},Absent,HPO",
    f"id,hpo,status\np,{A};{A},present\np,{C},ruled out",
    f"id,Seizure ({A}),Arachnodactyly ({C})\np,observed,excluded",
    f"p1\t{A}\tpresent\np1\t{C}\tabsent",
    f"hpo\n{A}\nExcluded\n{C}",
    f"{A}\n# absent\n{C}",
    f"{A}\nNOT {C}",
    f"+ {A}\n- {C}",
    f"Present: {A}\nAbsent: {C}",
    f",{A},{C}\np,1,0",
    [{"id": "p", "hpo": A, "present": True}, {"id": "p", "hpo": C, "present": False}],
    {"hpo": [{A: "yes"}, {C: "no"}]},
    f"HPO ID,Name,Status\n{A},Seizure,present\n{C},Arachnodactyly,absent",
    {"hpo": {"present": [A], "absent": [C]}},
    {"hpo": {A: True, C: False}},
    {"phenotypes": [{"id": A, "status": "observed"}, {"id": C, "status": "not_observed"}]},
    [{"id": A, "label": "Seizure"}, {"id": C, "negated": True}],
    {
        "individualId": "p",
        "features": [{"id": A}],
        "absentFeatures": [{"id": C}],
        "candidateGenes": [{"gene": "X"}],
    },
    {"patient": {"id": "p", "features": [{"id": A}, {"id": C, "observed": "no"}]}},
    {
        "lab_case_id": 1,
        "case_data": {"case_id": "p", "selected_features": [face2gene(A, "1"), face2gene(C, "0")]},
    },
    {
        "external_id": "p",
        "features": [{"id": A, "type": "phenotype", "observed": "yes"}],
        "prenatal_perinatal_phenotype": {
            "prenatal_phenotype": [],
            "negative_prenatal_phenotype": [{"id": C}],
        },
    },
    {"subject": {"phenotypicFeatures": [{"type": {"id": A}}, {"type": {"id": C}, "excluded": True}]}},
    {"phenotypicFeatures": [{"type": {"id": A}, "novel": "a"}, {"type": {"id": C}, "observed": False}]},
    {"phenotypicFeatures": [{"featureType": {"id": A}}], "excludedPhenotypicFeatures": [{"type": {"id": C}}]},
    beside_a_seizure(component=component("260411009", "", valueCodeableConcept=coded("LA9634-2"))),
    beside_a_seizure(component=component("x", "Finding context", valueCodeableConcept=coded("410516002"))),
    beside_a_seizure(component=component("x", "Present", valueBoolean=False)),
    beside_a_seizure(modifierExtension=[{"url": "http://a/negation", "valueBoolean": True}]),
    beside_a_seizure(valueInteger=0),
    beside_a_seizure(code=coded("373572006", "Clinical finding absent"), valueCodeableConcept=coded(C)),
    observation(
        "panel", component=component(A, "", valueBoolean=True) + component(C, "", valueBoolean=False)
    ),
]


@pytest.mark.parametrize("given", A_WITHOUT_C, ids=range(len(A_WITHOUT_C)))
def test_an_absent_finding_is_excluded(hpo, given):
    assert [terms for _, *terms in findings(hpo, given)] == [[{A}, {C}]]


C_IN_DOUBT = [
    f"id,hpo,HPO of mother\np,{A},{C}",
    f"id,hpo,Suspected findings\np,{A},{C}",
    f"id,hpo,status\np,{A},present\np,{C},",
    f"id,hpo,present\np,{A},x\np,{C},",
    f"id,hpo,status\np,{A},present\np,{C},suspected",
    f"id,hpo,comment\np,{A},since birth\np,{C},ruled out",
    f"id,hpo,notes\np,{A},\np,{C},in mother only",
    f"id,hpo,label\np,{A},Seizure\np,{C},No arachnodactyly",
    *(
        f'id,hpo\np,"{A}; {doubted}"'
        for doubted in (f"{C}?", f"-{C}", f"{C} (mother)", f"{C} ruled out", f"{C}=0")
    ),
    f'id,hpo\np,"Present: {A}; Absent: {B}, {C}"',
    'id,hpo\np,"Seizure; no ataxia, arachnodactyly"',
    f"id,hpo,frequency\np,{A},1/1\np,{C},0/1",
    f"[x] {A}\n[ ] {C}",
    {"hpo": [A, {"id": C, "present": None}]},
    {"hpo": [A, "Absent:", C]},
    {"hpo": [A, {"id": C, "vorhanden": "ja"}]},
    {"hpo": [A], "family_history": {"mother": [C]}},
    {"phenotypicFeatures": [{"type": {"id": A}}, {"type": {"id": C}, "confirmed": False}]},
    {"phenotypicFeatures": [{"type": {"id": A}}, {"type": {"id": C}, "modifiers": [{"label": "Absent"}]}]},
    {"phenotypicFeatures": [{"type": {"id": A}}, {"type": {"id": C}, "excluded": True, "negated": False}]},
    beside_a_seizure(component=component("x", "Befund", valueString="fehlt")),
    beside_a_seizure(valueQuantity={"value": 0}),
    beside_a_seizure(note=[{"text": "Ruled out on examination"}]),
    beside_a_seizure(modifierExtension=[{"url": "http://a/b", "valueBoolean": True}]),
    beside_a_seizure(
        code=coded("10157-6", "History of family member diseases"), valueCodeableConcept=coded(C)
    ),
    beside_a_seizure(resourceType="Condition", verificationStatus=coded("provisional")),
]


@pytest.mark.parametrize("given", C_IN_DOUBT, ids=range(len(C_IN_DOUBT)))
def test_a_finding_in_doubt_is_not_counted_and_gets_a_warning(hpo, given):
    [case] = cases(given)
    patient, ledger = resolve_findings(case, hpo)
    assert [hpo.id(term) for term in patient.observed] == [A]
    assert any(entry.unresolved for entry in ledger)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (f"Family ID,Individual ID,HPO Terms (present)\nF1,kid1,{A}\nF1,kid2,{B}", ["kid1", "kid2"]),
        (f"Family,Individual,hpo\nF1,1,{A}\nF2,1,{B}", ["F1/1", "F2/1"]),
        (f"Case,Individual,hpo\nF1,a,{A}\nF1,b,{B}", ["a", "b"]),
        (f"Patient name,hpo\nAda,{A}\nBo,{B}", ["Ada", "Bo"]),
        (f"family,hpo\nF1,{A}\nF1,{B}", ["a-2", "a-3"]),
        (f"id,hpo\n#a1,{A}\n# exported on Monday, by us\n# 2,{B}", ["#a1", "# 2"]),
        (f"101\t{A}\n102\t{B}", ["101", "102"]),
        (f"Patient 1: {A}\nPatient 2: {B}", ["Patient 1", "Patient 2"]),
        (f"P1 {A}\nP2 {B}", ["P1", "P2"]),
    ],
)
def test_patients_stay_apart(hpo, text, ids):
    assert findings(hpo, text) == [(ids[0], {A}, set()), (ids[1], {B}, set())]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (f"Name,hpo\nAda,{A}\nBo,{B}", "may be two patients"),
        (f"Kind,hpo\nAda,{A}\nBo,{B}", "head it 'id'"),
        (f"Ada: {A}\nBo: {B}", "may be two patients"),
        ("Name,hpo\nAda,Seizure\nBo,Ataxia", "head it 'id'"),
        (f"id,hpo,type\np1,{A};{B},observed\np2,{A};{C},excluded", "'type' may say"),
        ({"hpo": [A, C], "status": ["present", "absent"]}, "does not answer"),
        (f"Clinic,hpo\nC1,{A}\nC1,{B}", "one patient's or several"),
        (f"Present,Absent\n{A},{C}\n{B},", "one patient's or several"),
        (f"id,hpo\np1,{A}\n,{B}", "Row 3 has no id"),
        (f"id,hpo,sex\np1,{A},F\np1,{B},M", "'female' and 'male'"),
        (f"id,hpo,Befund\np1,{A},ja\np1,{B},fehlt", "'Befund' may say"),
        (f"id,hpo,status\np1,{A},fehlt", "'fehlt' does not answer"),
        (f"id,hpo,excluded\np1,{A},{B},{C}", "more cells"),
        (f"id,hpo\np1,{A}\n\nExcluded findings\np1,{C}", "another table"),
        (f"id,hpo\np1,{A}\n\nid,absent\np1,{C}", "another table"),
        (f"Ada\t{A}\nBo\t{B}", "may be two patients"),
        (f"{A}\tP1\n{B}\tP2", "may be two patients"),
        (f"1\t{A}\n2\t{B}", "may number patients"),
        (f"Ada\n{A}\n\nBo\n{B}", "'Bo'"),
        (f"# patient 1\n{A}\n# patient 2\n{B}", "patient 2"),
        (f"{A}\nFamily history:\n{B}", "Family history"),
        (f"F1\tkid\tdad\tmum\t2\t2\t{A},{B}\nF1\tmum\t0\t0\t2\t1\t{C}", "header"),
        (f"F1 kid 0 0 2 2 {A}\nF1 mum 0 0 2 1 {C}", "header"),
        (b"id: p\nhpo: [HP:0001250]\nhpo: [HP:0001251]", "twice"),
        ({"cases": [{"hpo": [A]}], "genes": ["FBN1"]}, "within each case"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_could_be_read_two_ways_is_refused(hpo, given, cause):
    with pytest.raises(InputError, match=cause):
        findings(hpo, given, "a.yaml" if isinstance(given, bytes) else None)


def test_fhir_resources_join_only_on_an_id():
    nameless = [{"resourceType": "Observation", "code": coded(term)} for term in (A, B)]
    twins = [bundle({"resourceType": "Patient", "id": "p"}, observation(term)) for term in (A, B)]
    for resources in (nameless, twins):
        assert [case.hpo for case in cases("\n".join(map(json.dumps, resources)), "a.ndjson")] == [(A,), (B,)]


def test_a_merged_cell_is_the_id_of_its_rows_and_another_sheet_is_named():
    book = openpyxl.Workbook()
    for row in (["id", "hpo"], ["p1", A], [None, B], ["p2", C]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("Mothers").append(["p1", C])
    book.save(data := io.BytesIO())
    first, second = cases(data.getvalue(), "a.xlsx")
    assert (first.hpo, second.hpo) == ((A, B), (C,))
    assert [(entry.given, entry.fate) for entry in first.passed_over] == [("Mothers", Fate.UNKNOWN)]


def test_a_row_without_genes_is_not_ranked_against_the_genome():
    assert [case.candidates for case in cases(f"id,hpo,genes\np1,{A},FBN1\np2,{B},\np3,{C},NA")] == [
        ("FBN1",),
        (),
        (),
    ]
    assert [case.candidates for case in cases(f"id,hpo,genes\np1,{A},\np2,{B},")] == [None, None]


@pytest.mark.parametrize(
    "text", ["[Draft] She has seizures.", f"No seizures ({A})", f"Mother: ataxia ({B})\nSeizure ({A})"]
)
def test_prose_is_a_note(text):
    assert [(case.text, case.hpo) for case in cases(text, "a.txt")] == [(text, ())]


def test_an_id_that_starts_like_a_comment_keeps_its_note():
    assert [case.id for case in cases("id,text\n#a7,She has seizures.\nb8,He has ataxia.")] == ["#a7", "b8"]


@pytest.mark.parametrize(
    "given",
    [
        f"{A} Scoliosis",
        f"{A}\tScoliosis",
        f"id,hpo,term name\np,{A},Scoliosis",
        {"hpo": [{"id": A, "label": "Scoliosis"}]},
    ],
)
def test_an_id_and_a_label_that_disagree_get_a_warning(hpo, given):
    patient, ledger = resolve_findings(cases(given)[0], hpo)
    assert [hpo.id(term) for term in patient.observed] == [A]
    assert ["disagree" in entry.reason for entry in ledger if entry.unresolved] == [True]


def test_an_exact_label_needs_no_message(hpo):
    _, [entry] = resolve_findings(case_from_mapping({"hpo": ["arachnodactyly"]}), hpo)
    assert (entry.fate, entry.resolved) == (Fate.USED, C)


def test_phenotips_fields_keep_their_own_meaning():
    genes = [{"gene": "TTN", "status": "candidate"}, {"gene": "FBN1", "status": "solved"}]
    record = {
        "id": "P0000001",
        "external_id": "kid",
        "features": [{"id": C, "observed": "yes"}],
        "genes": genes,
    }
    record |= {
        "date": "2016-05-06T18:24:57.000Z",
        "notes": {"family_history": "a"},
        "disorders": [{"id": "MIM:154700"}],
    }
    case = case_from_mapping(record, answers=True)
    assert (case.id, case.candidates, case.gene, case.disease, case.date) == (
        "kid",
        None,
        "FBN1",
        "OMIM:154700",
        "",
    )


def test_a_saved_case_comes_back_whole():
    persons = [
        {"individualId": "kid", "maternalId": "mum", "affectedStatus": "AFFECTED"},
        {"individualId": "mum"},
    ]
    panel = {"genes": ["FBN1", "TTN"], "ratings": {"FBN1": "green"}}
    packet = {"subject": {"id": "kid"}, "phenotypicFeatures": [{"type": {"id": A}}], "ward": 3}
    more = {"pedigree": {"persons": persons}, "gene_lists": [panel], "corrections": {A: "excluded"}}
    case = case_from_mapping({"proband": packet, **more})
    assert case.pedigree and case.gene_lists[0].panel and case.corrections and case.passed_over
    assert case_from_mapping(json.loads(json.dumps(case_record(case)))) == case


def test_the_exports_among_the_samples_are_read(hpo, shared):
    marfan = ("kid1", {C, "HP:0001083"}, {"HP:0001249"})
    expected = {
        "seqr-family.tsv": [marfan, ("kid2", {A}, set())],
        "phenotips.json": [marfan],
        "face2gene.json": [("1", {C}, {A})],
        "nested-features.json": [("a", {C}, set())],
    }
    for name, patients in expected.items():
        assert findings(hpo, (shared / "samples/faults" / name).read_bytes(), name) == patients


@pytest.mark.parametrize("heading", ["present", "excluded"])
def test_a_spreadsheets_own_words_for_true_and_false_are_read(hpo, heading):
    expected = ({A}, {B}) if heading == "present" else ({B}, {A})
    assert findings(hpo, f"id;hpo;{heading}\np;{A};WAHR\np;{B};FALSCH") == [("p", *expected)]


@pytest.mark.parametrize(
    "text",
    [
        f"id,hpo,present\np,{A},tak\np,{B},nie",
        f"id,HPO present,hpo\np,tak,{A}\np,nie,{B}",
        f"id,hpo,excluded\np,{A},F\np,{B},T",
        f"Patient name,Date of birth,hpo\nJ Smith,2001-01-01,{A};{C}\nJ Smith,1970-02-02,{B}",
    ],
)
def test_unknown_answers_and_namesakes_are_refused(hpo, text):
    with pytest.raises(InputError, match=r"does not answer|their own id"):
        findings(hpo, text)


@pytest.mark.parametrize(
    ("heading", "excluded"), [("HPO-", {B}), ("HPO (\u2212)", {B}), ("!hpo", {B}), ("HPO terms?", set())]
)
def test_a_sign_in_a_heading_counts(hpo, heading, excluded):
    assert findings(hpo, f"id,HPO+,{heading}\np,{A},{B}") == [("p", {A}, excluded)]
    assert findings(hpo, {"id": "p", "hpo": [A], heading: [B]}) == [("p", {A}, excluded)]


def test_a_second_row_of_headings_that_says_absent_is_refused():
    with pytest.raises(InputError, match="starts another table"):
        cases(f",Present,Absent\nid,hpo,hpo\np,{A},{B}")


@pytest.mark.parametrize("id", ["#REF!", "TBD"])
def test_what_stands_for_an_id_joins_no_rows(id):
    assert len(cases(f"id,hpo\n{id},{A};{C}\n{id},{B}")) == 2


def test_a_hidden_sheet_is_named():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for sheet in (book.active, book.create_sheet("Last year")):
        sheet.append(["id", "hpo"])
        sheet.append([sheet.title, A])
    sheet.sheet_state = "hidden"
    book.save(data)
    [case] = cases(data.getvalue(), "a.xlsx")
    assert [entry.given for entry in case.passed_over] == ["Last year"]


@pytest.mark.parametrize("text", [f"{A} +\n{B} -", f"{A}\t+\n{B}\t-", f"{A}\n✗ {B}", f"{A}\t✓\n{B}\t✗"])
def test_a_mark_beside_a_listed_id_can_deny_it(hpo, text):
    assert findings(hpo, text, "a.txt") == [("a", {A}, {B})]


@pytest.mark.parametrize("field", ["genes", "candidates"])
def test_null_genes_are_named_and_beside_other_lists_are_an_empty_one(field):
    def lines(*lists):
        return "".join(json.dumps({"hpo": [A], field: genes}) + "\n" for genes in lists)

    for case in cases(lines(None, None), "a.jsonl"):
        assert case.candidates is None and [entry.unresolved for entry in case.passed_over] == [True]
    assert [case.candidates for case in cases(lines(None, ["FBN1"], None), "a.jsonl")] == [(), ("FBN1",), ()]
