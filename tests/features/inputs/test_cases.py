import datetime
import gzip
import io
import json
import zipfile
from dataclasses import replace

import openpyxl
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from ranker.features.inputs.case import BrokenCase, Case
from ranker.features.inputs.cases.files import case_from_mapping, cases_from_bytes, read_cases
from ranker.features.support.errors import InputError

A, B, C = "HP:0001250", "HP:0001251", "HP:0001166"
PLAIN = {"id": "007", "hpo": [A, B], "excluded": [C], "sex": "female", "age": "P6Y"}
CASE = Case("007", (A, B), (C,), sex="female", age="P6Y")


def read(text, name, **options):
    return list(cases_from_bytes(text.encode(), name, **options))


def packet(absent="excluded", **more):
    features = [{"type": {"id": A}}, {"type": {"id": B}, absent: False}, {"type": {"id": C}, absent: True}]
    subject = {"sex": "FEMALE", "timeAtLastEncounter": {"age": {"iso8601duration": "P6Y"}}}
    return {"id": "007", "subject": subject, "phenotypicFeatures": features, **more}


def solved(*findings, progress="SOLVED"):
    genomic = [{"interpretationStatus": status, "gene": {"symbol": gene}} for gene, status in findings]
    diagnosis = {"disease": {"id": "OMIM:1"}, "genomicInterpretations": genomic}
    return case_from_mapping(packet(interpretations=[{"progressStatus": progress, "diagnosis": diagnosis}]))


def observation(term, patient="Patient/p1", **more):
    code = {"coding": [{"system": "http://purl.obolibrary.org/obo/hp.owl", "code": term[3:]}]}
    return {"resourceType": "Observation", "code": code, "subject": {"reference": patient}, **more}


def concept(code):
    return {"coding": [{"code": code}]}


SNAKE = json.dumps(packet()).replace("phenotypicF", "phenotypic_f").replace("timeAtLastE", "time_at_last_e")
SAME_CASE = [
    ("a.json", json.dumps(PLAIN)),
    ("a.json", "\ufeff" + json.dumps([PLAIN], indent=2).replace("\n", "\r\n")),
    ("a.jsonl", "\n" + json.dumps(PLAIN) + "\n\n"),
    ("a.jsonl", json.dumps(PLAIN, indent=1)),
    ("stdin", json.dumps({"cases": [PLAIN]})),
    ("stdin", yaml.dump(PLAIN)),
    ("a.yml", f"id: 007\nhpo: [{A}, {B}]\nexcluded:\n- {C}\nsex: F\nage: 6\ndate: null"),
    ("a.json", json.dumps({"ID": "007", "HPO terms": f"{A}; {B}", "absent": C, "Gender": "F", "age": 6})),
    ("a.json", json.dumps(packet())),
    ("a.json", SNAKE),
    ("a.yaml", yaml.dump(packet("negated"))),
    ("a.json", json.dumps({"members": [packet()]})),
    ("a.csv", f'id,hpo,excluded,sex,age\n007,"{A},{B}",{C},female,P6Y'),
    ("a.csv", f"Our patients;;\n\nPatient ID;Sex;Age;Excluded;HPO\n007;F;6 years;{C};{A}, {B}\n;;;;\n"),
    ("a.txt", f"case\tHPO 1\tHPO 2\tHPO 3\texcluded\tsex\tage\n007\t{A}\t{B}\tNA\t{C}\tf\t6y"),
    ("a.tsv", f"id\thpo\tstatus\tsex\tage\n007\t{A}\tpresent\tf\t6\n007\t{B}\tyes\n007\t{C}\tabsent"),
    ("a.csv", f"MRN,hpo,excluded,sex,age\n007,{A},no,f,6\n007,{B},,f,6\n007,{C},TRUE,f,6"),
    ("a.csv", f"id,{A},{B},{C},HP:0000001,sex,age\n007,1,yes,0,NA,f,6"),
]


@pytest.mark.parametrize(("name", "text"), SAME_CASE, ids=range(len(SAME_CASE)))
def test_every_form_of_a_case_reads_alike(name, text):
    assert read(text, name) == [CASE]


def test_a_workbook_reads_like_its_table():
    book = openpyxl.Workbook()
    for row in (["Cohort"], [], ["id", "hpo", "date"], [12.0, f"{A}\n{B}", datetime.date(2022, 8, 15)]):
        book.active.append(row)
    book.save(data := io.BytesIO())
    assert list(cases_from_bytes(data.getvalue(), "a.xlsx")) == [Case("12", (A, B), date="2022-08")]


def test_plain_text_is_a_list_of_terms_rows_of_patients_or_a_note():
    assert read(f"Present:\n{A}\n{B}\nExcluded:\n{C}\n", "p.txt") == [Case("p", (A, B), (C,))]
    assert read(f"P1\t{A},{B}\nP2\t{C}", "p.tsv") == [Case("P1", (A, B)), Case("P2", (C,))]
    note = "Findings\nShe has seizures, ataxia.\n"
    assert read(note, "p.txt") == [Case("p", text=note)]


def test_patients_without_ids_are_not_joined():
    assert [case.hpo for case in read(f"hpo,gene\n{A},SCN1A\n{B},ATM", "a.csv")] == [(A,), (B,)]


def test_a_family_gives_its_proband_with_the_family_and_vcf_sample():
    files = [{"uri": "file:///no/such.vcf", "individualToFileIdentifiers": {"kid": "S1"}}]
    proband = packet(subject={"id": "kid"})
    case = case_from_mapping({"id": "F1", "proband": proband, "relatives": [packet()], "files": files})
    assert [entry.given for entry in case.passed_over] == ["relatives"]
    assert replace(case, passed_over=()) == Case("007", (A, B), (C,), sample="S1", subject="kid", group="F1")


def test_only_causal_genes_are_answers():
    case = solved(("A1", "REJECTED"), ("B1", "CAUSATIVE"), ("B1", "CAUSATIVE"), ("C1", "CANDIDATE"))
    assert (case.gene, case.other_genes, case.disease) == ("B1", (), "OMIM:1")
    assert solved(("A1", "CAUSATIVE"), ("B1", "CONTRIBUTORY")).other_genes == ("B1",)
    assert solved(("A1", "CONTRIBUTORY"), progress="UNSOLVED").gene == ""


def test_a_packet_is_dated_by_its_paper_and_not_by_its_creation():
    meta = {
        "created": "2025-01-01T00:00:00Z",
        "externalReferences": [{"id": "DOI:1"}, {"id": "PMID:35998000"}],
    }
    assert case_from_mapping(packet(metaData=meta)) == replace(CASE, paper="PMID:35998000", date="2022-08")
    assert case_from_mapping(packet(metaData=meta, date="2020-02")).date == "2020-02"


@pytest.mark.parametrize(
    "date",
    [
        "2022-08",
        "2022-08-15",
        "Aug 2022",
        "15 August 2022",
        "15/08/2022",
        "8/15/2022",
        "2022/8/3",
        "08.2022",
        44788,
    ],
)
def test_dates_that_leave_no_doubt_are_read(date):
    assert case_from_mapping({"hpo": [A], "date": date}, answers=True).date == "2022-08"


def test_an_ambiguous_date_stops_training_and_is_only_noted_for_scoring():
    record = {"hpo": [A], "date": "03/04/2022"}
    with pytest.raises(InputError, match=r"03/04/2022.*ambiguous.*2022-03 or 2022-04"):
        case_from_mapping(record, answers=True)
    assert "ambiguous" in case_from_mapping(record).passed_over[0].reason


@pytest.mark.parametrize(
    ("age", "duration"), [("18 months", "P18M"), ("2y 3m", "P2Y3M"), ("6,5", "P6.5Y"), ("old", "")]
)
def test_ages_become_durations(age, duration):
    case = case_from_mapping({"hpo": [A], "age": age})
    assert case.age == duration and bool(case.passed_over) == (not duration)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"hpos": [A]}, "'hpos'. Did you mean 'hpo'"),
        ({"hpo": [A], "exluded": [B]}, "'exluded'"),
        ({"hpo": [A], "gnes": ["FBN1"]}, "Did you mean 'genes'"),
        ({"symptoms": [A]}, "'symptoms'"),
        ({"hpo": [{"": None}]}, "needs one 'id'"),
        ({"hpo": [[A]]}, "'hpo' must list terms"),
        ({"hpo": [A], "candidates": {"FBN1": 1}}, "'candidates'"),
        ({"subject": {}, "phenotypicFeatrues": [1]}, "'phenotypicFeatrues'"),
        ({"phenotypicFeatures": [{"type": {"id": A}, "exluded": True}]}, "'exluded'"),
        ({"phenotypicFeatures": [{"type": {"id": A}, "excluded": "maybe"}]}, "true or false"),
        ({"members": [packet(), packet()]}, "2 patients"),
    ],
)
def test_a_faulty_field_is_named(record, cause):
    with pytest.raises(InputError, match=cause):
        case_from_mapping(record)


def test_an_unknown_field_is_noted():
    assert case_from_mapping({"hpo": [A], "ward": 3}).passed_over[0].given == "ward"


@pytest.mark.parametrize(
    "absence",
    [
        {"extension": [{"url": "x/phenotype-status", "valueCodeableConcept": concept("723511001")}]},
        {"valueCodeableConcept": concept("LA9634-2")},
        {"valueBoolean": False},
        {"interpretation": [concept("NEG")]},
        {"resourceType": "Condition", "verificationStatus": concept("refuted")},
    ],
)
def test_a_refuted_fhir_finding_is_excluded_and_a_doubtful_one_set_aside(absence):
    resources = [
        observation(
            A, "urn:uuid:1", extension=[{"url": "x/onset", "valueCodeableConcept": concept("HP:0003577")}]
        ),
        observation(B, **absence),
        observation(C, status="entered-in-error"),
        observation(C, valueCodeableConcept=concept("unsure")),
    ]
    entries = [{"resource": resource} for resource in resources]
    entries.append(
        {"fullUrl": "urn:uuid:1", "resource": {"resourceType": "Patient", "id": "p1", "gender": "male"}}
    )
    case = case_from_mapping({"resourceType": "Bundle", "entry": entries})
    assert (case.id, case.hpo, case.excluded, case.sex, len(case.passed_over)) == (
        "p1",
        (A,),
        (B,),
        "male",
        3,
    )


def test_fhir_lines_are_gathered_by_patient():
    lines = [observation(A), observation(B, "Patient/p2"), observation(C)]
    assert read("\n".join(map(json.dumps, lines)), "a.ndjson") == [Case("p1", (A, C)), Case("p2", (B,))]


def test_a_broken_line_is_named_and_the_rest_are_read():
    broken, unnamed, good = read(f'{{"hpo": [\n{{"hpo": ["{A}"]}}\n{json.dumps(PLAIN)}', "a.jsonl")
    assert str(broken).startswith("a.jsonl, line 1: Not valid JSON")
    assert (unnamed.id, good) == ("a-2", CASE)


def test_a_stray_byte_breaks_only_its_own_line():
    good, broken = cases_from_bytes('{"text": "≤ 3"}\n'.encode() + b'{"text": "caf\xe9"}\n', "a.jsonl")
    assert good.text == "≤ 3" and "UTF-8" in broken.message


def test_a_folder_and_a_zip_give_every_case_and_skip_litter(tmp_path):
    files = {
        "a.json": json.dumps(PLAIN),
        "sub/b.json": "",
        "sub/._c.json": "\0",
        "README.txt": "x",
        "d.png": "x",
    }
    (tmp_path / "cases/sub").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "cases.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
            (tmp_path / "cases" / name).write_text(text)
    for path in ("cases", "cases.zip"):
        good, broken = read_cases(tmp_path / path)
        assert good == CASE and "b.json is empty" in str(broken)


def test_cada_rows_are_solved_cases_of_their_clinic():
    [case] = read(f"Patient:1\tunknown\tEntrez:2200\t{A},{B}\tlab\tcity\t1\t2\t3\t4\n", "a.tsv")
    assert case == Case("Patient:1", (A, B), gene="Entrez:2200", date="2021-03", cohort="cada/city/lab")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", "[" * 100_000, "nested"),
        ("a.yaml", "[" * 200 + "]" * 200, "nested"),
        ("a.yaml", "a: &a [1]\nb: [" + "*a," * 2000 + "]", "aliases"),
        ("a.json", f'{{"hpo": ["{A}"], "hpo": ["{B}"]}}', "twice"),
        ("a.csv", f"hpo,id\n{A},{B},p1", "more cells"),
    ],
    ids=range(5),
)
def test_a_document_that_cannot_be_trusted_is_refused(name, text, cause):
    [broken] = read(text, name)
    assert isinstance(broken, BrokenCase) and cause in broken.message


def test_bombs_are_refused():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.json", b" " * 20 * 2**20)
    for name, bomb in {"a.zip": data.getvalue(), "a.jsonl.gz": gzip.compress(b" " * 2**20) * 2000}.items():
        with pytest.raises(InputError, match="unpacks to over"):
            list(cases_from_bytes(bomb, name))


KEYS = "id hpo excluded text age date gene candidates subject proband members phenotypicFeatures type "
KEYS += "interpretations diagnosis metaData resourceType entry resource code coding"


@given(
    st.recursive(
        st.none() | st.booleans() | st.floats() | st.sampled_from([A, "", "Bundle", "Observation", "\ud800"]),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    )
)
def test_any_json_gives_cases_or_a_message(document):
    try:
        cases = read(json.dumps(document), "a.json")
    except InputError as error:
        assert "a.json" in str(error)
    else:
        assert cases and all(isinstance(case, Case | BrokenCase) for case in cases)


def test_real_phenopackets_and_fhir_are_read(shared):
    counts = {"exomiser": (6, 0), "cohort": (3, 1), "family": (3, 1), "TPM3": (11, 9), "mcahs1": (10, 0)}
    for path in (shared / "samples/phenopackets").iterdir():
        case = next(read_cases(path))
        expected = next((count for word, count in counts.items() if word in path.name), (4, 0))
        assert (len(case.hpo), len(case.excluded)) == expected
    cases = list(read_cases(shared / "samples/fhir"))
    assert (len(cases), sum(len(case.hpo) for case in cases)) == (10, 47)
    [alone] = read_cases(shared / "samples/fhir/rarelink_patients.json")
    assert "no Observation" in alone.message
