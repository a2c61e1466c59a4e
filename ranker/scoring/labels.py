"""What a reader should know of the link between a gene, its disease and the patient."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.sources.curations import Mode, Validity
from ranker.features.support.arrays import Array
from ranker.scoring.ranking import Ranking

VALIDITIES = {
    Validity.LIMITED: "limited evidence",
    Validity.DISPUTED: "disputed link",
    Validity.SUSCEPTIBILITY: "susceptibility only",
    Validity.REGION: "part of a deletion or duplication",
}
MODES = {
    Mode.DOMINANT: ("AD", "Autosomal dominant"),
    Mode.RECESSIVE: ("AR", "Autosomal recessive"),
    Mode.X_DOMINANT | Mode.X_RECESSIVE: ("XL", "X-linked"),
    Mode.X_DOMINANT: ("XLD", "X-linked dominant"),
    Mode.X_RECESSIVE: ("XLR", "X-linked recessive"),
    Mode.Y_LINKED: ("YL", "Y-linked"),
    Mode.MITOCHONDRIAL: ("MT", "Mitochondrial"),
}


def inheritance_of(knowledge: Knowledge, hypotheses: Array) -> list[str]:
    return list(map(_letters, _flags(knowledge, hypotheses).tolist()))


def mode_names(knowledge: Knowledge, hypotheses: Array) -> list[list[str]]:
    return [
        [f"{name} inheritance" for _, name in _modes(flags)]
        for flags in _flags(knowledge, hypotheses).tolist()
    ]


def _flags(knowledge: Knowledge, hypotheses: Array) -> Array:
    """A gene that only lies in a region has no say in how its loss is inherited."""
    return knowledge.links.modes[hypotheses] * (knowledge.links.validity[hypotheses] != Validity.REGION.value)


@cache
def _modes(flags: int) -> tuple[tuple[str, str], ...]:
    found = []
    for mode, names in MODES.items():
        if flags & mode.value == mode.value:
            flags -= mode.value
            found.append(names)
    return tuple(found)


@cache
def _letters(flags: int) -> str:
    return ", ".join(letters for letters, _ in _modes(flags))


def labels_of(ranking: Ranking, genes: Array, hypotheses: Array) -> list[tuple[str, ...]]:
    """`hypotheses` are those of the diseases that are named."""
    labels: list[tuple[str, ...]] = [()] * len(genes)
    for place, label in _labelled(ranking, genes, hypotheses):
        labels[place] += (label,)
    return labels


def _labelled(ranking: Ranking, genes: Array, hypotheses: Array) -> Iterator[tuple[int, str]]:
    knowledge, patient, ratings = (
        ranking.model.knowledge,
        ranking.comparison.patient,
        ranking.selection.ratings,
    )
    diseases, validity = (
        knowledge.posterior.hypotheses.items[hypotheses],
        knowledge.links.validity[hypotheses],
    )
    for place in np.flatnonzero(validity).tolist():
        yield place, VALIDITIES[validity.item(place)]
    for place, gene in enumerate(genes.tolist() if ratings else ()):
        if gene in ratings:
            yield place, f"{ratings[gene]} on the panel"
    if (of_other_sex := ranking.naming.traits.of_other_sex(patient.sex, patient.observed)) is not None:
        for place in np.flatnonzero(of_other_sex[diseases]).tolist():
            yield place, f"a disease of {'females' if patient.sex == 'male' else 'males'}"
    yield from ranking.naming.traits.onset_clashes(diseases, patient.age, ranking.case.hpo).items()
