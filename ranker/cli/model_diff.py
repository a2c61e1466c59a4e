"""`ranker model diff`."""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from ranker.cli.common.messages import say, warn
from ranker.cli.common.options import (
    GeneSources,
    Jobs,
    Panel,
    Ped,
    PhenotypeOnly,
    Sample,
    Scheduler,
)
from ranker.features.support.errors import InputError

commands = typer.Typer()


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    JSONL = "jsonl"


@commands.command()
def diff(
    cases: Annotated[str, typer.Argument(help="Unsolved cases, in any form that `ranker score` reads.")],
    old: Annotated[
        str | None,
        typer.Option(
            metavar="M", help="The older model. Else the one in use, or without --new the one before it."
        ),
    ] = None,
    new: Annotated[str | None, typer.Option(metavar="M", help="The newer. Else the one in use.")] = None,
    genes: GeneSources = None,
    ped: Ped = None,
    sample: Sample = None,
    panel: Panel = False,
    phenotype_only: PhenotypeOnly = False,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many genes count as the top.")] = 10,
    all_rises: Annotated[
        bool, typer.Option("--all", help="Also show the genes that rose with nothing new about them.")
    ] = False,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.TABLE,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> None:
    """Reanalyse: show the genes that new knowledge has lifted into each case's top, and that knowledge."""
    from ranker.features.inputs.case import BrokenCase
    from ranker.features.inputs.cases.files import read_cases
    from ranker.features.model.catalogue.loading import BUILT_IN, load_model
    from ranker.features.model.catalogue.promoted import promoted_folder
    from ranker.features.support.parallel import Workers
    from ranker.formats.records import to_json
    from ranker.operations.reanalysis import reanalyse_all
    from ranker.operations.rises import RISE_HEADER, rise_rows, rise_table
    from ranker.scoring.gene_files import GeneFiles

    before, after = load_model(old or (None if new else promoted_folder(back=1) or BUILT_IN)), load_model(new)
    if before.manifest.id == after.manifest.id:
        raise InputError(f"Both models are {after.manifest.id}. Name two with --old and --new.")
    files = GeneFiles(genes or (), ped=ped, sample=sample, panel=panel)
    stream = files.for_cases(read_cases(cases, answers=False))
    write = {
        Format.TABLE: rise_table,
        Format.TSV: rise_rows,
        Format.JSONL: lambda result: to_json(result).decode() + "\n",
    }[format]
    header, done, risen, others, failed = RISE_HEADER if format == Format.TSV else "", 0, 0, 0, 0
    for result in reanalyse_all(
        before.folder.absolute(),
        after.folder.absolute(),
        stream,
        top,
        Workers(jobs, scheduler),
        phenotype_only=phenotype_only,
    ):
        if isinstance(result, BrokenCase):
            say(f"Error: {result}")
            failed += 1
            continue
        warn(f"case {result.case}: {entry}" for entry in result.unresolved)
        if all_rises:
            rises = sorted(result.rises + result.other_rises, key=lambda rise: rise.new_rank)
            result = replace(result, rises=rises, other_rises=[])
        others += len(result.other_rises)
        typer.echo(header + write(result), nl=False)
        header, done, risen = "", done + 1, risen + bool(result.rises)
    models = [f"{model.manifest.id} (HPO {model.knowledge.ontology.release})" for model in (before, after)]
    say(f"From {models[0]} to {models[1]}, a gene rose into the top {top} in {risen:,} of {done:,} cases.")
    if others:
        say(f"Genes that rose with nothing new about them are left out: {others:,}. --all shows them.")
    if failed:
        say(f"{failed:,} could not be reanalysed.")
        raise typer.Exit(1)
