"""Rank a rare-disease patient's candidate genes by their findings, and show why."""

from typing import TYPE_CHECKING, Any

from features.errors import InputError

if TYPE_CHECKING:
    from ranker.api import Ranker

__version__ = "0.1.0"
__all__ = ["InputError", "Ranker"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `ranker --help` does not wait for NumPy.
    if name == "Ranker":
        from ranker.api import Ranker

        return Ranker
    raise AttributeError(f"module 'ranker' has no attribute {name!r}")
