"""`ranker train`."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ranker.cli.common.messages import HOLDS_PATIENTS, say, warn_counted
from ranker.cli.common.options import Jobs, Scheduler, Seed
from ranker.cli.common.progress import with_progress

commands = typer.Typer()

SIMULATED = (
    "There are too few solved cases, so this model is trained and measured on SIMULATED patients, and its "
    "figures flatter. `ranker data update` gets real ones; `ranker data import DIR` takes your own."
)


@commands.command()
def train(
    since: Annotated[
        str | None,
        typer.Option(
            metavar="YYYY-MM",
            help="Measure on the cases from this month on, with a model fitted on earlier ones. "
            "Without it, by grouped cross-validation.",
        ),
    ] = None,
    cases: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="More solved cases, for this run only. Can be repeated."),
    ] = None,
    exclude_papers: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="PMIDs whose cases and annotations are left out altogether."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The model's folder. By default, a new one in ranker's home."),
    ] = None,
    recipe: Annotated[str, typer.Option(metavar="NAME", help="forest, boosted or multiscore.")] = "forest",
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE",
            help="Leave out g2p, cases, probands, literature or assertions, to see what it adds.",
        ),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    send_patient_data: Annotated[
        bool, typer.Option("--send-patient-data", help="Let patients' rows go to a remote MLflow server.")
    ] = False,
) -> None:
    """Train a model on the imported data, and log it to MLflow.

    The figures come from a model that saw none of the cases it is measured on. The model that is saved
    is then refitted on every case. It is not used until you name it with --model or promote it.
    """
    from ranker.features.inputs.papers import read_papers
    from ranker.features.model.catalogue.loading import BUILT_IN, load_model
    from ranker.features.model.stored import check_model_folder, save_model
    from ranker.features.support.home import data_home
    from ranker.features.support.parallel import Workers
    from ranker.features.support.progress import stage
    from ranker.features.vocabulary.dates import month_number
    from ranker.training.data.local_library import local_library
    from ranker.training.evaluation import measure, summary
    from ranker.training.fitting.recipes import recipe_named
    from ranker.training.tracking.runs import log_model
    from ranker.training.train import Start, Training

    started = datetime.now()
    month = None if since is None else month_number(since)
    chosen, workers = recipe_named(recipe), Workers(jobs, scheduler)
    papers = read_papers(exclude_papers) if exclude_papers else []
    name = f"{recipe}-{started:%Y%m%d-%H%M%S}"
    folder = output or data_home() / "models" / name
    check_model_folder(folder)

    with stage(with_progress, "Reading the data"):
        library = local_library(cases or (), history=month is not None, workers=workers)
    warn_counted(library.warnings)
    library = (library.without_papers(papers) if papers else library).without_sources(without or ())
    for reason, count in library.left_out.items():
        say(f"Left out for {reason}: {count}")
    training = Training(library, chosen, seed, workers, with_progress, Start.of(load_model(BUILT_IN)))
    if training.is_simulated:
        say(SIMULATED)
    trained = training.run(name, month)
    model = save_model(trained.contents, trained.manifest, folder)
    assert trained.outcomes is not None
    report = measure(replace(trained.outcomes, simulated=model.manifest.simulated), seed)
    typer.echo(summary(report))
    say(f"Saved the model, refitted on every case, in {folder}")

    options = {"since": since, "excluded_papers": len(papers), "without": ",".join(without or ())}
    options["predictors"] = ",".join(chosen.predictors)
    fitted = model.knowledge.posterior.parameters.named() | {"tree_weight": model.combiner.tree_weight}
    run = log_model(
        folder,
        model.manifest,
        report,
        options,
        fitted=fitted,
        started=started,
        send_patient_data=send_patient_data,
    )
    say(f"Logged run {run.id}. {run.directions}")
    say(f"To use the model: ranker model promote {folder}")
    for withheld in run.withheld:
        say(f"Kept from the remote server: {withheld}. --send-patient-data sends it.")
    if model.manifest.holds_patient_data:
        say(HOLDS_PATIENTS)
