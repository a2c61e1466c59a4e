import numpy as np
import pytest

from ranker.features.knowledge import reach
from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.posterior.parameters import Parameters
from tests import toy


@pytest.mark.parametrize("broad", [0, 0.2, 2])
def test_some_columns_are_those_of_the_whole_rows_whichever_terms_count_as_broad(monkeypatch, broad):
    monkeypatch.setattr(reach, "BROAD", broad)
    nearest = toy.library().knowledge(Embeddings(), Parameters()).nearest_findings["hpoa"].reach
    terms, columns = np.arange(len(toy.ONTOLOGY)), np.array([5, 0, 9])
    whole = np.array([nearest.row(term) for term in terms.tolist()])
    assert whole[:, columns].any()
    assert (nearest.at(terms, toy.ONTOLOGY.ancestors, columns) == whole[:, columns]).all()


@pytest.mark.parametrize("broad", [0, 0.2, 2])
def test_the_largest_is_that_of_the_whole_rows_whichever_terms_count_as_broad(monkeypatch, broad):
    monkeypatch.setattr(reach, "BROAD", broad)
    shared = toy.library().knowledge(Embeddings(), Parameters()).shared_with_terms
    for terms in np.random.default_rng(0).integers(len(toy.ONTOLOGY), size=(20, 3)):
        assert (shared.largest(terms) == np.max([shared.row(term) for term in terms.tolist()], axis=0)).all()
