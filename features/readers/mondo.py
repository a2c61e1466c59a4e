"""Read Mondo's mappings, which say when an OMIM entry and an Orphanet entry are one disease."""

from pathlib import Path

from features.errors import InputError
from features.readers.columns import read_columns


def read_mondo(path: Path) -> dict[str, str]:
    """Map the ids that HPO's annotations use to the Mondo id of exactly the same disease."""
    mondo = {
        other.replace("Orphanet:", "ORPHA:"): id
        for id, predicate, other in read_columns(path, ("subject_id", "predicate_id", "object_id"))
        if predicate == "skos:exactMatch" and other.startswith(("OMIM:", "Orphanet:", "DECIPHER:"))
    }
    if not mondo:
        raise InputError(f"{path} maps no OMIM or Orphanet disease. Use the file as its publisher serves it.")
    return mondo
