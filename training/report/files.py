"""The report as a folder. Only cases.tsv has a row a patient; the rest are aggregates."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from training.report.figures import AT, CUTOFFS, HEADLINES, Report
from training.report.summary import summary

PATIENT_ROWS = "cases.tsv"
METHOD_FIGURES = (
    "cases", "median_rank", "mean_rank", "model_wins", "model_ties", "model_losses",
    "best_alone", "best_tied",
)  # fmt: skip
Row = dict[str, Any]


def write_report(report: Report, folder: Path) -> None:
    from training.report.plots import draw_plots

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "summary.txt").write_text(summary(report), encoding="utf-8")
    write_table(folder / "methods.tsv", _methods(report))
    write_table(folder / "recall.tsv", _curves(report))
    write_table(folder / "groups.tsv", _groups(report))
    (folder / PATIENT_ROWS).touch(mode=0o600)
    write_table(folder / PATIENT_ROWS, _cases(report))
    draw_plots(report, folder)


def write_table(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        for number, row in enumerate(rows):
            if not number:
                writer.writerow(row)
            writer.writerow(map(_cell, row.values()))


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if value != value else f"{value:.6g}"
    # A spreadsheet would run such a name as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@")) else value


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
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
