"""The options of every command that can spread its work."""

from typing import Annotated

import typer

Jobs = Annotated[int, typer.Option("--jobs", metavar="N", help="Processes to use; -1 for one a core.")]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Work on the Dask cluster with this scheduler. Cases are sent to its workers.",
    ),
]
