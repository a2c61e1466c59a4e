"""The screening paper's figures, for one test set."""

import math

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from features.arrays import Array
from ranker.cohorts.screening.fitting import threshold_of


def figures_of(scores: Array, is_case: Array) -> dict[str, float]:
    """Measure scores whose threshold, set in training, is 0. In the top ranks a tie goes against the case."""
    cases, controls = scores[is_case], scores[~is_case]
    figures = {
        "sensitivity_at_90_specificity": (cases > 0).mean(),
        "specificity": (controls <= 0).mean(),
        "sensitivity_on_test_curve": (cases > threshold_of(controls)).mean(),
        "auroc": roc_auc_score(is_case, scores),
        "auprc": average_precision_score(is_case, scores),
    }
    ranked = is_case[np.lexsort((is_case, -scores))]
    for percent in (1, 10):
        top = ranked[: math.ceil(len(ranked) * percent / 100)]
        figures[f"recall_at_{percent}_percent"] = top.sum() / len(cases)
        figures[f"precision_at_{percent}_percent"] = top.mean()
    return {name: float(figure) for name, figure in figures.items()}
