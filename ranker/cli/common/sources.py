"""What `ranker update` and `ranker data` share: their options for downloads, and their progress bar."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ranker.features.support.errors import InputError

if TYPE_CHECKING:
    from ranker.training.data import Kind

Only = Annotated[list[str] | None, typer.Option(metavar="KIND", help="Fetch just this source. Repeatable.")]
Skip = Annotated[list[str] | None, typer.Option(metavar="KIND", help="Do not fetch this source. Repeatable.")]
Mirror = Annotated[
    str | None,
    typer.Option(
        metavar="URL", envvar="RANKER_MIRROR", help="One web folder with the files under their own names."
    ),
]
Timeout = Annotated[float, typer.Option(min=0.1, help="Seconds to wait for a silent server.")]
SkipUnusable = Annotated[
    bool, typer.Option("--skip-unusable", help="Take your usable cases even if others have problems.")
]
TIMEOUT_SECONDS = 60


def kind_named(name: str) -> "Kind":
    from ranker.training.data import Kind

    try:
        return Kind(name.lower().replace("-", "_")) if name.lower() != "hpo" else Kind.HPO_ONTOLOGY
    except ValueError:
        raise InputError(f"{name!r} is not a kind of source. Choose from {', '.join(Kind)}.") from None


def kinds_to_fetch(only: Sequence[str] | None, skip: Sequence[str] | None) -> list["Kind"]:
    from ranker.training.data import DataFolder, Kind
    from ranker.training.data.kinds import PUBLICATIONS

    published = [kind for kind, source in PUBLICATIONS.items() if source.addresses]
    if unpublished := _kinds(only or []) - set(published):
        raise InputError(f"{min(unpublished)} has no publisher to download from. Import it from a folder.")
    wanted = _kinds(only or published) - _kinds(skip or [])
    # gene2pubmed is far the largest file, and serves only to link articles to genes.
    if not only and not any(map(DataFolder.open().files, (Kind.PUBMED, Kind.PMC))):
        wanted -= {Kind.GENE2PUBMED}
    return [kind for kind in published if kind in wanted]


def _kinds(names: Sequence[str]) -> set["Kind"]:
    from ranker.training.data.kinds import HPO_RELEASE

    kinds = set(map(kind_named, names))
    return kinds if kinds.isdisjoint(HPO_RELEASE) else kinds.union(HPO_RELEASE)


class Bar:
    def __init__(self, progress: Any) -> None:
        self.progress = progress
        self.task = progress.add_task("Starting", total=None, size="")

    def downloading(self, name: str, done: int, size: int | None) -> None:
        self.progress.update(
            self.task, description=name, completed=done, total=size, size=f"{done / 1e6:.1f} MB"
        )

    def doing(self, step: str) -> None:
        self.progress.reset(self.task, start=False, description=step, size="")


@contextmanager
def progress_bar() -> Iterator[Bar]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.fields[size]}"))
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        yield Bar(progress)
