"""Renew the knowledge under the model in use.

All the work is done aside, in the cache. Its last step changes the data folder and the model together.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ranker.features.model.catalogue.loading import BUILT_IN, load_model
from ranker.features.model.catalogue.promoted import promoted_folder, promotions
from ranker.features.model.stored import Model, save_model
from ranker.features.support.durable import sole_writer
from ranker.features.support.errors import InputError
from ranker.features.support.home import cache_home
from ranker.features.support.parallel import ONE_PROCESS, Workers
from ranker.operations.update_changes import KnowledgeChanges, changes_between
from ranker.operations.update_check import UpdateCheck, check_update
from ranker.training.data import DataFolder
from ranker.training.data.importing import Offer
from ranker.training.data.intake.checks import Checker
from ranker.training.data.intake.receipts import Action, Receipt, accepted
from ranker.training.data.local_library import renewed_library, usable_by
from ranker.training.data.reading import Reader, Vocabulary
from ranker.training.renewal import refreshed
from ranker.training.tracking.promotion import promote_with_data


@dataclass(frozen=True)
class UpdateResult:
    """Without `changes`, the model in use already had all the knowledge."""

    model: str  # the id of the model in use now
    changes: KnowledgeChanges | None = None
    check: UpdateCheck | None = None
    switched: bool = False
    holds_patient_data: bool = False
    warnings: Sequence[str] = field(default_factory=list)


def update(
    offer: Offer,
    review: Callable[[list[Receipt]], None],
    *,
    force: bool = False,
    workers: Workers = ONE_PROCESS,
    announce: Callable[[str], None] = lambda step: None,
) -> UpdateResult:
    """`review` sees what became of each offered file, and may raise to stop. `force` overrules the check."""
    with sole_writer(cache_home() / "update") as work:
        in_use, data, reader = promoted_folder(), DataFolder.open(), Reader(workers)
        model = load_model(in_use or BUILT_IN)
        announce("Reading the files")
        fallback = cache(lambda: Vocabulary(model.knowledge.ontology, model.knowledge.genes))
        receipts = offer(Checker(data, work, fallback, reader))
        review(receipts)
        files = accepted(receipts)
        renewed = data.with_files(files)
        if _has_it_all(model, in_use, usable_by(model, renewed), receipts):
            if renewed != data:
                with sole_writer(data.path):
                    _unchanged(data).with_files(files).save()
            return UpdateResult(model.manifest.id)

        announce("Rebuilding the knowledge")
        library = renewed_library(model, renewed, reader)
        candidate = save_model(*refreshed(model, library), work / "model")
        announce("Checking how it ranks")
        changes, check = changes_between(model, candidate), check_update(model, candidate)
        warnings = list(library.warnings)
        if check.objections and not force:
            return UpdateResult(model.manifest.id, changes, check, warnings=warnings)

        announce("Switching")
        evidence = "forced " * bool(check.objections) + f"update: {check.evidence}"
        with sole_writer(data.path):
            warnings += promote_with_data(
                candidate.folder,
                _unchanged(data),
                files,
                replacing=in_use,
                evidence=evidence,
                made_from=usable_by(candidate, renewed).checksum(),
            )
        return UpdateResult(
            candidate.manifest.id, changes, check, True, candidate.manifest.holds_patient_data, warnings
        )


def _has_it_all(model: Model, in_use: Path | None, data: DataFolder, receipts: Sequence[Receipt]) -> bool:
    if in_use and (made_from := promotions()[-1].get("data")):
        return bool(made_from == data.checksum())
    # Any other model says only which releases it has, and a publisher can mend a file under the same date.
    releases = model.manifest.releases
    return (
        data.releases().items() <= releases.items()
        and not any(data.was_removed(source) for source in releases.keys() - data.releases().keys())
        and not any(receipt.action == Action.REPLACED for receipt in receipts)
    )


def _unchanged(data: DataFolder) -> DataFolder:
    if DataFolder.open() != data:
        raise InputError("Another command changed the data folder meanwhile. Run `ranker update` again.")
    return data
