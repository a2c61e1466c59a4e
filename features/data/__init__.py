"""The data folder: the publishers' files and a laboratory's own, as they were imported."""

from features.data.folder import DataFolder, ImportedFile
from features.data.kinds import Kind

__all__ = ["DataFolder", "ImportedFile", "Kind"]
