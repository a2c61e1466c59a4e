import os
from pathlib import Path

import pytest
from hypothesis import settings

from ranker.features.sources.bundled_hpo import bundled_hpo_folder
from ranker.features.vocabulary.obo import read_ontology

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """Keep every test away from the user's own data, and compile the built-in model once."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RANKER_HOME", str(home))
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        patch.setenv("no_proxy", "127.0.0.1")  # where the tests' own servers listen
        yield home


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.exists():
        pytest.skip("needs the third-party data in ../shared")
    return folder


@pytest.fixture(scope="session")
def hpo():
    """The real ontology, release 2025-01-16."""
    return read_ontology(bundled_hpo_folder() / "hp.obo")


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)
