"""The page that every HTML report is set in: one file, with no script and nothing loaded from outside."""

from functools import cache
from typing import TYPE_CHECKING

from ranker.explanations import wording

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def templates(package: str = __package__) -> "Environment":
    """Open a package's `templates` folder. Its pages extend "shell.html", and all they print is escaped."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"percent": wording.percent, "signed": wording.signed, "counted": wording.counted}
    environment.globals["wording"] = wording
    return environment
