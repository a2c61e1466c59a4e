import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from ranker import batch
from ranker.cli import app
from ranker.service import schemas
from ranker.service.work import answers
from tests.ranker.clinic import ARACHNODACTYLY, CASE, FAMILY_VCF, SCOLIOSIS, SEIZURE, TALL
from tests.ranker.service.family import TRIO_PED, TRIO_VCF


def test_score_answers_exactly_as_the_command_line_does_and_as_openapi_says(client, clinic, tmp_path):
    case = CASE | {"text": "Scoliosis. No seizures.", "candidates": [*CASE["candidates"], "NOSUCHGENE"]}
    (tmp_path / "case.json").write_text(json.dumps(case))
    options = ["--model", str(clinic.model.folder), "--format", "json", "--explain", "--diseases"]
    printed = CliRunner().invoke(app, ["score", str(tmp_path / "case.json"), *options]).stdout
    answer = client.post("/v1/score?explain=true&diseases=true", json=case).json()
    assert answer == json.loads(printed)
    assert schemas.Result.model_validate(answer).model_dump(mode="json") == answer


def test_a_phenopacket_is_a_case(client):
    packet = {"id": "k", "phenotypicFeatures": [{"type": {"id": id}} for id in CASE["hpo"]]}
    assert client.post("/v1/score?top=1", json=packet).json()["genes"][0]["gene"] == "LONG1"


def test_a_batch_keeps_its_order_and_goes_on_past_a_broken_case(client):
    cases = [{"hpo": CASE["hpo"]}, {"hpo": 5}, {"hpo": [SEIZURE]}]
    first, broken, last = client.post("/v1/batch", json={"cases": cases, "genes": CASE["candidates"]}).json()
    assert first["genes"] == client.post("/v1/score", json=CASE).json()["genes"]
    assert (broken["error"]["field"], last["case"], last["genes"][0]["gene"]) == ("hpo", "case-3", "FIT1")


def test_a_batch_refuses_null_genes_beside_a_case_that_has_a_list(client):
    lost = CASE | {"candidates": None}
    refused, ranked = client.post("/v1/batch", json=[lost, CASE]).json()
    assert refused["error"]["field"] == "candidates" and ranked["origin"] == "list"
    assert [answer["origin"] for answer in client.post("/v1/batch", json=[lost]).json()] == ["genome"]


def test_extract_gives_a_case_with_the_place_of_each_mention(client):
    text = "🙂 Scoliosis. No seizures."
    note = schemas.Findings(**client.post("/v1/extract", json={"text": text}).json())
    assert (note.hpo, note.excluded) == ([SCOLIOSIS], [SEIZURE])
    assert [text[mention.start : mention.end] for mention in note.mentions] == ["Scoliosis", "seizures"]


def test_a_correction_overrules_the_note(client):
    case = {"text": "Tall stature, scoliosis and arachnodactyly.", "candidates": CASE["candidates"]}
    corrected = case | {"corrections": {SCOLIOSIS: "excluded", ARACHNODACTYLY: "uncertain"}}
    meant = {"hpo": [TALL], "excluded": [SCOLIOSIS], "candidates": CASE["candidates"]}
    genes = [client.post("/v1/score", json=body).json()["genes"] for body in (corrected, meant, case)]
    assert genes[0] == genes[1] != genes[2]


def test_a_family_vcf_asks_for_the_patients_sample(client):
    asked = client.post("/v1/genes?name=a.vcf.gz", content=gzip.compress(FAMILY_VCF))
    assert (asked.status_code, asked.json()["samples"]) == (422, ["child", "mother"])
    genes = client.post("/v1/genes?name=a.vcf.gz&sample=child", content=gzip.compress(FAMILY_VCF)).json()
    assert genes["names"] == ["FIT1", "LONG1"]


@pytest.mark.parametrize("phenotype_only", [False, True])
def test_a_form_of_files_is_ranked_as_the_command_line_ranks_them(client, clinic, tmp_path, phenotype_only):
    files = [
        ("case", ("p1.json", json.dumps({"hpo": CASE["hpo"]}).encode())),
        ("genes", ("trio.vcf.gz", gzip.compress(TRIO_VCF))),
        ("genes", ("panel.txt", b"LONG1\nFIT1\nBLANK1\n")),
        ("ped", ("trio.ped", TRIO_PED)),
    ]
    arguments = ["score", "--model", str(clinic.model.folder), "--format", "json"]
    arguments += ["--phenotype-only"] * phenotype_only
    options = []
    for field, (name, data) in files:
        (tmp_path / name).write_bytes(data)
        options += [f"--{field}"] * (field != "case") + [str(tmp_path / name)]
    printed = json.loads(CliRunner().invoke(app, [*arguments, *options]).stdout)
    path = f"/v1/score?phenotype_only={phenotype_only}"
    assert client.post(path, files=files).json() == printed
    assert schemas.Result.model_validate(printed).model_dump(mode="json") == printed
    assert (printed["genes"][0]["variants"][0]["inherited"], printed["genes_ranked"]) == ("de novo", 2)

    whole = client.post("/v1/case", files=files).json()
    schemas.Case.model_validate(whole)
    assert client.post(path, json=whole).json() == printed


@pytest.mark.parametrize(
    ("files", "field"),
    [
        ({"genes": ("a.vcf", TRIO_VCF)}, "case"),
        ({"case": ("a.jsonl", f"{json.dumps(CASE)}\n" * 2)}, "case"),
        ({"case": (None, json.dumps(CASE)), "genes": ("a.vcf", TRIO_VCF)}, "sample"),
        ({"case": (None, json.dumps(CASE)), "genes": ("a.vcf", TRIO_VCF[:-9])}, "genes"),
        ({"case": (None, json.dumps(CASE)), "pedigree": ("a.ped", TRIO_PED)}, "body"),
    ],
)
def test_a_bad_form_is_refused_by_its_field(client, files, field):
    response = client.post("/v1/score", files=files)
    assert (response.status_code, response.json()["field"]) == (422, field)


def test_a_form_that_is_cut_short_is_refused(client):
    request = client.build_request(
        "POST", "/v1/score", files={"case": json.dumps(CASE).encode(), "genes": b"FIT1"}
    )
    headers = {"Content-Type": request.headers["Content-Type"]}
    assert client.post("/v1/score", content=request.read()[:-30], headers=headers).status_code == 422


def test_a_path_in_a_request_is_never_opened(client, tmp_path):
    (tmp_path / "genes.txt").write_text("LONG1\n")
    path = str(tmp_path / "genes.txt")
    assert client.post("/v1/genes", params={"name": path}, content=b"FIT1").json()["names"] == ["FIT1"]
    assert client.post("/v1/score", json=CASE | {"candidates": path}).json()["genes_ranked"] == 0
    parts = {"case": (None, json.dumps(CASE)), "genes": (None, path)}
    assert "LONG1" not in client.post("/v1/score", files=parts).text
    assert "LONG1" not in client.post("/v1/batch", json={"cases": [CASE], "genes": path}).text


def test_terms_model_health_metrics_and_reference(client, clinic):
    assert client.get("/v1/terms?q=arachnod").json()[0]["id"] == ARACHNODACTYLY
    assert client.get("/v1/model").json()["id"] == clinic.stamp.model_id
    assert client.get("/health").json() == {"status": "ok"}
    client.get("/patients/smith")
    metrics = client.get("/metrics").text
    assert 'ranker_requests_total{route="/v1/terms",status="200"}' in metrics
    assert "arachnod" not in metrics and "smith" not in metrics
    assert "/v1/score" in client.get("/openapi.json").json()["paths"]
    assert "://" not in client.get("/docs").text


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/v1/score", b"{'hpo'", "body"),
        ("/v1/score", b"", "body"),
        ("/v1/score", b"[" * 100_000, "body"),
        ("/v1/score", CASE | {"other": [[]] * answers.MOST_BRACKETS}, "body"),
        ("/v1/score", {}, "hpo"),
        ("/v1/score", {"hpo": ["HP:9999999"]}, "hpo"),
        ("/v1/score", {"text": "Nothing to report."}, "text"),
        ("/v1/score", CASE | {"text": 5}, "text"),
        ("/v1/score", CASE | {"excluded": {"a": 1}}, "excluded"),
        ("/v1/score", CASE | {"candidates": []}, "candidates"),
        ("/v1/score", CASE | {"corrections": {TALL: "maybe"}}, "corrections"),
        ("/v1/score?strict=true", CASE | {"candidates": ["NOSUCHGENE"]}, "candidates"),
        ("/v1/score?top=-1", CASE, "top"),
        ("/v1/score?diagnostic_yield=nan", CASE, "diagnostic_yield"),
        ("/v1/score?method=tarot", CASE, "method"),
        ("/v1/score?explian=true", CASE, "explian"),
        ("/v1/batch", {"cases": []}, "cases"),
        ("/v1/batch", {"cases": [CASE], "genes": {}}, "genes"),
        ("/v1/extract", {"text": "\0"}, "text"),
        ("/v1/extract", {"note": 1}, "text"),
        ("/v1/genes?name=a.xlsx", b"not a workbook", "body"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_by_its_field(client, path, body, field):
    response = client.post(path, content=body if isinstance(body, bytes) else json.dumps(body))
    assert (response.status_code, response.json()["field"]) == (422, field)


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "type"]), inner),
    max_leaves=4,
)


@given(
    st.sampled_from(["score", "report", "extract"]),
    st.dictionaries(st.sampled_from([*schemas.Case.model_fields]), VALUES, max_size=2),
)
def test_no_value_in_any_field_is_a_server_error(client, endpoint, fields):
    assert client.post(f"/v1/{endpoint}", content=json.dumps(CASE | fields)).status_code in (200, 422)


def test_the_report_of_a_large_vcf_lists_its_leaders_unless_all_are_asked_for(client, clinic, monkeypatch):
    monkeypatch.setattr(batch, "LARGE_VCF", 1)
    monkeypatch.setattr(batch, "LEADERS_OF_VCF", 1)
    files = {"case": (None, json.dumps({"hpo": CASE["hpo"]})), "genes": TRIO_VCF, "ped": TRIO_PED}
    case = client.post("/v1/case", files=files).content
    leaders, everyone = (
        answers.report(clinic, case, "application/json", schemas.Options(top=top)) for top in (None, 0)
    )
    assert leaders.count('class="gene"') == 1 < everyone.count('class="gene"')
