"""The report as a folder. Only cases.tsv has a row a patient; the rest are aggregates."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ranker.features.support.durable import check_writable
from ranker.features.support.errors import InputError
from ranker.features.support.private import private_folder
from ranker.features.support.text_table import write_tsv
from ranker.training.evaluation.figures import AT, CUTOFFS, HEADLINES, Report
from ranker.training.evaluation.summary import summary

SUMMARY, PAGE, PATIENT_ROWS = "summary.txt", "report.html", "cases.tsv"
# How each table starts, which tells it from a user's file of that name.
OPENINGS = {
    **dict.fromkeys(("methods.tsv", "recall.tsv", "groups.tsv"), b"protocol\tmethod\t"),
    PATIENT_ROWS: b"case\tcohort\tpaper_or_family\t",
}
METHOD_FIGURES = (
    "cases", "median_rank", "mean_rank", "model_wins", "model_ties", "model_losses",
    "best_alone", "best_tied",
)  # fmt: skip
Row = dict[str, Any]


def check_report_folder(folder: Path) -> None:
    """Refuse to replace any file but an earlier report's."""
    check_writable(folder)
    others = {SUMMARY, PAGE}
    earlier = {name for name in (*others, *OPENINGS) if (folder / name).exists()}
    ours = {name for name in earlier - others if (folder / name).read_bytes().startswith(OPENINGS[name])}
    if foreign := earlier - (ours and ours | others):
        raise InputError(f"{folder / min(foreign)} exists and would be lost. Give another folder.")


def write_report(report: Report, folder: Path, *, patient_rows: bool = True) -> None:
    from ranker.training.evaluation.plots import draw_plots

    check_report_folder(folder)
    with private_folder(folder) as draft:
        (draft / SUMMARY).write_text(summary(report), encoding="utf-8")
        _write_table(draft / "methods.tsv", _methods(report))
        _write_table(draft / "recall.tsv", _curves(report))
        _write_table(draft / "groups.tsv", _groups(report))
        if patient_rows:
            _write_table(draft / PATIENT_ROWS, _cases(report))
        draw_plots(report, draft)


def _write_table(path: Path, rows: Iterable[Row]) -> None:
    table = list(rows)
    write_tsv(path, table[0], (row.values() for row in table))


def _headlines(recall: Any) -> Row:
    return {f"recall_at_{cutoff}": recall[AT[cutoff]] for cutoff in HEADLINES}


def _methods(report: Report) -> Iterator[Row]:
    for protocol, methods in report.figures.items():
        for name, method in methods.items():
            figures = {figure: getattr(method, figure) for figure in METHOD_FIGURES}
            yield {"protocol": protocol, "method": name} | _headlines(method.recall.value) | figures


def _curves(report: Report) -> Iterator[Row]:
    for protocol, methods in report.figures.items():
        for name, method in methods.items():
            for at, cutoff in enumerate(CUTOFFS):
                row = {"protocol": protocol, "method": name, "top": cutoff}
                for figure, estimate in (("recall", method.recall), ("model_lead", method.model_lead)):
                    row[figure] = estimate.value[at]
                    row |= {f"{figure}_low": estimate.low[at], f"{figure}_high": estimate.high[at]}
                yield row


def _groups(report: Report) -> Iterator[Row]:
    for protocol, methods in report.figures.items():
        for name, method in methods.items():
            for by, groups in method.groups.items():
                for group, figures in groups.items():
                    row = {
                        "protocol": protocol,
                        "method": name,
                        "by": by,
                        "group": group,
                        "cases": figures.cases,
                    }
                    yield row | _headlines(figures.recall) | {"median_rank": figures.median_rank}


def _cases(report: Report) -> Iterator[Row]:
    outcomes = report.outcomes
    columns: Row = {
        "case": outcomes.ids,
        "cohort": outcomes.cohorts,
        "paper_or_family": outcomes.units,
        "terms": outcomes.term_counts,
        "earlier_cases": outcomes.earlier_cases,
        "no_knowledge": map(bool, outcomes.no_knowledge),
        "seen": map(bool, outcomes.seen),
    }
    for protocol, methods in outcomes.ranks.items():
        columns |= {f"{protocol}:{name}": map(float, ranks) for name, ranks in methods.items()}
    columns |= outcomes.details
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
