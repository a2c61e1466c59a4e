"""`ranker update`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ranker.cli.common import sources
from ranker.cli.common.messages import HOLDS_PATIENTS, say, warn, warn_counted
from ranker.cli.common.options import Jobs
from ranker.cli.model import go_back
from ranker.features.support.errors import InputError

if TYPE_CHECKING:
    from ranker.training.data.intake.receipts import Receipt

commands = typer.Typer()

UNCHANGED = "Nothing has changed."
MOST_NAMED = 5  # of the files that are passed over


@commands.command()
def update(
    folder: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", help="Take the files in this folder, and download none."),
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last update.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Switch even if the check fails.")] = False,
    only: sources.Only = None,
    skip: sources.Skip = None,
    mirror: sources.Mirror = None,
    timeout: sources.Timeout = sources.TIMEOUT_SECONDS,
    skip_unusable: sources.SkipUnusable = False,
    jobs: Jobs = -1,
) -> None:
    """Bring the model in use up to date with the publishers' current knowledge.

    This downloads the sources, rebuilds the knowledge, checks that it still ranks sanely, and switches.
    Your own cases and the model's fitted parameters are kept. If anything fails, nothing changes.
    """
    if undo:
        if folder or only or skip or force:
            raise InputError("--undo goes with no other option.")
        go_back(only_an_update=True)
        return
    if folder and (only or skip):
        raise InputError("--only and --skip choose what to download. With --from, the folder's files decide.")

    from ranker.features.support.parallel import Workers
    from ranker.operations.update import update as run
    from ranker.training.data.importing import local_files

    with sources.progress_bar() as bar:
        if folder:
            offer = local_files([folder], skip_unusable=skip_unusable)
        else:
            from ranker.training.data.downloads.fetch import Downloader
            from ranker.training.data.downloads.update import downloads

            kinds = sources.kinds_to_fetch(only, skip)
            offer = downloads(kinds, Downloader(timeout, bar.downloading), mirror=mirror)
        outcome = run(offer, partial(_review, folder), force=force, workers=Workers(jobs), announce=bar.doing)
    warn_counted(outcome.warnings)
    if outcome.changes is None or outcome.check is None:
        typer.echo(f"Nothing is new. Model {outcome.model} stays in use.")
        return
    if not outcome.switched:
        say(f"Error: The new knowledge failed its check. {' '.join(outcome.check.objections)}")
        say(f"{UNCHANGED} Get the files again, or if they are right add --force.")
        raise typer.Exit(1)
    warn(outcome.check.objections)
    typer.echo(outcome.changes)
    typer.echo(f"Checked: {outcome.check.evidence}.")
    typer.echo(f"Model {outcome.model} is in use now. `ranker update --undo` goes back.")
    say("`ranker model diff CASES` shows which of your unsolved cases deserve another look.")
    if outcome.holds_patient_data:
        say(HOLDS_PATIENTS)


def _review(folder: Path | None, receipts: list["Receipt"]) -> None:
    """Stop at any bad file of the user's. A publisher's failure stops it only if the source is required."""
    from ranker.training.data.intake.receipts import Action
    from ranker.training.data.kinds import REQUIRED

    warn(warning for receipt in receipts for warning in receipt.warnings)
    if passed_over := [receipt.origin for receipt in receipts if receipt.action == Action.PASSED_OVER]:
        more = f" and {len(passed_over) - MOST_NAMED:,} more" if len(passed_over) > MOST_NAMED else ""
        say(f"Not read: {', '.join(passed_over[:MOST_NAMED])}{more}.")
    refused = [receipt for receipt in receipts if receipt.action == Action.REFUSED]
    if refused and (folder or len(refused) == len(receipts) or any(r.kind in REQUIRED for r in refused)):
        remedy = "Mend or remove these files" if folder else "Try later, or bring the files with --from DIR"
        raise InputError("\n  ".join([f"{UNCHANGED} {remedy}:", *(receipt.reason for receipt in refused)]))
    warn(f"{receipt.kind} was left as it was. {receipt.reason}" for receipt in refused)
    if folder and not any(receipt.file for receipt in receipts):
        raise InputError(f"Nothing in {folder} is a file that ranker reads. Give the publishers' files.")
