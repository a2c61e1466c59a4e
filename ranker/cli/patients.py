"""Read a cohort's findings for a command that counts or rewrites them."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from features.arrays import indices
from features.case import Case, Patient
from features.errors import InputError
from features.ledger import quoted
from features.read_library import solved_in
from ranker.api import Ranker
from ranker.cli.results import REMARKS_SHOWN, say


def read_patients(path: Path, ranker: Ranker) -> Iterator[tuple[Case, Patient]]:
    """Yield every case, even one without a usable finding, and warn of whatever could not be used."""
    warnings = Counter[str]()
    for case in solved_in([path]):
        try:
            patient, ledger, _ = ranker.read_patient(case)
            warnings.update(str(entry) for entry in ledger if entry.unresolved)
        except InputError as error:
            patient = Patient(indices(()))
            warnings[f"case {quoted(case.id)}: {error}"] += 1
        yield case, patient
    for warning, count in warnings.most_common(REMARKS_SHOWN):
        say(f"Warning: {warning}" + (f" ({count:,} times)" if count > 1 else ""))
    if len(warnings) > REMARKS_SHOWN:
        say(f"Warning: {len(warnings) - REMARKS_SHOWN:,} more inputs could not be used.")
