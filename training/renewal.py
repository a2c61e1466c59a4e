"""New models from an old one's trees: with fresh knowledge, or with no individual case."""

from dataclasses import replace
from datetime import date

import numpy as np

from features.knowledge import Embeddings
from features.library import Library
from features.solved_cases import FEWEST_CASES_TO_SHARE
from training.model import Contents, Manifest, Model, Seen


def refreshed(model: Model, library: Library) -> tuple[Contents, Manifest]:
    """Put the library's knowledge under the model's trees and embeddings."""
    seen = Seen.of(library.cases)
    seen = Seen(
        np.union1d(seen.fingerprints, model.seen.fingerprints), np.union1d(seen.papers, model.seen.papers)
    )
    manifest = replace(
        model.manifest,
        name=f"{model.manifest.name.partition('+')[0]}+{date.today():%Y%m%d}",
        created=date.today().isoformat(),
        releases=library.releases,
        holds_patient_data=model.manifest.holds_patient_data or any(case.private for case in library.cases),
    )
    knowledge = library.knowledge(_carried_over(model, library))
    return Contents(knowledge, model.combiner, model.calibration, seen), manifest


def exported(model: Model, library: Library) -> tuple[Contents, Manifest]:
    """Do as `refreshed`, with a laboratory's cases only where three or more share a gene, and only as weights."""
    counts = np.bincount([case.gene for case in library.cases if case.private], minlength=len(library.genes))
    # Public cases can be subtracted from an aggregate, so they do not count towards the three.
    shared = [
        case for case in library.cases if not case.private or counts[case.gene] >= FEWEST_CASES_TO_SHARE
    ]
    contents, manifest = refreshed(model, replace(library, cases=shared, aggregated=True))
    seen = Seen.of([case for case in library.cases if not case.private])
    return replace(contents, seen=seen), replace(
        manifest, name=f"{manifest.name}-export", holds_patient_data=False
    )


def _carried_over(model: Model, library: Library) -> Embeddings:
    """Renumber the embeddings for the library's releases. A new term has no vector."""
    old = model.knowledge
    if old.embeddings.term_vectors is None:
        return Embeddings()
    _, terms, old_terms = np.intersect1d(library.ontology.numbers, old.ontology.numbers, return_indices=True)
    vectors = np.zeros((len(library.ontology), old.embeddings.term_vectors.shape[1]), np.float16)
    vectors[terms] = old.embeddings.term_vectors[old_terms]
    return Embeddings(vectors)
