import json
import random
from dataclasses import replace

import numpy as np
import pytest

from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.knowledge.library import Edition, Inherited
from ranker.features.model.stored import Seen, check_model_folder, open_model, save_model
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.dates import month_number
from ranker.training.evaluation.ranks import has_seen
from ranker.training.fitting.examples import examples_of
from ranker.training.fitting.folds import Fold
from ranker.training.fitting.recipes import RECIPES
from ranker.training.train import Training
from tests import toy

DISEASES = toy.library().knowledge(Embeddings()).sources["hpoa"].terms


def typical(number):
    draw, gene = random.Random(number), number % toy.DESCRIBED
    findings = [toy.FINDINGS.index(toy.ONTOLOGY.id(term)) for term in DISEASES[gene] if draw.random() < 0.8]
    date = f"{2021 + number // 40}-0{1 + number % 2}"
    return toy.case(
        f"case {number}", gene, [*findings, draw.randrange(4, 60)], date=date, group=f"family {number // 2}"
    )


CASES = toy.solved(*map(typical, range(120)))
LIBRARY = toy.library(CASES)


@pytest.fixture(scope="module")
def trained():
    return Training(LIBRARY).run("toy", month_number("2023-01"))


def test_a_time_split_tests_the_later_cases_and_saves_a_model_of_all(trained):
    assert sorted(trained.outcomes.ids) == sorted(f"case {n}" for n in range(80, 120))
    assert np.mean(trained.outcomes.ranks["all"]["model"] <= 3) > 0.7
    assert (
        trained.contents.knowledge.statistics["solved_cases"].sum() == trained.manifest.training_cases == 120
    )


def test_one_seed_gives_one_model(trained, tmp_path):
    again, other = (Training(LIBRARY, seed=seed).run("toy", measured=False) for seed in (0, 1))
    ids = [
        save_model(run.contents, run.manifest, tmp_path / "model").manifest.id
        for run in (trained, again, other)
    ]
    assert ids[0] == ids[1] != ids[2]
    assert [path.name for path in (tmp_path / "model").iterdir() if path.is_dir()] == ids[2:]


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_cross_validates_far_above_chance(recipe):
    outcomes = Training(LIBRARY, RECIPES[recipe]).run("toy").outcomes
    assert np.mean(outcomes.ranks["list"]["model"] <= 3) > 0.5


def test_a_gene_known_only_from_the_paper_under_test_is_a_miss():
    discovery = toy.solved(
        *(toy.case(f"new {n}", 18, [50, 51 + n], paper="PMID:9", date="2023-05") for n in range(3))
    )
    outcomes = Training(toy.library([*CASES, *discovery])).run("toy", month_number("2023-01")).outcomes
    assert [id for id, missed in zip(outcomes.ids, outcomes.no_knowledge, strict=True) if missed] == [
        "new 0",
        "new 1",
        "new 2",
    ]
    assert set(outcomes.ranks["all"]["model"][outcomes.no_knowledge]) == {len(toy.GENES)}


def test_a_cases_own_candidates_are_its_list():
    listed = toy.solved(replace(typical(0), candidates=("TOY00", "TOY05", "TOY06")))
    ((example,),) = examples_of(LIBRARY, Embeddings(), RECIPES["forest"], 0, [Fold(listed, None)])
    priors = example.in_list.subscores.predictors[:, RECIPES["forest"].predictors.index("prior")]
    assert sorted(priors) == sorted(LIBRARY.knowledge(Embeddings()).posterior.prior[[0, 5, 6]])


def test_a_gene_that_is_in_every_list_by_chance_is_discounted():
    def listed(number):
        case = typical(number)
        return replace(
            case, candidates=(case.gene, "TOY15", f"TOY{number % 15:02d}", f"TOY{number * 7 % 15:02d}")
        )

    contents = Training(toy.library(toy.solved(*map(listed, range(120))))).run("toy", measured=False).contents
    assert contents.calibration.listings.counts[-1] == 120 - 7  # less the cases that it caused
    assert contents.list_log_ratios.argmin() == 15


def test_a_time_split_says_when_its_only_annotations_are_later_than_its_cases():
    late = replace(LIBRARY, editions={"hpoa": [Edition(month_number("2024-06"), toy.diseases())]})
    notes = " ".join(Training(late).run("toy", month_number("2023-01")).outcomes.notes)
    assert "is of 2024-06. 40 test cases are no later" in notes and "only older" not in notes


def test_without_real_cases_patients_are_simulated_and_the_model_says_so():
    trained = Training(toy.library()).run("toy")
    assert trained.manifest.simulated
    assert set(trained.outcomes.cohorts) == {"simulated"}
    assert "solved_cases" not in trained.contents.knowledge.statistics


def test_a_month_with_no_case_on_one_side_is_refused():
    with pytest.raises(InputError, match="120 cases before that month and 0 from"):
        Training(LIBRARY).run("toy", month_number("2030-01"))


def test_a_model_knows_the_cases_that_it_has_seen_under_any_id(trained, tmp_path):
    model = save_model(trained.contents, trained.manifest, tmp_path / "model")
    cases = toy.solved(replace(typical(3), id="renamed"), toy.case("new", 3, [57, 58, 59]))
    assert has_seen(model, cases).tolist() == [True, False]


def test_a_damaged_or_newer_model_is_refused_by_name(trained, tmp_path):
    model = save_model(trained.contents, trained.manifest, tmp_path / "model")
    with (model.folder / model.manifest.id / "arrays.bin").open("r+b") as arrays:
        arrays.write(b"damage")
    with pytest.raises(InputError, match=r"damaged: arrays\.bin"):
        open_model(model.folder)
    (model.folder / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="format 99"):
        open_model(model.folder)


def test_a_model_is_never_saved_over_other_files(trained, tmp_path):
    (tmp_path / "results.tsv").touch()
    with pytest.raises(InputError, match="is not a model"):
        save_model(trained.contents, trained.manifest, tmp_path)


def test_an_output_below_a_file_is_refused_before_training(tmp_path):
    (tmp_path / "results.tsv").touch()
    with pytest.raises(InputError, match="a file is in the way"):
        check_model_folder(tmp_path / "results.tsv" / "model")


def test_the_papers_behind_inherited_weights_count_as_seen():
    seen = Seen.of(replace(LIBRARY, inherited=Inherited({}, {}, np.array([30_000_000]), ())))
    assert 30_000_000 in seen.papers
