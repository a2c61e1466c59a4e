"""`ranker score`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ranker.cli.common.options import (
    GeneSources,
    Jobs,
    ModelName,
    OutputFile,
    Panel,
    Ped,
    PhenotypeOnly,
    Pipeline,
    Sample,
    Scheduler,
)
from ranker.features.support.errors import InputError

if TYPE_CHECKING:
    from ranker.features.inputs.case import BrokenCase, Case

commands = typer.Typer()


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"
    HTML = "html"


@commands.command()
def score(
    cases: Annotated[
        str | None,
        typer.Argument(
            metavar="[CASES]",
            help="JSON, JSON Lines, YAML, phenopackets, FHIR, a table, a note, a folder or a zip; "
            "- for standard input.",
        ),
    ] = None,
    genes: GeneSources = None,
    ped: Ped = None,
    sample: Sample = None,
    panel: Panel = False,
    phenotype_only: PhenotypeOnly = False,
    hpo: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TERMS", help="Observed ids or names: alone, or to add to one case or correct its note."
        ),
    ] = None,
    excluded: Annotated[
        list[str] | None, typer.Option(metavar="TERMS", help="Findings known to be absent, likewise.")
    ] = None,
    suspected: Annotated[
        list[str] | None,
        typer.Option(
            metavar="DISEASE", help="A suspected diagnosis, by name or by OMIM, Orphanet or Mondo id."
        ),
    ] = None,
    model: ModelName = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="Rank by one subscore alone, such as resnik.")
    ] = None,
    diseases: Annotated[bool, typer.Option("--diseases", help="Rank diseases.")] = False,
    top: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="Rows a case; 0 for all. Else every candidate, or 20 of the genome."
        ),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the evidence for the leading genes.")
    ] = False,
    laboratory_cases: Annotated[
        bool, typer.Option("--laboratory-cases", help="Let the evidence name your own similar patients.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Refuse an ambiguous or unknown term or gene.")
    ] = False,
    diagnostic_yield: Annotated[
        float | None,
        typer.Option(
            "--yield",
            min=0.001,
            max=1,
            metavar="SHARE",
            help="The share of cases that your laboratory solves.",
        ),
    ] = None,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="Else from --output's suffix, else table.")
    ] = None,
    output: OutputFile = None,
    pipeline: Pipeline = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> None:
    """Rank genes for one case or many.

    Example: ranker score case.json --genes trio.vcf.gz --ped family.ped
    """
    genes = genes or []
    if cases is None and not hpo:
        raise InputError("Give a file of cases, or --hpo. See `ranker score --help`.")
    if [cases, *genes].count("-") > 1:
        raise InputError("Standard input can hold the cases or the genes, not both.")
    if sample and not genes:
        raise InputError("--sample names a column of a VCF. Give the VCF as --genes.")
    format = format or _format_of(output)
    if explain and format == Format.TSV:
        raise InputError("Explanations do not fit a TSV. Use --format table, json, jsonl or html.")

    from ranker.api import Ranker
    from ranker.batch import Task, score_cases
    from ranker.cli.common.results import check_output, write_results
    from ranker.features.inputs.cases.files import case_from_mapping, read_cases
    from ranker.features.model.calibration import DIAGNOSTIC_YIELD
    from ranker.features.support.parallel import Workers

    workers = Workers(jobs, scheduler)
    check_output(output, inputs=(cases, *genes, ped))
    ranker = Ranker.load(model, pipeline=pipeline)
    task = Task(
        ranker.model.folder.absolute(),
        ranker.stamp.model_id,
        pipeline,
        format.value,
        ranker.model.method(method),
        top,
        diagnostic_yield or DIAGNOSTIC_YIELD,
        strict,
        diseases,
        explain or format == Format.HTML,
        laboratory_cases,
        phenotype_only,
    )
    typed = {"hpo": hpo or [], "excluded": excluded, "suspected": suspected}
    stream: Iterator[Case | BrokenCase]
    if cases is None:
        stream = iter([case_from_mapping(typed)])
    else:
        stream = read_cases(cases, answers=False)
        if any(typed.values()):
            stream = iter([_amended(stream, case_from_mapping(typed))])
    if genes or ped or panel:
        from ranker.scoring.gene_files import GeneFiles

        stream = GeneFiles(genes, ped=ped, sample=sample, panel=panel).for_cases(stream)
    if not write_results(
        score_cases(ranker, task, stream, workers), task.format, ranker.stamp, cases, output
    ):
        raise typer.Exit(1)


def _amended(cases: "Iterator[Case | BrokenCase]", typed: "Case") -> "Case | BrokenCase":
    """Add what was typed to a lone case. Given terms overrule its note."""
    from dataclasses import replace

    from ranker.features.inputs.case import BrokenCase

    case = next(cases)
    if next(cases, None) is not None:
        raise InputError(
            "--hpo, --excluded and --suspected speak of one patient, but the file holds several."
        )
    if isinstance(case, BrokenCase):
        return case
    return replace(
        case,
        hpo=(*(term for term in case.hpo if term not in typed.excluded), *typed.hpo),
        excluded=(*(term for term in case.excluded if term not in typed.hpo), *typed.excluded),
        suspected=case.suspected + typed.suspected,
    )


def _format_of(output: Path | None) -> Format:
    suffix = output.suffix.lower()[1:] if output else ""
    if suffix in ("csv", "xlsx", "xls", "pdf"):
        raise InputError(
            f"ranker does not write .{suffix} files. Spreadsheets open .tsv, and browsers print .html."
        )
    return Format(suffix) if suffix in list(Format) else Format.TABLE
