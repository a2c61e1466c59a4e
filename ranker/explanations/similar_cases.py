"""The solved cases of a gene that are most like the patient."""

from itertools import compress

import numpy as np

from ranker.explanations.parts import SimilarCase
from ranker.features.knowledge.comparison import Comparison
from ranker.features.sources.solved_cases import PRIVATE, PUBLIC
from ranker.features.sources.source import CASES
from ranker.features.support.arrays import Array

MOST_CASES = 3


def similar_cases(comparison: Comparison, genes: Array, laboratory_cases: bool) -> list[list[SimilarCase]]:
    """Compare each gene's by the information that they share with the patient, out of all that either has."""
    knowledge, observed = comparison.knowledge, comparison.patient.observed
    ontology, cases, content = knowledge.ontology, knowledge.sources[CASES], knowledge.information.content
    own = cases.gene_profiles.take(knowledge.slots[genes])
    found: list[list[SimilarCase]] = [[] for _ in range(len(genes))]
    # A gene's aggregate has neither prefix: it is no one's case.
    prefixes = (PUBLIC, PRIVATE) if laboratory_cases else PUBLIC
    is_shown = np.array([id.startswith(prefixes) for id in cases.ids.take(own.items)], bool)
    profiles, owners = own.items[is_shown], own.owners()[is_shown]
    if not len(profiles):
        return found

    terms = cases.terms.take(profiles)
    above = ontology.ancestors.take_as_indices(terms.items)
    pairs = np.sort(terms.owners()[above.owners()].astype(np.int64) * len(ontology) + above.items)
    case, term = np.divmod(pairs[np.append(True, pairs[1:] != pairs[:-1])], len(ontology))
    is_patients = np.zeros(len(ontology), bool)
    is_patients[comparison.closure] = True
    shared = np.bincount(case, content[term] * is_patients[term])
    either = np.bincount(case, content[term]) + content[comparison.closure].sum() - shared
    similarity = shared / np.maximum(either, 1e-9)

    has, is_hit = np.zeros((len(profiles), len(observed)), bool), comparison.is_observed[term] > 0
    has[case[is_hit], observed.searchsorted(term[is_hit])] = True
    order, ids = np.lexsort((-similarity, owners)), list(map(ontology.id, observed.tolist()))
    among_genes_cases = np.arange(len(order)) - owners.searchsorted(owners)
    for place in order[(among_genes_cases < MOST_CASES) & (similarity[order] > 0)].tolist():
        id = cases.ids[profiles[place]]
        found[owners[place]].append(
            SimilarCase(
                id=id.partition("/")[2],
                diagnosis=cases.names[profiles[place]],
                private=id.startswith(PRIVATE),
                similarity=min(1.0, similarity.item(place)),
                shared=list(compress(ids, has[place].tolist())),
            )
        )
    return found
