import numpy as np
import pytest

from ranker.features.knowledge.ancestry import Ancestry
from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.sources.source import HPOA
from ranker.features.subscores.phenoss import discount, log_odds, nearest_frequencies, phenoss
from tests import syndromes as s


@pytest.fixture(scope="module")
def knowledge(hpo):
    return s.library(hpo).knowledge(Embeddings())


def scores(knowledge, observed, excluded=(), genes=range(5), source=HPOA):
    comparison = Comparison(knowledge, s.patient(knowledge.ontology, observed, excluded))
    return phenoss(comparison, np.array(genes, int), source)


def test_one_finding_gives_bayes_rule():
    prior, frequency, background = 0.01, 0.8, 0.05
    posterior = prior * frequency / background
    odds = log_odds(np.array([[frequency]]), np.array([background]), 0, prior)
    assert odds == pytest.approx([np.log(posterior / (1 - posterior))], abs=1e-5)


def test_a_missing_term_takes_the_discounted_frequency_of_the_resnik_nearest(knowledge, hpo):
    source, information = knowledge.sources[HPOA], knowledge.information
    terms = s.patient(hpo, [s.SEIZURE, s.FOCAL_SEIZURE, s.CATARACT, s.TALL, "HP:0001238"]).observed

    def slowly(term, disease):
        matches = [
            (
                information.order[shared],
                frequency * discount(information.content[term] - information.content[shared]),
            )
            for other, frequency in zip(source.terms[disease], source.terms.weights_of(disease), strict=True)
            for shared in set(hpo.ancestors[term]) & set(hpo.ancestors[other])
            if hpo.is_phenotype[shared]
        ]
        return max(matches, default=(0, 0))[1]

    expected = [[slowly(term, disease) for disease in range(len(source.terms))] for term in terms]
    ancestry, profiles = Ancestry.of(terms, hpo, information), np.arange(len(source.terms))
    assert nearest_frequencies(knowledge, "hpoa", ancestry, profiles)[0] == pytest.approx(
        np.array(expected), rel=1e-5
    )


def test_a_gene_takes_its_best_disease(knowledge):
    assert scores(knowledge, [s.ANEMIA]).argmax() == scores(knowledge, [s.TALL]).argmax() == 2


def test_an_excluded_finding_counts_against_the_disease_that_usually_has_it(knowledge):
    assert scores(knowledge, [s.ATAXIA], [s.CATARACT]).argmax() == 0
    assert scores(knowledge, [s.ATAXIA], [s.SEIZURE]).argmax() == 1


def test_a_score_does_not_depend_on_the_other_genes(knowledge):
    everyone = scores(knowledge, [s.ATAXIA, s.TALL], [s.CATARACT])
    alone = [scores(knowledge, [s.ATAXIA, s.TALL], [s.CATARACT], [gene])[0] for gene in range(5)]
    assert alone == pytest.approx(everyone, abs=1e-4)


def test_an_empty_source_or_list_is_no_error(knowledge):
    assert len(set(scores(knowledge, [s.ATAXIA], source="records"))) == 1
    assert len(scores(knowledge, [s.ATAXIA], genes=[])) == 0


def test_only_an_exact_match_keeps_its_whole_frequency():
    assert discount(np.log([1, 4])) == pytest.approx([1, 0.3 / 4])
