import shutil

import pytest

from ranker.features.model.catalogue.mlflow_store import connect
from ranker.features.model.stored import save_model
from ranker.training.data.importing import import_files
from ranker.training.data.local_library import local_library
from ranker.training.renewal import refreshed
from ranker.training.train import Training
from tests import invented


def settle(patch, folder):
    patch.chdir(folder)
    patch.setenv("RANKER_HOME", str(folder / "home"))
    patch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{folder}/mlflow.db")


@pytest.fixture(scope="session")
def laboratory(tmp_path_factory):
    """An invented laboratory's data and empty MLflow store, a trained model `old`, and its refresh `new`.

    `new` knows ten more genes from HPO, and solved cases that give TOY1 the findings of TOY2.
    """
    folder = tmp_path_factory.mktemp("laboratory")
    cases = invented.solved_cases(60)
    later = [case | {"gene": "TOY1"} for case in invented.solved_cases(3, "later", [1])]
    with pytest.MonkeyPatch.context() as patch:
        settle(patch, folder)
        for files, solved in ((invented.published(), cases), (invented.published("2025-01-16", 60), later)):
            offered = tmp_path_factory.mktemp("offered")
            import_files([invented.write(offered, files | {"ours.jsonl": invented.json_lines(solved)})], None)
            if solved is cases:
                trained = Training(local_library()).run("old", measured=False)
                old = save_model(trained.contents, trained.manifest, folder / "old")
        save_model(*refreshed(old, local_library()), folder / "new")
        with connect():
            pass
    held_out = invented.solved_cases(30, "held", range(45, 60))
    return invented.write(folder, {"held.jsonl": invented.json_lines(held_out)})


@pytest.fixture
def place(laboratory, tmp_path, monkeypatch):
    """Work in a copy of the laboratory."""
    settle(monkeypatch, shutil.copytree(laboratory, tmp_path / "place"))
    return tmp_path / "place"
