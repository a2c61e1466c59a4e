"""Each simulated case's gene is drawn from the posterior under known parameters."""

from dataclasses import replace

import numpy as np
import pytest

from ranker.features.inputs.case import Case, Patient
from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.model.calibration import softmax
from ranker.features.model.migration import FORMAT_1
from ranker.features.posterior.parameters import Parameters, Prior, TermWeight
from ranker.features.sources.solved_cases import SolvedCase
from ranker.training.fitting.choice_sets import choice_sets_of
from ranker.training.fitting.folds import Fold
from ranker.training.fitting.posterior import case_losses, fit_parameters
from tests import toy

ALLELES = np.random.default_rng(0).lognormal(3, 2, len(toy.GENES))
LIBRARY = replace(
    toy.library(toy.solved(toy.case("a", 3, [10, 20]), toy.case("b", 5, [10, 30]))),
    statistics={"pathogenic_alleles": (0, ALLELES)},
)
START = Parameters()
TRUTH = replace(START, term_weight=TermWeight(scale=1.4, tempering=0.35), prior=Prior(pathogenic_alleles=0.2))


def simulated(parameters, count, seed):
    knowledge, random = LIBRARY.knowledge(Embeddings(), parameters), np.random.default_rng(seed)
    genes, findings = np.flatnonzero(knowledge.known), knowledge.sources["hpoa"].terms.items
    cases = []
    for number in range(count):
        patient = Patient(
            toy.ONTOLOGY.most_specific(random.choice(findings, random.integers(1, 12)).tolist())
        )
        shares = softmax(Comparison(knowledge, patient).inference.log_odds(genes).astype(float))
        cases.append(
            SolvedCase(Case(str(number)), patient, random.choice(genes, p=shares), 0, 0, True, number)
        )
    return choice_sets_of(LIBRARY, seed, [Fold(cases[part::4], None) for part in range(4)])


@pytest.fixture(scope="module")
def many():
    return simulated(TRUTH, 3000, 1)


def loss(folds, parameters):
    return np.concatenate([case_losses(fold, parameters) for fold in folds]).mean()


@pytest.mark.parametrize("parameters", [START, FORMAT_1])
def test_choice_sets_score_as_inference_does(parameters):
    fold, knowledge = simulated(TRUTH, 40, 0)[0], LIBRARY.knowledge(Embeddings(), parameters)
    for solved, genes, scores in zip(fold.cases, fold.genes, fold.scores(parameters), strict=True):
        expected = Comparison(knowledge, solved.patient).inference.log_odds(genes)
        assert scores - scores[0] == pytest.approx(expected - expected[0], abs=1e-3)


def test_thousands_of_cases_recover_the_parameters_that_made_them(many):
    fitted = fit_parameters(many, START).parameters
    assert fitted.prior.pathogenic_alleles == pytest.approx(0.2, abs=0.04)
    assert fitted.term_weight.scale == pytest.approx(1.4, abs=0.2)
    assert fitted.term_weight.tempering == pytest.approx(0.35, abs=0.1)
    unseen = simulated(TRUTH, 1000, 2)
    assert loss(unseen, fitted) - loss(unseen, TRUTH) < (loss(unseen, START) - loss(unseen, TRUTH)) / 8


@pytest.mark.parametrize("seed", range(3))
def test_forty_cases_do_no_harm_to_a_start_that_is_right(seed, many):
    fitted = fit_parameters(simulated(TRUTH, 40, 10 + seed), TRUTH).parameters
    assert loss(many, fitted) < loss(many, TRUTH) + 0.01


def test_a_step_is_one_standard_deviation():
    moved = START.moved(np.ones(len(START.fitted_names())))
    assert (moved.prior.alleles, moved.noise) == pytest.approx((0.1, 0.3 * np.exp(0.3)))
    assert moved.excluded_penalty == START.excluded_penalty
