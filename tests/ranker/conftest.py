import pytest

from ranker import Ranker
from tests.ranker.clinic import clinic_model


@pytest.fixture(scope="session")
def clinic(hpo, tmp_path_factory):
    """A ranker of a few invented diseases."""
    return Ranker(clinic_model(hpo, tmp_path_factory.mktemp("clinic")))
