import json

import pytest
from typer.testing import CliRunner

from ranker.cli import app
from ranker.training.data import DataFolder, Kind
from tests import invented
from tests.loopback import publisher


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RANKER_HOME", str(tmp_path / "home"))


def data(*arguments, **options):
    return CliRunner().invoke(app, ["data", *map(str, arguments)], **options)


def test_import_says_what_it_took_passed_over_and_refused(tmp_path):
    files = invented.published() | {"minutes.docx": "x", "HuRI.tsv": "<html>"}
    result = data("import", invented.write(tmp_path / "files", files))
    assert [line.split()[:3] for line in result.stdout.splitlines() if "hp.obo" in line] == [
        ["taken", "hpo_ontology", "2024-03-06"]
    ]
    assert "minutes.docx: not a file that ranker reads" in result.stdout
    assert "HuRI.tsv is a web page" in result.stderr and result.exit_code == 2


def test_a_folder_with_nothing_to_import_is_an_error(tmp_path):
    assert "Nothing in" in str(data("import", invented.write(tmp_path / "files", {"a.md": "x"})).exception)


def test_status_shows_release_age_and_licence_and_warns_of_old_knowledge(tmp_path):
    assert "Nothing is imported" in data("status").stderr
    data("import", invented.write(tmp_path / "files", invented.published("2020-01-01")))
    result = data("status")
    [row] = [line for line in result.stdout.splitlines() if line.startswith("g2p")]
    assert all(cell in row for cell in ("DDG2P", "2020-01-01", "years", "CC BY 4.0"))
    assert "over a year old" in result.stderr
    assert len(json.loads(data("status", "--json").stdout)) == 7


def test_status_can_find_a_decayed_file(tmp_path):
    data("import", invented.write(tmp_path / "files", invented.published()))
    assert data("status", "--verify").exit_code == 0
    DataFolder.open().latest(Kind.HGNC).path.write_text("decayed")
    assert "hgnc_complete_set.txt" in str(data("status", "--verify").exception)


def test_update_warns_of_an_optional_source_and_fails_for_a_required_one():
    with publisher(invented.published()) as server:
        result = data("update", "--mirror", server.address, "--skip", "clinvar")
        assert result.exit_code == 0 and "Warning: gnomad was left as it was" in result.stderr
        assert DataFolder.open().latest(Kind.G2P) and not DataFolder.open().latest(Kind.CLINVAR)
        del server.files["hp.obo"]
        result = data("update", "--mirror", server.address, "--only", "hpo")
    assert result.exit_code == 2 and "Error: hpo_ontology was left as it was" in result.stderr


def test_removing_all_of_a_laboratorys_cases_asks_first(tmp_path):
    files = invented.published() | {"ours.jsonl": invented.json_lines(invented.solved_cases(3))}
    data("import", invented.write(tmp_path / "files", files))
    data("remove", "lab_cases", input="n\n")
    assert DataFolder.open().latest(Kind.LAB_CASES).records == 3
    data("remove", "lab_cases", "--yes")
    assert not DataFolder.open().files(Kind.LAB_CASES)
