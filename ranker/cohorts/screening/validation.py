"""Test a screen on held-out thirds, by the screening paper's figures."""

import math

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from ranker.cohorts.cohort import Cohort
from ranker.cohorts.screening import representations as represent
from ranker.cohorts.screening.fitting import LabelledPatients, Scorer, fit, threshold_of
from ranker.cohorts.screening.splits import deal
from ranker.features.support.arrays import Array, Rows
from ranker.features.support.progress import Progress
from ranker.training.evaluation.intervals import Resampler

THIRDS = 3
PATIENTS_AT_ONCE = 256


def validate(
    cohort: Cohort,
    sample: LabelledPatients,
    table: Array,
    classifier: str,
    splits: int,
    seed: int,
    progress: Progress,
) -> tuple[Array, Array, list[dict[str, float]]]:
    """Return the held-out scores by split (NaN in training), the mean reasons, and each split's figures."""
    random, terms = np.random.default_rng(seed), cohort.terms
    scores, reasons, figures = np.full((splits, len(cohort)), np.nan), np.zeros(len(terms.items)), []
    for split in progress(range(splits), "Training and testing", splits):
        if split % THIRDS == 0:
            thirds = deal(sample.is_case, sample.groups, THIRDS, random)
        tested = thirds == split % THIRDS
        fitted = fit(sample.take(~tested), classifier, seed + split)
        own, weights = scores_and_reasons(
            fitted.scorer, terms.take(np.flatnonzero(tested)), table.take(fitted.features, 1)
        )
        scores[split, tested] = own
        reasons[tested[terms.owners()]] += weights
        figures.append(figures_of(own, sample.is_case[tested]))
    return scores, reasons / np.isfinite(scores).sum(axis=0)[terms.owners()], figures


def sensitivity_interval(scores: Array, groups: Array, seed: int) -> dict[str, float | None]:
    """Give the mean sensitivity its interval, from the diagnosed patients' held-out scores by split."""
    tested = np.isfinite(scores)
    weights = tested / tested.sum(axis=1, keepdims=True)  # every split counts alike
    flagged = np.average(scores > 0, axis=0, weights=weights)
    estimate = Resampler([*map(str, groups)], seed).estimate(flagged[:, None], weights=weights.sum(axis=0))
    ends = {"sensitivity_low": estimate.low[0], "sensitivity_high": estimate.high[0]}
    return {name: None if np.isnan(end) else float(end / 100) for name, end in ends.items()}


def scores_and_reasons(scorer: Scorer, terms: Rows, table: Array) -> tuple[Array, Array]:
    """Return each patient's score, and each of their terms' weights.

    A weight is the mean of what a term adds to the others and to none, as two alike would hide each other.
    """
    empty = scorer.scores(np.zeros((1, table.shape[1]), np.float32))
    scores, weights = [], []
    for first in range(0, len(terms), PATIENTS_AT_ONCE):
        some = terms.take(np.arange(first, min(len(terms), first + PATIENTS_AT_ONCE)))
        scores.append(scorer.scores(represent.patient_vectors(some, table)))
        alone, without = map(scorer.scores, represent.term_by_term(some, table))
        weights.append((alone - empty + scores[-1][some.owners()] - without) / 2)
    return np.concatenate(scores), np.concatenate(weights)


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
