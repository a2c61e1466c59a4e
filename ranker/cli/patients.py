"""Read a cohort's findings for a command that counts or rewrites them."""

from collections.abc import Iterator
from pathlib import Path

from features.arrays import indices
from features.case import Case, Patient
from features.errors import InputError
from features.ledger import quoted
from features.read_library import solved_in
from ranker.api import Ranker
from ranker.cli.messages import warn_counted


def read_patients(path: Path, ranker: Ranker) -> Iterator[tuple[Case, Patient]]:
    """Yield every case, even one without a usable finding, and warn of whatever could not be used."""
    warnings: list[str] = []
    for case in solved_in([path]):
        try:
            patient, ledger, _ = ranker.read_patient(case)
            warnings.extend(str(entry) for entry in ledger if entry.unresolved)
        except InputError as error:
            patient = Patient(indices(()))
            warnings.append(f"case {quoted(case.id)}: {error}")
        yield case, patient
    warn_counted(warnings)
