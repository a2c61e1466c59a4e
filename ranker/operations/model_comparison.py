"""Compare a candidate model with the current one, on solved cases that neither has seen."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ranker.api import Ranker
from ranker.features.inputs.case import Case
from ranker.features.support.text_table import aligned
from ranker.operations.evaluation.attempts import attempt, why_not_solved, without_genes
from ranker.training.evaluation import Outcomes, measure
from ranker.training.evaluation.figures import AT, MethodFigures
from ranker.training.evaluation.summary import with_interval

FEWEST_CASES = 10
JUDGED_AT = (1, 5, 10)
TOLERANCE = 1.0  # points of recall; a month's new knowledge moves a few cases either way


@dataclass(frozen=True)
class ModelComparison:
    cases: int
    left_out: Counter[str]
    candidate: MethodFigures | None = None
    current: MethodFigures | None = None

    def objection(self) -> str:
        """Say why the candidate should not be promoted, if it should not."""
        if self.current is None:
            return (
                f"A comparison needs {FEWEST_CASES} solved cases that neither model has seen, and there are "
                f"{self.cases}. Give --cases some that you have kept out of the data folder."
            )
        lead, judged = self.current.model_lead, [AT[cutoff] for cutoff in JUDGED_AT]
        if lead.value[judged].mean() < -TOLERANCE or (lead.high[judged] < 0).any():
            return f"The candidate is worse than the current model: {self.evidence()}."
        return ""

    def evidence(self) -> str:
        if self.current is None:
            return "not compared"
        changes = (f"{self.current.model_lead.value[AT[k]]:+.1f} at top {k}" for k in JUDGED_AT)
        return f"recall {', '.join(changes)} on {self.cases:,} unseen cases"

    def table(self) -> str:
        lines = [f"Left out {count:,} cases: {reason}." for reason, count in self.left_out.items()]
        if self.candidate and self.current:
            rows = [[f"{self.cases:,} cases", *(f"top {cutoff}" for cutoff in JUDGED_AT)]]
            for name, recall in (("candidate", self.candidate.recall), ("current", self.current.recall)):
                rows.append([name, *(f"{recall.value[AT[cutoff]]:.1f}" for cutoff in JUDGED_AT)])
            rows.append(
                ["difference", *(with_interval(self.current.model_lead, cutoff) for cutoff in JUDGED_AT)]
            )
            lines.append(aligned(rows, "<>"))
        return "\n".join(lines)


def compare_models(candidate: Ranker, current: Ranker, cases: Iterable[Case]) -> ModelComparison:
    """Rank each case as `score` does: by its own genes or variants, or else among all genes."""
    left_out = Counter[str]()
    kept: list[Case] = []
    ranks = []
    for case in cases:
        if why_not_solved(case):
            left_out["no single causal gene"] += 1
            continue
        pair = [attempt(ranker, case)[0] for ranker in (candidate, current)]
        if any(own.seen for own in pair):
            left_out["a model has seen them"] += 1
        elif not any(own.genes_ranked for own in pair):
            left_out["neither model can read them"] += 1
        else:
            kept.append(without_genes(case))
            ranks.append([own.counted_rank for own in pair])
    if len(kept) < FEWEST_CASES:
        return ModelComparison(len(kept), left_out)
    table, none = np.array(ranks, float).T, np.zeros(len(kept), int)
    outcomes = Outcomes(
        ids=[case.id for case in kept],
        cohorts=[case.cohort for case in kept],
        units=[case.paper or case.group for case in kept],
        term_counts=none,
        earlier_cases=none,
        no_knowledge=none,
        seen=none,
        ranks={"all": {"candidate": table[0], "current": table[1]}},
    )
    return ModelComparison(len(kept), left_out, **measure(outcomes).figures["all"])
