import numpy as np
import pytest

from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.sources.source import HPOA
from ranker.features.support.errors import InputError
from ranker.training.simulation import Simulation, simulate, simulated_cases
from tests import syndromes as s


@pytest.fixture(scope="module")
def knowledge(hpo):
    return s.library(hpo).knowledge(Embeddings())


def patients(knowledge, disease, count=200, seed=0, **simulation):
    simulation = Simulation(**{"noise": 0, "imprecision": 0} | simulation)
    drawn = simulate(knowledge.sources[HPOA], knowledge.ontology, np.full(count, disease), simulation, seed)
    return [(set(map(knowledge.ontology.id, patient.observed)), patient.sex) for patient in drawn]


def test_findings_come_at_their_frequencies(knowledge):
    drawn = patients(knowledge, 0, count=1000, fewest=1)
    assert np.mean([s.HYPOTONIA in terms for terms, _ in drawn]) == pytest.approx(0.25, abs=0.04)


def test_the_number_of_findings_keeps_to_the_range(knowledge):
    assert {len(terms) for terms, _ in patients(knowledge, 2, fewest=2, most=3)} == {2, 3}


def test_only_males_have_a_male_finding(knowledge):
    assert {sex for terms, sex in patients(knowledge, 2) if s.CRYPTORCHIDISM in terms} == {"male"}


def test_noise_is_unrelated_to_the_disease(knowledge):
    own = {s.FOCAL_SEIZURE, s.ATAXIA, s.HYPOTONIA}
    for terms, _ in patients(knowledge, 0, noise=0.5):
        assert len(terms - own) == 1
        assert s.SEIZURE not in terms


def test_imprecision_gives_ancestors_that_are_still_findings(knowledge, hpo):
    above = {hpo.id(term) for term in hpo.closure(knowledge.sources[HPOA].terms[3]) if hpo.is_phenotype[term]}
    drawn = set().union(*(terms for terms, _ in patients(knowledge, 3, imprecision=1)))
    assert drawn == above - {s.ANEMIA, s.RENAL_CYST}


def test_the_seed_decides_the_patients(knowledge):
    first, again, other = (patients(knowledge, 2, seed=seed, imprecision=0.5) for seed in (1, 1, 2))
    assert first == again != other


def test_training_cases_cover_the_annotated_genes_evenly(knowledge):
    cases = simulated_cases(knowledge, 9, Simulation(), seed=0)
    assert sorted(solved.case.gene for solved in cases) == sorted(["TOY1", "TOY2", "TOY3"] * 3)
    assert all(s.SYNDROMES[solved.case.disease][0] == solved.case.gene for solved in cases)


@pytest.mark.parametrize(
    "simulation", [{"fewest": 0}, {"most": 2}, {"noise": -1}, {"imprecision": float("nan")}]
)
def test_an_impossible_simulation_is_refused(simulation):
    with pytest.raises(InputError):
        Simulation(**simulation)
