"""The HTTP service and its web page."""

from ranker.service.app import create_app
from ranker.service.settings import Settings

__all__ = ["Settings", "create_app"]
