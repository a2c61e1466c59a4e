"""What a laboratory stored in any format must work in every later release. If these fail, mend the code."""

import json
import shutil
from pathlib import Path

import pytest

from ranker.api import Ranker
from ranker.features.model.migration import FORMAT_1
from ranker.features.model.stored import save_model
from ranker.training.data import DataFolder
from ranker.training.data.importing import import_files
from ranker.training.data.local_library import local_library
from ranker.training.renewal import refreshed
from tests import invented


@pytest.fixture(params=[1, 2])
def home(request, tmp_path, monkeypatch):
    shutil.unpack_archive(
        Path(__file__).parents[2] / "fixtures" / f"format_{request.param}.zip", tmp_path / "home"
    )
    monkeypatch.setenv("RANKER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def test_the_promoted_model_gives_the_scores_that_it_gave(home):
    expected = json.loads((home / "expected.json").read_text())
    result = Ranker.load().score(expected["case"], top=10, explain=True, diseases=True)
    assert {row.gene: row.score for row in result.genes} == pytest.approx(expected["scores"], abs=1e-3)


def test_the_data_folder_takes_more_cases_and_refreshes_the_model(home, tmp_path):
    more = invented.write(
        tmp_path / "more", {"more.jsonl": invented.json_lines(invented.solved_cases(2, "more"))}
    )
    import_files([more], None)
    assert all(file.is_intact() for file in DataFolder.open().catalogue)
    library = local_library()
    assert len(library.cases) == 62 and not library.left_out
    ranker = Ranker(save_model(*refreshed(Ranker.load().model, library), tmp_path / "refreshed"))
    assert ranker.score({"hpo": [invented.term(7)]}, ["TOY55", "TOY56"]).genes[0].gene == "TOY55"


@pytest.mark.parametrize("home", [1], indirect=True)
def test_a_format_1_model_keeps_the_parameters_that_it_was_compiled_with(home):
    knowledge = Ranker.load().model.knowledge
    assert knowledge.posterior.parameters == FORMAT_1
    assert len(knowledge.links.modes) == len(knowledge.posterior.hypotheses.items)
