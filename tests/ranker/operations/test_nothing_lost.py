"""Kill each command that writes, fill the disk under it, and run two at once: a whole state is left.

With EVERY_MISHAP=1 they are struck at every change to the disk, not at a few random ones.
"""

import os
import random
import shutil

import pytest

from features.data import DataFolder
from tests import invented
from tests.loopback import publisher
from tests.mishaps import fill_disk, kill, start

MISHAPS = pytest.mark.parametrize("mishap", [kill, fill_disk])
NEWER = invented.published("2025-01-16", described=60) | {"hgnc_complete_set.txt": invented.hgnc(61)}


@pytest.fixture(autouse=True)
def place(tmp_path, monkeypatch):
    """The home and working directory, which a test can save and put back."""
    (tmp_path / "place").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RANKER_HOME", str(tmp_path / "place" / "home"))
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/place/mlflow.db")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "place"


def run(*arguments):
    ending = start(arguments)()
    assert ending.status == 0, ending.output
    return ending


def survives(mishap, arguments, state, place, points):
    """Strike at random changes to the disk. Each leaves the old state or the new, and a rerun the new."""
    saved = shutil.copytree(place, place.with_name("saved"))
    before, changes, after = state(), run(*arguments).changes, state()
    assert before != after
    struck = 0
    points = changes if os.environ.get("EVERY_MISHAP") else points
    for at in random.Random(0).sample(range(1, changes + 1), points):
        shutil.rmtree(place)
        shutil.copytree(saved, place)
        ending = start(arguments, mishap, at)()
        assert state() in ([after] if ending.status == 0 else [before, after]), (at, ending)
        assert ending.status in (0, 2, -9) and (ending.status != 2 or "Error" in ending.output), (at, ending)
        struck += ending.status != 0
        run(*arguments)
        assert state() == after
    assert struck


def data():
    files = DataFolder.open().catalogue
    assert all(file.is_intact() for file in files)
    return {(file.slot, file.sha256) for file in files}


def offered(folder, name):
    return invented.write(folder, {"ours.jsonl": invented.json_lines(invented.solved_cases(9, name))})


@MISHAPS
def test_an_import_survives(mishap, place, tmp_path):
    run("data", "import", invented.write(offered(tmp_path / "old", "old"), invented.published()))
    newer = invented.write(offered(tmp_path / "new", "new"), NEWER)
    survives(mishap, ["data", "import", newer], data, place, points=6)


@MISHAPS
def test_an_update_survives(mishap, place, tmp_path):
    run("data", "import", invented.write(tmp_path / "old", invented.published()))
    with publisher(NEWER) as server:
        arguments = ["data", "update", "--mirror", server.address, "--only", "hpo", "--only", "hgnc"]
        survives(mishap, arguments, data, place, points=4)


def test_first_imports_at_once_lose_nothing_of_each_other(tmp_path):
    folders = [invented.write(offered(tmp_path / name, name), invented.published()) for name in "abc"]
    assert [wait().status for wait in [start(["data", "import", folder]) for folder in folders]] == [0, 0, 0]
    assert DataFolder.open().latest("lab_cases").records == 27 and len(data()) == 8
