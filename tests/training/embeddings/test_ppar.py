from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from ranker.features.knowledge import links
from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.knowledge.ppar import Ppar
from ranker.features.sources.biology import Biology
from ranker.features.sources.source import HPOA
from ranker.features.subscores import graph
from ranker.features.subscores.graph import ppar_parent
from ranker.features.support import storage
from ranker.training.embeddings.edges import knowledge_graph
from ranker.training.embeddings.fastrp import fastrp
from ranker.training.embeddings.links import fit_link_predictor, link_examples
from ranker.training.embeddings.neighbours import find_neighbours
from ranker.training.embeddings.ppar import learn_ppar
from tests import syndromes as s

# TOY4 has no disease but works with TOY3, and nothing at all is known of TOY5.
BIOLOGY = Biology(
    [("GO:2", "GO:1")],
    [(2, "GO:2"), (3, "GO:2"), (0, "GO:3"), (1, "GO:3")],
    [(2, "R-1"), (3, "R-1")],
    [(2, 3)],
)
GENES = np.arange(5)


@pytest.fixture(scope="module")
def knowledge(hpo):
    return s.library(hpo).knowledge(Embeddings())


def build(knowledge, biology=BIOLOGY):
    genes, source = knowledge.genes.protein_coding, knowledge.sources[HPOA]
    return learn_ppar(knowledge.ontology, genes, source, knowledge.slots, biology, seed=0, dimensions=64)


@pytest.fixture(scope="module")
def ppar(knowledge):
    return build(knowledge)


def compared(knowledge, ppar):
    patient = s.patient(knowledge.ontology, [s.TALL, s.ARACHNODACTYLY, s.ATAXIA])
    return Comparison(replace(knowledge, embeddings=Embeddings(ppar=ppar)), patient)


@pytest.fixture
def comparison(knowledge, ppar):
    return compared(knowledge, ppar)


def test_the_graph_joins_a_gene_to_its_terms_diseases_and_biology(knowledge, hpo):
    graph = knowledge_graph(hpo, knowledge.sources[HPOA], knowledge.slots, BIOLOGY)
    assert graph[:5].sum(axis=1).tolist() == [3 + 1 + 1, 3 + 1 + 1, 6 + 3 + 3, 3, 0]
    assert graph[2, 5 + hpo.term(s.TALL)] == 1
    assert (graph != graph.T).nnz == 0


def test_fastrp_parts_two_cliques_and_leaves_a_lone_node_at_zero():
    graph = np.zeros((11, 11), np.float32)
    graph[:5, :5] = graph[5:10, 5:10] = 1 - np.eye(5)
    vectors = fastrp(csr_array(graph), 256, seed=0)
    assert vectors[0] @ vectors[1] > 0.9 > 0.3 > abs(vectors[0] @ vectors[5])
    assert not vectors[10].any()


def test_the_link_predictor_learns_which_vectors_agree(monkeypatch):
    monkeypatch.setattr(links, "GENES_AT_ONCE", 7)
    genes, terms = np.random.default_rng(0).normal(1, 3, size=(2, 6000, 4)).astype(np.float32)
    predictor = fit_link_predictor(genes, terms, (genes * terms).sum(axis=1) > 0, seed=0)
    predicted = predictor.probabilities(genes[:40], terms[-30:]) > 0.5
    assert (predicted == (genes[:40] @ terms[-30:].T > 0)).mean() > 0.95


def test_no_link_is_taught_as_a_non_link():
    known = np.array([[0, 0], [0, 1], [1, 1], [2, 2]])
    pairs, linked = link_examples(known, most=2, non_links_a_link=50, seed=0)
    assert linked.tolist() == [pair in known.tolist() for pair in pairs.tolist()]


def test_the_parent_score_is_the_count_of_linked_terms_times_their_rarity(comparison):
    assert ppar_parent(comparison, GENES) == pytest.approx([1 / 3, 1 / 3, 2 * (2 / 3 + 2 / 3), 0, 0])


def test_the_score_follows_the_papers_formula(ppar, comparison, knowledge):
    genes, terms = ppar.gene_vectors[ppar.rows[:4]].astype(float), ppar.term_vectors.astype(float)
    linked = np.unique(knowledge.sources[HPOA].gene_terms.items)
    softmax = np.exp(genes @ terms.T) / np.exp(genes @ terms[linked].T).sum(axis=1, keepdims=True)
    q = softmax * ppar.predictor.probabilities(genes, terms) / ppar.term_shares
    best = np.append(q[:, comparison.patient.observed].max(axis=1), 0)
    expected = best + ppar_parent(comparison, GENES) * best.std()
    assert graph.ppar(comparison, GENES) == pytest.approx(expected, rel=1e-3)
    assert graph.ppar(comparison, GENES[2:3]) == pytest.approx(expected[2:3], rel=1e-3)


def test_a_term_that_no_gene_has_counts_only_when_it_is_alone(knowledge, comparison):
    def scores(*terms):
        return graph.ppar(Comparison(comparison.knowledge, s.patient(knowledge.ontology, terms)), GENES)

    jaundice = "HP:0000952"
    assert scores(s.TALL, jaundice) == pytest.approx(scores(s.TALL))
    assert scores(jaundice).any()


def test_it_is_repeatable_and_survives_saving(knowledge, comparison, tmp_path):
    storage.save(build(knowledge), tmp_path)
    assert (
        graph.ppar(compared(knowledge, storage.load(Ppar, tmp_path)), GENES) == graph.ppar(comparison, GENES)
    ).all()


@pytest.mark.parametrize("biology", [Biology(), replace(BIOLOGY, go_parents=(), interactions=())])
def test_any_of_the_biology_may_be_absent(knowledge, biology):
    assert graph.ppar(compared(knowledge, build(knowledge, biology)), GENES).argmax() == 2
    assert np.isfinite(find_neighbours(biology, knowledge.known).smoothed(np.ones(3), GENES)).all()


def test_a_gene_borrows_from_its_neighbours_and_never_from_itself(knowledge):
    smoothed = find_neighbours(BIOLOGY, knowledge.known).smoothed(np.array([0.0, 0, 5]), GENES)
    assert np.sign(smoothed.round(6)).tolist() == [-1, -1, 0, 1, 0]
