"""Check that new knowledge still ranks sanely, with no solved case from the user.

Patients are simulated from the diseases that the old model knows. That favours the old model, so this can
tell a broken update from a sound one, but not which of two sound models is the better.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranker.api import Ranker
from ranker.features.model.stored import Model
from ranker.features.sources.solved_cases import SolvedCase
from ranker.features.support.errors import InputError
from ranker.operations.update_changes import diseases_of, genes_with_a_disease
from ranker.training.simulation import Simulation, simulated_cases

TYPICAL = Simulation(fewest=5, noise=0.2, imprecision=0.2)  # clear cases, which any sound model gets right
# Set by hand, between what a real release costs and what a damaged file does.
PATIENTS, TOP = 200, 10
MOST_POINTS_LOST = 10  # of the percentage of causal genes in the top
MOST_FORGOTTEN = 0.05  # of the diseases, or of their genes


@dataclass(frozen=True)
class UpdateCheck:
    evidence: str
    objections: list[str]


def check_update(old: Model, new: Model) -> UpdateCheck:
    objections = []
    for what, of in (("disease genes", genes_with_a_disease), ("diseases", diseases_of)):
        before, after = of(old.knowledge), of(new.knowledge)
        if (lost := len(before.keys() - after.keys())) > MOST_FORGOTTEN * len(before):
            objections.append(f"It has lost {lost:,} of the {len(before):,} {what} of the model in use.")
    patients = simulated_cases(old.knowledge, PATIENTS, TYPICAL, seed=0)
    was, now = _recall(old, patients, old), _recall(new, patients, old)
    evidence = (
        f"the gene of {PATIENTS} simulated patients is in the top {TOP} for {now:.0f}%, "
        f"and was for {was:.0f}%"
    )
    if now < was - MOST_POINTS_LOST:
        objections.append(f"It ranks much worse: {evidence}.")
    return UpdateCheck(evidence, objections)


def _recall(model: Model, patients: Sequence[SolvedCase], origin: Model) -> float:
    ranker, found = Ranker(model), 0
    for patient in patients:
        gene = model.knowledge.genes.find(f"HGNC:{origin.knowledge.genes.hgnc[patient.gene]}")
        try:
            ranking = ranker.rank(patient.case)
        except InputError:  # it knows none of the findings
            continue
        rank = None if gene is None or np.isnan(ranking.scores).any() else ranking.rank_of(gene)
        found += rank is not None and rank <= TOP
    return 100 * found / len(patients)
