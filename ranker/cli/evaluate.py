"""`ranker evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from ranker.cli.progress import with_progress

commands = typer.Typer()


@commands.command()
def evaluate(
    cases: Annotated[
        list[Path], typer.Argument(metavar="CASES...", help="Solved cases: files, folders or zips.")
    ],
    model: Annotated[
        str | None, typer.Option(metavar="M", help="A folder, or an MLflow run, version or alias.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the tables, plots and each case's ranks here.")
    ] = None,
    subscores: Annotated[bool, typer.Option(help="Measure each subscore beside the model.")] = True,
) -> None:
    """Measure a model on solved cases, and say which of them it has already seen."""
    from features.read_library import solved_in
    from ranker.api import Ranker
    from ranker.evaluation import evaluate_cases
    from training.report import measure, summary, write_report

    outcomes = evaluate_cases(
        Ranker.load(model), solved_in(cases), subscores=subscores, progress=with_progress
    )
    report = measure(outcomes, 0)
    typer.echo(summary(report))
    if output:
        write_report(report, output)
        typer.echo(f"Wrote the report to {output}", err=True)
