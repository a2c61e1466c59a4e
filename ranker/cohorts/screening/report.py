"""A screen's tables and report."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from ranker.cohorts.output import write_page
from ranker.cohorts.plots import COLOURS, GREY, plotting
from ranker.cohorts.screening.patients import Feature, Reason, Screened
from ranker.features.support.text_table import write_tsv
from ranker.training.evaluation.plots import picture

PATIENTS_SHOWN, FEATURES_SHOWN, REASONS_LISTED = 40, 15, 5


def write_patients(
    draft: Path,
    patients: list[Screened],
    metrics: dict[str, Any],
    warnings: list[str],
    features: list[Feature] | None = None,
) -> None:
    """Write each patient's score and reasons, and the report. Only a screen being made has `features`."""
    rows = (map(_yes_or_no, (*one[:-1], _leading_reasons(one), one.to_test)) for one in patients)
    write_tsv(draft / "patients.tsv", (*Screened._fields, "to_test"), rows)
    reasons = ((patient.case, *reason) for patient in patients for reason in patient.reasons)
    write_tsv(draft / "reasons.tsv", ("case", *Reason._fields), reasons)
    write_page(
        draft,
        "screening.html",
        metrics=metrics,
        warnings=warnings,
        plots=_plots(patients, curves=features is not None),
        sensitivity=sensitivity_in_words(metrics.get("screen", metrics)),
        to_test=[patient for patient in patients if patient.to_test],
        solved=[patient for patient in patients if patient.flagged and patient.gene and not patient.is_case],
        missed=[patient for patient in patients if patient.is_case and not patient.flagged],
        features=(features or [])[:FEATURES_SHOWN],
        shown=PATIENTS_SHOWN,
    )


def write_validation(draft: Path, splits: list[dict[str, float]], features: list[Feature]) -> None:
    rows = ((number, *figures.values()) for number, figures in enumerate(splits, 1))
    write_tsv(draft / "splits.tsv", ("split", *splits[0]), rows)
    write_tsv(draft / "features.tsv", Feature._fields, features)


def _yes_or_no(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _leading_reasons(patient: Screened) -> str:
    leading = (reason for reason in patient.reasons[:REASONS_LISTED] if reason.weight > 0)
    return "; ".join(f"{reason.label} ({reason.term})" for reason in leading)


def sensitivity_in_words(metrics: dict[str, Any]) -> str:
    """Say how many diagnosed patients a screen finds, and how sure that is. An older screen records less."""
    words = (
        "In tests, at {specificity:.0%} specificity, "
        "the screen flagged {sensitivity_at_90_specificity:.0%} of diagnosed patients."
    )
    if metrics.get("sensitivity_low") is not None:
        words += " The 95% interval is {sensitivity_low:.0%} to {sensitivity_high:.0%}."
    elif "sensitivity_low" in metrics:
        words += " They are of too few families and papers for an interval, so this is a rough guide."
    if "sensitivity_low" in metrics:
        words += " Single splits gave {sensitivity_at_90_specificity_min:.0%} "
        words += "to {sensitivity_at_90_specificity_max:.0%}."
    return words.format(**metrics)


def _plots(patients: list[Screened], *, curves: bool) -> dict[str, str]:
    scores, is_case = np.array([p.score for p in patients]), np.array([p.is_case for p in patients])
    with plotting() as (figure, axes):
        edges = np.histogram_bin_edges(np.r_[scores, 0], 30).tolist()
        for members, label, colour in ((~is_case, "Others", GREY), (is_case, "Diagnosed", COLOURS[1])):
            if members.any():
                shares = np.full(members.sum(), 100 / members.sum())
                axes.hist(scores[members], edges, weights=shares, label=label, color=colour, alpha=0.8)
        axes.axvline(0, color="black", linewidth=0.8, linestyle="--", label="Threshold")
        axes.set(xlabel="Score", ylabel="Patients (%)")
        axes.legend(frameon=False)
        plots = {"Held-out scores" if curves else "Scores": picture(figure)}
    if not curves:
        return plots
    with plotting() as (figure, axes):
        false, true, _ = roc_curve(is_case, scores)
        precision, recall, _ = precision_recall_curve(is_case, scores)
        axes.plot(100 * true, 100 * (1 - false), color=COLOURS[0], label="Specificity")
        axes.step(100 * recall, 100 * precision, where="post", color=COLOURS[2], label="Precision")
        axes.set(xlabel="Sensitivity (%)", ylabel="%", ylim=(0, 104))
        axes.legend(frameon=False)
        return plots | {"What more sensitivity costs": picture(figure)}
