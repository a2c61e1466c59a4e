"""The diseases that a patient can be given. One that several catalogues describe stands here once."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Self

import numpy as np

from ranker.features.sources.profiles import Profiles
from ranker.features.sources.source import CASES, CURATED, G2P, HPOA, Source
from ranker.features.support.arrays import Array, Rows, Strings, indices
from ranker.features.vocabulary.ontology import Ontology

RECORDS = "records"
EVERYONE = "all"  # in place of a disease: the whole population of the records
CATALOGUES = ("OMIM", "ORPHA", "DECIPHER", "MONDO")  # a diagnosis goes by its id in the first that has it


@dataclass(frozen=True)
class DiseaseFiles:
    """What the data folder knows of diseases besides their curated findings."""

    mondo: dict[str, str] = field(default_factory=dict)
    records: Profiles = field(default_factory=lambda: Profiles.of([]))
    synonyms: dict[str, list[str]] = field(default_factory=dict)  # by a disease's id in any catalogue


@dataclass(frozen=True)
class Diagnoses:
    ids: Strings
    names: Strings
    other_ids: Strings  # joined by tabs
    synonyms: Strings  # its other names, likewise
    genes: Rows
    of_profile: dict[str, Array]  # for the curated sources and RECORDS: each profile's diagnosis, or -1
    solved_cases: Array  # how many independent ones have each diagnosis
    records: Source
    record_background: Array  # the share of all health records that hold each term; 0 where unknown

    @classmethod
    def compile(
        cls, ontology: Ontology, sources: dict[str, Source], slots: Array, files: DiseaseFiles
    ) -> Self:
        from scipy.sparse import csr_array

        records = Source.compile(files.records, ontology, slots, curated=True)
        described = {name: sources[name] for name in CURATED} | {RECORDS: records}
        merged, of_profile = _Merged(files.mondo), {}
        for name, source in described.items():
            # G2P words its diseases its own way, so one without a known id would mostly repeat one of HPO's.
            may_add = (
                ~_has_annotated_gene(source, sources[HPOA])
                if name == G2P
                else np.ones(len(source.terms), bool)
            )
            entries = zip(
                source.ids, source.names, source.terms.lengths().tolist(), may_add.tolist(), strict=True
            )
            of_profile[name] = indices(
                merged.place(id, title, new) if findings and id != EVERYONE else -1
                for id, title, findings, new in entries
            )

        links = np.hstack(
            [
                (of_profile[name][own.items], own.owners())
                for name in CURATED
                for own in [sources[name].gene_profiles.take(slots)]
            ]
        )
        links = links[:, links[0] >= 0]
        cases = sources[CASES]
        diagnosed = indices(merged.by_id.get(merged.mondo.get(id, id), -1) for id in cases.names)
        counted = (diagnosed >= 0) & (cases.terms.lengths() > 0)
        everyone = np.array([id == EVERYONE for id in records.ids], bool)
        under = records.profiles_under
        ids = [sorted(merged.ids[number], key=_precedence) for number in range(len(merged.names))]
        return cls(
            ids=Strings.of(own[0] for own in ids),
            names=Strings.of(merged.names),
            other_ids=Strings.of("\t".join(own[1:]) for own in ids),
            synonyms=Strings.of(
                "\t".join(
                    sorted(merged.titles[n].union(*(files.synonyms.get(id, ()) for id in own)) - {name, ""})
                )
                for n, (name, own) in enumerate(zip(merged.names, ids, strict=True))
            ),
            genes=Rows.from_sparse(csr_array((np.ones(links.shape[1]), links), shape=(len(ids), len(slots)))),
            of_profile=of_profile,
            solved_cases=np.bincount(diagnosed[counted], cases.sizes[counted], len(ids)).astype(np.float32),
            records=records,
            record_background=under.reduce(np.maximum, under.weights * everyone[under.items]),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def of_genes(self, genes: Array) -> Array:
        """Say for each diagnosis whether one of the genes causes it."""
        return self.genes.reduce(np.logical_or, np.isin(self.genes.items, genes))

    @cached_property
    def by_gene(self) -> Rows:
        """Each gene's diagnoses, up to the last gene that has one. A further row is empty."""
        return self.genes.transposed(self.genes.items.max(initial=0) + 2)

    @cached_property
    def profiles(self) -> dict[str, Rows]:
        """By source: each diagnosis's profiles. A further row is empty."""
        return {
            name: Rows(np.append([0], (own >= 0).cumsum()), own[own >= 0], own[own >= 0]).transposed(
                len(self) + 1
            )
            for name, own in self.of_profile.items()
        }

    def described_by(self, sources: tuple[str, ...]) -> Array:
        """Say for each diagnosis whether any of the sources has a profile of it."""
        return reduce(np.logical_or, (self._is_described[name] for name in sources))

    @cached_property
    def _is_described(self) -> dict[str, Array]:
        return {name: own.lengths() > 0 for name, own in self.profiles.items()}

    def all_ids(self, diagnosis: int) -> tuple[str, ...]:
        return self.ids[diagnosis], *filter(None, self.other_ids[diagnosis].split("\t"))


class _Merged:
    """Entries are one disease if Mondo says so or, where it knows neither, if their names are the same."""

    def __init__(self, mondo: dict[str, str]) -> None:
        self.mondo = mondo
        self.by_id: dict[str, int] = {}
        self.by_name: dict[str, int] = {}
        self.ids: dict[int, set[str]] = defaultdict(set)
        self.titles: dict[int, set[str]] = defaultdict(set)
        self.names: list[str] = []

    def place(self, id: str, name: str, may_add: bool) -> int:
        key = self.mondo.get(id, id)
        wording = "" if id in self.mondo else name.casefold()
        number = self.by_id.get(key, self.by_name.get(wording))
        if number is None:
            if not may_add:
                return -1
            number = len(self.names)
            self.names.append(name or id)
        if wording:
            self.by_name.setdefault(wording, number)
        self.by_id[key] = number
        self.ids[number] |= {id, key}
        self.titles[number].add(name)
        return number


def _has_annotated_gene(source: Source, annotations: Source) -> Array:
    links = source.gene_profiles
    annotated = annotations.gene_profiles.lengths()[links.owners()] > 0
    return np.bincount(links.items, annotated, len(source.terms)) > 0


def _precedence(id: str) -> tuple[int, str]:
    catalogue = id.partition(":")[0]
    return CATALOGUES.index(catalogue) if catalogue in CATALOGUES else len(CATALOGUES), id
