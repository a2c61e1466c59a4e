import pytest

from tests.ranker import clinic as c

LONG = {"hpo": [c.TALL, c.ARACHNODACTYLY, c.ECTOPIA_LENTIS]}
METHODS = pytest.mark.parametrize("method", ["model", "phenoss", "phenoss_hpoa_baseline"])


@METHODS
def test_the_fitting_disease_leads_with_its_gene(clinic, method):
    diseases = clinic.score(LONG, method=method, diseases=True, top=2).diseases
    assert [(d.rank, d.id, d.name, d.genes) for d in diseases] == [
        (1, "OMIM:900000", "Long syndrome", ("LONG1",)),
        (2, "OMIM:900001", "Clot syndrome", ("CLOT1",)),
    ]


@METHODS
def test_ties_take_the_worst_rank_even_past_the_rows_shown(clinic, method):
    diseases = clinic.score({"hpo": ["HP:0000964"]}, method=method, diseases=True, top=2).diseases
    assert [disease.rank for disease in diseases] == [len(c.BYSTANDERS)] * 2


@METHODS
def test_only_the_candidates_diseases_are_ranked(clinic, method):
    diseases = clinic.score(LONG, ["FIT1", "CLOT1", "BLANK1"], method=method, diseases=True).diseases
    assert [disease.genes for disease in diseases] == [("CLOT1",), ("FIT1",)]
    assert clinic.score(LONG, ["BLANK1"], method=method, diseases=True).diseases == []


def test_under_phenoss_a_gene_scores_as_its_disease(clinic):
    result = clinic.score(LONG, method="phenoss", diseases=True)
    assert result.genes[0].score == pytest.approx(result.diseases[0].score)
