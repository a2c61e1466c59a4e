import os
import re
import socket
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timedelta

import mlflow
import pandas as pd
import pytest

from ranker.api import Ranker
from ranker.features.model.catalogue.lookup import resolve_model
from ranker.features.model.catalogue.mlflow_store import connect, local_path
from ranker.features.model.stored import read_manifest
from ranker.features.support.errors import InputError
from ranker.training.evaluation import measure, summary
from ranker.training.tracking import artifacts
from ranker.training.tracking.pages import description
from ranker.training.tracking.registry import point_alias, register
from ranker.training.tracking.runs import log_experiment, log_model
from tests.chromium import open_browser
from tests.loopback import closed_port
from tests.ranker.clinic import ATAXIA, CASE, FOCAL_SEIZURE, clinic_model
from tests.training.outcomes import outcomes_of

REPORT = measure(outcomes_of({"forest": [1, 2, 30, 60], "resnik (HPO)": [5, 5, 5, 99]}))


@pytest.fixture(scope="module")
def model(hpo, tmp_path_factory):
    return clinic_model(hpo, tmp_path_factory.mktemp("model"), "monthly")


def log(model, report=REPORT, send_patient_data=False, **stated):
    manifest = replace(model.manifest, holds_patient_data=True, **stated)
    return log_model(model.folder, manifest, report, send_patient_data=send_patient_data)


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    return tmp_path_factory.mktemp("workplace")


@pytest.fixture(scope="module")
def logged(workplace, model):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(workplace)
        started = datetime.now() - timedelta(minutes=7)
        return log_model(model.folder, model.manifest, REPORT, fitted={"prior/weight": 1.4}, started=started)


@pytest.fixture(autouse=True)
def at_work(workplace, logged, monkeypatch):
    monkeypatch.chdir(workplace)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """MLflow's own server, on a socket that is listening before it starts."""
    settings = {
        "_MLFLOW_SERVER_FILE_STORE": f"sqlite:///{tmp_path}/server.db",
        "_MLFLOW_SERVER_ARTIFACT_ROOT": "mlflow-artifacts:/",
        "_MLFLOW_SERVER_ARTIFACT_DESTINATION": str(tmp_path / "received"),
        "_MLFLOW_SERVER_SERVE_ARTIFACTS": "true",
        "MLFLOW_DISABLE_TELEMETRY": "true",
    }
    with socket.create_server(("127.0.0.1", 0)) as listening:
        script = (
            "import mlflow.server, werkzeug.serving as web\n"
            f"web.make_server('127.0.0.1', 0, mlflow.server.app, True, fd={listening.fileno()})"
            ".serve_forever()"
        )
        process = subprocess.Popen(
            [sys.executable, "-c", script], env=os.environ | settings, pass_fds=[listening.fileno()]
        )
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{listening.getsockname()[1]}")
    yield tmp_path / "received"
    process.kill()
    process.wait()


def test_a_run_has_a_description_its_true_duration_and_a_few_metrics(logged, model):
    with connect() as client:
        run = client.get_run(logged.id)
        curve = client.get_metric_history(logged.id, "all/recall_curve")
    assert run.info.status == "FINISHED" and run.info.end_time - run.info.start_time >= 7 * 60_000
    assert run.data.params["fitted/prior/weight"] == "1.4"
    assert run.data.metrics["all/recall_at_10"] == 50 and len(run.data.metrics) == 6
    assert [point.value for point in curve if point.step in (1, 2, 30)] == [25, 50, 75]
    assert all(
        words in run.data.tags["mlflow.note.content"] for words in (model.manifest.id, "4 solved cases")
    )


def test_a_run_lands_where_a_bare_mlflow_ui_looks_and_only_its_owner_can_read_it(logged, workplace):
    with connect() as client:
        stored = local_path(client.get_run(logged.id).info.artifact_uri)
    assert stored.is_relative_to(workplace / "mlruns") and os.environ["MLFLOW_DISABLE_TELEMETRY"] == "true"
    assert (stored / "report" / "cases.tsv").exists() and not logged.withheld
    assert not [
        path for path in (workplace / "mlflow.db", stored, *stored.rglob("*")) if path.stat().st_mode & 0o077
    ]
    assert "`mlflow ui` in this folder" in logged.directions


def test_simulated_patients_are_not_called_solved_cases(model):
    report = measure(replace(REPORT.outcomes, simulated=True))
    text = description(replace(model.manifest, simulated=True), report) + summary(report)
    assert "4 simulated patients" in text and "solved case" not in text


@pytest.fixture
def promoted(logged, model):
    with connect() as client:
        assert {register(client, logged.id, model.manifest.id, "") for _ in range(2)} == {"1"}
        point_alias(client, model.manifest.id)


def test_a_model_is_found_by_run_name_id_version_or_alias(logged, model, promoted):
    runs = [logged.id, logged.id[:8], f"runs:/{logged.id}/model", "monthly", model.manifest.id]
    versions = ["1", "v1", "models:/ranker/1", "latest", "models:/ranker/latest"]
    for name in [*runs, *versions, "promoted", "@promoted", "models:/ranker@promoted"]:
        assert read_manifest(resolve_model(name)).id == model.manifest.id
    assert resolve_model(str(model.folder)) == model.folder


@pytest.mark.parametrize("name", ["models:/ranker@promoted", "models:/ranker/latest", "runs:/{}/model"])
def test_pyfunc_loads_the_model_and_ranks_a_frame_as_ranker_does(logged, model, promoted, workplace, name):
    mlflow.set_tracking_uri(f"sqlite:///{workplace}/mlflow.db")
    try:
        loaded = mlflow.pyfunc.load_model(name.format(logged.id))
    finally:
        mlflow.set_tracking_uri(None)
    cases = pd.DataFrame([CASE, {"hpo": f"{ATAXIA}; {FOCAL_SEIZURE}", "candidates": "LONG1, FIT1"}])
    ranked = loaded.predict(cases)
    assert ranked["score"][:5].tolist() == [gene.score for gene in Ranker(model).score(CASE).genes]
    leaders = loaded.predict(cases, params={"top": 1})
    assert leaders[["case", "gene"]].to_numpy().tolist() == [["p1", "LONG1"], ["1", "FIT1"]]
    with pytest.raises(InputError, match="Row 0"):
        loaded.predict(pd.DataFrame({"hpo": ["no such finding"]}))
    with pytest.raises(InputError, match="Row 1: The gene list is empty"):
        loaded.predict(pd.DataFrame([CASE, {"hpo": ATAXIA}]))


def test_a_run_of_an_earlier_release_becomes_loadable_when_it_is_promoted(logged, model):
    with connect() as client:
        flavour = local_path(client.get_run(logged.id).info.artifact_uri) / "model" / "MLmodel"
        flavour.unlink()
        assert resolve_model(logged.id) == flavour.parent
        register(client, logged.id, model.manifest.id, "")
    assert flavour.exists()


@pytest.mark.parametrize(
    "name", ["7", "@nobody", "models:/other/1", "models:/other/latest", "no/such/folder", "it's", "0" * 32]
)
def test_an_unknown_model_is_named(name):
    with pytest.raises(InputError, match="is not a model folder, nor a run"):
        resolve_model(name)


def test_a_mistyped_folder_creates_no_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError):
        resolve_model("modle")
    assert not list(tmp_path.iterdir())


def test_an_interrupted_run_is_no_model(model, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(artifacts, "write_report", interrupt)
    with pytest.raises(KeyboardInterrupt):
        log(model, name="interrupted")
    with pytest.raises(InputError):
        resolve_model("interrupted")


def test_an_experiment_logs_its_settings_and_figures():
    id = log_experiment("deeper trees", {"depth": 12}, {"all@10": 24.5}).id
    with connect() as client:
        data = client.get_run(id).data
    assert (data.params, data.metrics) == ({"depth": "12"}, {"all_at_10": 24.5})


def test_a_remote_server_gets_patient_rows_only_when_asked_and_the_link_opens_its_runs(server, model):
    def has_patients():
        files = [path for path in server.parent.rglob("*") if path.is_file()]
        return any(re.search(rb"patient-\d", path.read_bytes()) for path in files)

    kept = log(model)
    assert len(kept.withheld) == 2 and list(server.rglob("recall.tsv")) and not has_patients()
    with pytest.raises(InputError, match="was not sent"):
        resolve_model(kept.id)
    sent = log(model, None, send_patient_data=True)
    assert has_patients() and read_manifest(resolve_model(sent.id)).id == model.manifest.id
    with connect() as client:
        assert register(client, kept.id, "abc123", "") == "1"

    link = re.search(r"http://\S+", log(model, name="next").directions)[0]
    with open_browser() as browser:
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        page.set_default_timeout(90_000)
        page.goto(link)
        page.get_by_text("all/recall_at_10", exact=True).wait_for()
        page.get_by_role("link", name="next").wait_for()


def test_a_server_that_is_down_is_named_without_its_password(monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    with closed_port() as port:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://lab:secret@127.0.0.1:{port}")
        with pytest.raises(InputError, match=f"MLflow at http://127.0.0.1:{port} failed") as refusal:
            log_experiment("trial", {}, {})
    assert "secret" not in str(refusal.value)
