"""Measure a model on solved cases, read as `score` reads them."""

from collections.abc import Iterable
from dataclasses import replace

from features.case import Case
from features.errors import InputError
from features.solved_cases import solve
from ranker.api import Ranker
from training.evaluation import outcomes_of
from training.report import Outcomes
from training.train import Progress, quietly

NAMED = 10


def evaluate_cases(
    ranker: Ranker, cases: Iterable[Case], *, subscores: bool = True, progress: Progress = quietly
) -> Outcomes:
    knowledge = ranker.model.knowledge
    solved, left_out = solve(
        cases,
        knowledge.ontology,
        knowledge.genes,
        private=True,
        patient_of=lambda case: ranker.read_patient(case)[0],
    )
    notes = [f"Left out for {reason}: {count}." for reason, count in left_out.items()]
    if not solved:
        raise InputError(
            " ".join(['No case can be measured: each needs findings and its causal "gene".', *notes])
        )
    outcomes = outcomes_of(ranker.model, progress(solved, "Ranking", len(solved)), subscores=subscores)
    if seen := [id for id, is_seen in zip(outcomes.ids, outcomes.seen, strict=True) if is_seen]:
        more = f" and {len(seen) - NAMED} more, which --output lists" if len(seen) > NAMED else ""
        notes.append(
            f"Already seen by the model, themselves or their paper: {', '.join(seen[:NAMED])}{more}."
        )
    else:
        notes.append("The model has seen none of these cases.")
    return replace(outcomes, notes=[*notes, *outcomes.notes])
