"""`ranker model`: list, refresh, export and promote models."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ranker.cli import model_diff
from ranker.cli.common.messages import HOLDS_PATIENTS, say, warn, warn_counted
from ranker.cli.common.options import (
    GeneSources,
    Jobs,
    ModelName,
    Panel,
    Ped,
    Sample,
    Scheduler,
)
from ranker.features.support.errors import InputError

if TYPE_CHECKING:
    from ranker.features.inputs.case import Case
    from ranker.features.knowledge.library import Library
    from ranker.features.model.stored import Model
    from ranker.scoring.gene_files import GeneFiles

commands = typer.Typer(help="List, refresh, promote and compare models.", no_args_is_help=True)
commands.add_typer(model_diff.commands)


@commands.command("list")
def list_() -> None:
    """Show the promoted models, those in MLflow, and which one is in use."""
    from ranker.features.support.text_table import aligned
    from ranker.operations.model_list import model_rows

    rows, warnings = model_rows()
    typer.echo(aligned(rows, "<"))
    warn(warnings)


@commands.command()
def promote(
    model: Annotated[str, typer.Argument(help="A folder, or an MLflow run, version or alias.")],
    cases: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="Solved cases to compare on. Repeatable. Else those of your own that are imported.",
        ),
    ] = None,
    genes: GeneSources = None,
    ped: Ped = None,
    sample: Sample = None,
    panel: Panel = False,
    force: Annotated[
        bool, typer.Option("--force", help="Promote even a worse model, or with no comparison.")
    ] = False,
) -> None:
    """Make a model the one that scoring and a running service use.

    It is first compared with the current model, on cases that neither has seen.
    """
    from ranker.api import Ranker
    from ranker.features.model.catalogue.loading import BUILT_IN
    from ranker.features.model.catalogue.promoted import promoted_folder
    from ranker.operations.model_comparison import compare_models
    from ranker.scoring.gene_files import GeneFiles
    from ranker.training.tracking import promotion

    if model == BUILT_IN:
        raise InputError(
            "The built-in model is used whenever none is promoted. Go back with `ranker model undo`."
        )
    candidate, replacing = Ranker.load(model), promoted_folder()
    id, evidence = candidate.stamp.model_id, "forced, not compared"
    if not (replacing and replacing.name == id) and (cases or not force):
        solved = _solved_cases(cases, GeneFiles(genes or (), ped=ped, sample=sample, panel=panel))
        comparison = compare_models(candidate, Ranker.load(replacing or BUILT_IN), solved)
        if table := comparison.table():
            typer.echo(table)
        if (objection := comparison.objection()) and not force:
            say(f"Not promoted. {objection} --force promotes it all the same.")
            raise typer.Exit(1)
        evidence = "forced, " * bool(objection) + comparison.evidence()
    version, warnings = promotion.promote(candidate.model.folder, replacing=replacing, evidence=evidence)
    typer.echo(f"Model {id} is promoted, as version {version} in MLflow. `ranker model undo` goes back.")
    warn(warnings)


@commands.command()
def refresh(
    model: ModelName = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The new model's folder. Else one in ranker's home.")
    ] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> None:
    """Make a new model from the imported knowledge and a model's own forest, without training."""
    from ranker.features.model.stored import save_model
    from ranker.features.support.home import data_home
    from ranker.features.support.parallel import Workers
    from ranker.training.data import DataFolder
    from ranker.training.data.local_library import renewed_library
    from ranker.training.data.reading import Reader
    from ranker.training.renewal import refreshed

    old = _starting_model(model, output)
    library = renewed_library(old, DataFolder.open(), Reader(Workers(jobs, scheduler)))
    _warn_of(library, old)
    contents, manifest = refreshed(old, library)
    folder = output or data_home() / "models" / f"refreshed-{datetime.now():%Y%m%d-%H%M%S}"
    save_model(contents, manifest, folder)
    typer.echo(folder)
    if manifest.holds_patient_data:
        say(HOLDS_PATIENTS)
    say(f"To use it: ranker model promote {folder} --cases HELD_OUT")


@commands.command()
def export(
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder to share.")],
    model: ModelName = None,
) -> None:
    """Make a model to share: the imported knowledge and your assertions, with nothing of your patients.

    Numbers that were fitted on your cases are replaced by the built-in model's.
    """
    from ranker.features.model.stored import save_model
    from ranker.training.data.local_library import local_library
    from ranker.training.export import exported

    own, library = _starting_model(model, output), local_library()
    _warn_of(library, own)
    save_model(*exported(own, library), output)
    typer.echo(output)


@commands.command()
def undo() -> None:
    """Go back to the model that was in use before the last promotion."""
    go_back(only_an_update=False)


def go_back(*, only_an_update: bool) -> None:
    from ranker.training.tracking import promotion

    folder, warnings = promotion.undo(only_an_update=only_an_update)
    typer.echo(f"Model {folder.name} is in use again." if folder else "The built-in model is in use again.")
    warn(warnings)


def _starting_model(name: str | None, output: Path | None) -> "Model":
    """Load the model to make another from, and refuse an output that would replace it."""
    from ranker.features.model.catalogue.loading import load_model
    from ranker.features.model.catalogue.promoted import promoted_home
    from ranker.features.model.stored import check_model_folder

    model = load_model(name)
    if output:
        check_model_folder(output)
        place = output.resolve()
        if place == model.folder.resolve() or place.is_relative_to(promoted_home().resolve()):
            raise InputError(f"{output} holds a model that this would replace. Give --output another folder.")
    return model


def _warn_of(library: "Library", model: "Model") -> None:
    warn([f"Left out for {reason}: {count}" for reason, count in library.left_out.items()])
    warn_counted(library.warnings)
    if lost := sorted(model.manifest.releases.keys() - library.releases.keys()):
        warn([f"The new model lacks {', '.join(lost)}, which the old had. Run `ranker data update`."])


def _solved_cases(paths: Sequence[Path] | None, files: "GeneFiles") -> Iterator["Case"]:
    from ranker.features.inputs.case import BrokenCase
    from ranker.features.inputs.cases.files import read_cases
    from ranker.training.data import DataFolder, Kind

    paths = paths or [file.path for file in DataFolder.open().files(Kind.LAB_CASES)]
    for case in files.for_cases(case for path in paths for case in read_cases(path)):
        if isinstance(case, BrokenCase):
            warn([f"Left out {case}"])
        else:
            yield case
