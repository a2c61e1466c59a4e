"""`ranker data`: bring knowledge in, and see what there is."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ranker.cli.cohorts import frequencies
from ranker.cli.common import sources
from ranker.cli.common.messages import say, warn
from ranker.features.support.errors import InputError

if TYPE_CHECKING:
    from ranker.training.data.intake.receipts import Receipt
    from ranker.training.data.reading import Vocabulary

commands = typer.Typer(help="Fetch, import and list the knowledge that training uses.", no_args_is_help=True)
commands.add_typer(frequencies.commands)

MOST_LISTED = 20
NEXT_STEP = "No model changes until you run `ranker update`, `ranker model refresh` or `ranker train`."


@commands.command("import")
def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Folders or files, plain or gzipped.")
    ],
    kind: Annotated[
        str | None, typer.Option(help="What the files are, such as lab_cases, where ranker cannot tell.")
    ] = None,
    skip_unusable: sources.SkipUnusable = False,
) -> None:
    """Import the publishers' files, your solved cases and your gene-term assertions.

    Each file is checked before it replaces anything, and importing it twice changes nothing.
    """
    from ranker.features.support.parallel import Workers
    from ranker.training.data.importing import import_files

    with sources.progress_bar() as bar:
        bar.doing("Checking the files")
        receipts = import_files(
            paths,
            _built_in,
            kind=sources.kind_named(kind) if kind else None,
            skip_unusable=skip_unusable,
            workers=Workers(-1),
        )
    refused = _show(receipts)
    for receipt in refused:
        typer.echo(f"Refused: {receipt.reason}", err=True)
    if refused:
        raise typer.Exit(2)
    if not any(receipt.file for receipt in receipts):
        raise InputError(
            f"Nothing in {', '.join(map(str, paths))} is a file that ranker reads. Give the publishers' "
            "files as they serve them, or say what a file is with --kind."
        )


@commands.command()
def update(
    only: sources.Only = None,
    skip: sources.Skip = None,
    mirror: sources.Mirror = None,
    hpo_release: Annotated[
        list[str] | None,
        typer.Option(metavar="DATE", help="Also fetch this earlier HPO release. Repeatable."),
    ] = None,
    timeout: sources.Timeout = sources.TIMEOUT_SECONDS,
) -> None:
    """Download the sources from their publishers, and change no model. `ranker update` does both.

    Earlier releases are kept for time splits. A source that fails keeps its old file; only a failure of HPO
    or HGNC makes the exit status non-zero.
    """
    from ranker.features.support.parallel import Workers
    from ranker.training.data.downloads.fetch import Downloader
    from ranker.training.data.downloads.update import downloads
    from ranker.training.data.importing import take
    from ranker.training.data.kinds import REQUIRED

    with sources.progress_bar() as bar:
        kinds, downloader = sources.kinds_to_fetch(only, skip), Downloader(timeout, bar.downloading)
        offer = downloads(kinds, downloader, mirror=mirror, hpo_releases=hpo_release or [])
        receipts = take(offer, _built_in, Workers(-1))
    refused = _show(receipts)
    for receipt in refused:
        level = "Error" if receipt.kind in REQUIRED else "Warning"
        typer.echo(f"{level}: {receipt.kind} was left as it was. {receipt.reason}", err=True)
    if any(receipt.kind in REQUIRED for receipt in refused) or len(refused) == len(receipts):
        raise typer.Exit(2)


@commands.command()
def status(
    verify: Annotated[bool, typer.Option("--verify", help="Check every file against its checksum.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="List every file, with its checksum and address.")
    ] = False,
) -> None:
    """Show each source's release, age and licence."""
    import json
    from dataclasses import asdict

    from ranker.features.support.text_table import aligned
    from ranker.training.data import DataFolder
    from ranker.training.data.status import remarks, status_rows

    data = DataFolder.open()
    if as_json:
        typer.echo(json.dumps([asdict(file) for file in data.catalogue], indent=1, default=str))
    elif data.catalogue:
        typer.echo(aligned(status_rows(data), "<<<<>><"))
    typer.echo("\n".join([f"Data folder: {data.path}", *remarks(data)]), err=True)
    if damaged := [str(file.path) for file in data.catalogue if not file.is_intact(thoroughly=verify)]:
        raise InputError(f"Missing or damaged: {', '.join(damaged)}. Import or update them again.")


@commands.command()
def remove(
    kind: Annotated[str, typer.Argument(help="A source, as `ranker data status` names it.")],
    release: Annotated[str | None, typer.Option(metavar="DATE", help="Only this release.")] = None,
    name: Annotated[str | None, typer.Option(help="Only the file or panel of this name.")] = None,
    case: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this solved case. Repeatable.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Do not ask before removing all of your own data.")
    ] = False,
) -> None:
    """Remove a source, one of its releases, or single cases of your own."""
    from ranker.training.data import Kind
    from ranker.training.data.intake.removing import remove_cases, remove_files
    from ranker.training.data.kinds import PUBLICATIONS

    chosen = sources.kind_named(kind)
    if case and chosen != Kind.LAB_CASES:
        raise InputError(f"--case goes with lab_cases, not with {chosen}.")
    if case:
        remove_cases(case)
        typer.echo(f"Removed {', '.join(case)}.")
    else:
        if PUBLICATIONS[chosen].private and not (yes or name):
            typer.confirm(f"Remove all {chosen}?", abort=True, err=True)
        for file in remove_files(chosen, release=release, name=name):
            typer.echo(f"Removed {file.name} {file.release}".strip())
    say("Models that were made from it still hold it. Update, refresh or train them again.")


def _built_in() -> "Vocabulary":
    from ranker.features.model.catalogue.loading import BUILT_IN, load_model
    from ranker.training.data.reading import Vocabulary

    knowledge = load_model(BUILT_IN).knowledge
    return Vocabulary(knowledge.ontology, knowledge.genes)


def _show(receipts: Sequence["Receipt"]) -> list["Receipt"]:
    """Print what was taken and passed over, and return what was refused."""
    from itertools import groupby

    from ranker.features.support.text_table import aligned
    from ranker.training.data.intake.receipts import Action

    rows = []
    listed = (receipt for receipt in receipts if receipt.action != Action.REFUSED)
    for (action, kind), group in groupby(listed, lambda receipt: (receipt.action, receipt.kind)):
        alike = list(group)
        for receipt in alike[:MOST_LISTED]:
            file = receipt.file
            figures = [file.release, f"{file.records:,}"] if file else ["", ""]
            rows.append([action, kind, *figures, receipt.origin + (receipt.reason and f": {receipt.reason}")])
        if len(alike) > MOST_LISTED:
            rows.append([action, kind, "", "", f"and {len(alike) - MOST_LISTED:,} more files"])
    if rows:
        typer.echo(aligned([["", "source", "release", "records", "file"], *rows], "<<<><"))
    for receipt in receipts:
        warn(receipt.warnings)
    if any(receipt.action in (Action.TAKEN, Action.REPLACED) for receipt in receipts):
        say(NEXT_STEP)
    return [receipt for receipt in receipts if receipt.action == Action.REFUSED]
