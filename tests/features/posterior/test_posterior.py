from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranker.features.inputs.case import Patient
from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.knowledge.library import Edition
from ranker.features.model.migration import FORMAT_1
from ranker.features.posterior import Inference
from ranker.features.posterior.pools import Pool
from ranker.features.support.arrays import Rows, indices
from tests import toy
from tests.toy import ONTOLOGY, ancestors

CASES = toy.solved(toy.case("a", 3, [10, 20]), toy.case("b", 3, [10, 30]), toy.case("c", 17, [40]))
KNOWLEDGE = toy.library(CASES).knowledge(Embeddings(), FORMAT_1)
ALL_GENES = np.arange(len(toy.GENES))
terms = st.sets(st.sampled_from(toy.FINDINGS).map(ONTOLOGY.term), max_size=6).map(sorted).map(indices)
patients = st.builds(Patient, terms.filter(len), terms)


def log_odds(knowledge, observed, excluded=()):
    return Inference(knowledge.term_ratios, Patient(indices(observed), indices(excluded))).log_odds(ALL_GENES)


def dense(table, columns):
    matrix = table.rest.to_sparse(columns).toarray()
    matrix[table.whole_row >= 0] = table.whole
    return matrix.astype(float)


def test_ratios_follow_the_formula():
    shape, rows = FORMAT_1.hpoa, KNOWLEDGE.sources["hpoa"].terms
    plain = np.zeros((len(ONTOLOGY), len(rows)))
    for disease in range(len(rows)):
        for term, frequency in zip(rows[disease].tolist(), rows.weights_of(disease), strict=True):
            for ancestor, edges in ancestors(term).items():
                plain[ancestor, disease] += frequency * (shape.reach + (1 + edges) ** -1.5)
        plain[:, disease] **= shape.power
        plain[:, disease] /= (rows.weights_of(disease).sum() + shape.offset) ** shape.dilution
    average = plain.mean(axis=1, keepdims=True)
    fast = Pool.of(rows.to_sparse(len(ONTOLOGY)), np.ones(len(rows)), ONTOLOGY).ratios(shape)
    assert fast.to_sparse(len(rows)).toarray() == pytest.approx(
        shape.weight * plain / (average + shape.rarest * average.max()), rel=1e-4
    )


@given(terms.filter(len))
def test_log_odds_follow_the_formula(observed):
    posterior, back_off, weight = KNOWLEDGE.posterior, FORMAT_1.back_off, FORMAT_1.term_weight
    content, hypotheses = posterior.content, posterior.hypotheses
    of_genes = dense(posterior.gene_ratios, len(hypotheses))
    of_diseases = dense(posterior.disease_ratios, len(posterior.diseases.ids))

    def likeness(a, b):
        shared, own, other = (
            sum(content[t] for t in ts)
            for ts in (ancestors(a).keys() & ancestors(b).keys(), ancestors(a), ancestors(b))
        )
        return shared and shared / (own * other) ** 0.5

    def likelihood(slot, hypothesis):
        product = 1.0
        for term in observed.tolist():
            shares = {
                a: (1 + edges) ** back_off.per_log_edges
                * np.exp(back_off.per_lost_nat * (content[term] - content[a]))
                * (1 + content[a]) ** back_off.per_log_content
                for a, edges in ancestors(term).items()
            }
            ratio = sum(
                share * (of_genes[a, slot] + of_diseases[a, hypotheses.items[hypothesis]])
                for a, share in shares.items()
            )
            ratio = (ratio / sum(shares.values()) + FORMAT_1.noise) / posterior.total_weights[hypothesis]
            redundancy = max(1, sum(likeness(term, other) for other in observed.tolist()))
            product *= ratio ** (
                weight.scale * len(observed) ** -weight.tempering * redundancy**-weight.redundancy
            )
        return product * np.exp(hypotheses.weights[hypothesis])

    plain = [
        np.log(sum(likelihood(slot, h) for h in range(*hypotheses.starts[slot : slot + 2])))
        for slot in KNOWLEDGE.slots
    ]
    assert log_odds(KNOWLEDGE, observed) == pytest.approx(plain + posterior.prior, abs=1e-3)


@given(patients)
def test_the_evidence_adds_up_to_the_score(patient):
    inference = Inference(KNOWLEDGE.term_ratios, patient)
    parts = inference.evidence(ALL_GENES, inference.best_hypotheses(ALL_GENES))
    total = parts.prior + parts.observed.sum(axis=1) + parts.excluded.sum(axis=1) + parts.other_diseases
    assert total == pytest.approx(inference.log_odds(ALL_GENES), abs=1e-4)
    assert sum(parts.shares.values()) == pytest.approx(1)


def test_excluding_a_usual_finding_lowers_its_gene():
    diseases = KNOWLEDGE.sources["hpoa"].terms
    disease = max(range(8, 16), key=lambda n: diseases.weights_of(n).max())
    usual = diseases[disease][diseases.weights_of(disease).argmax()]
    others = [term for term in diseases[disease] if term != usual]
    assert log_odds(KNOWLEDGE, others, [usual])[disease] < log_odds(KNOWLEDGE, others)[disease] - 0.1


def test_solved_cases_make_a_gene_with_no_disease_rankable():
    observed = CASES[2].patient.observed
    assert (
        log_odds(KNOWLEDGE, observed)[17] > log_odds(toy.library().knowledge(Embeddings()), observed)[17] + 3
    )


def test_a_finding_in_the_name_of_a_disease_counts_for_its_gene():
    term, library = ONTOLOGY.term(toy.FINDINGS[-1]), toy.library()
    named = replace(toy.diseases(), named=Rows.from_lists([[term] if n == 9 else [] for n in range(24)]))
    with_name = replace(library, editions={"hpoa": [Edition(0, named)]}).knowledge(Embeddings())
    assert log_odds(with_name, [term])[9] > log_odds(library.knowledge(Embeddings()), [term])[9] + 1
