"""Fill a library's gaps from a model that had more sources than the data folder has."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ranker.features.inputs.case import Case
from ranker.features.knowledge.library import CASE_COUNTS, Inherited, Library
from ranker.features.sources.profiles import Profiles
from ranker.features.sources.solved_cases import case_profiles, solve
from ranker.features.sources.source import ASSERTIONS, CASES, G2P, LITERATURE, PROBANDS
from ranker.features.support.arrays import Array
from ranker.features.vocabulary.dates import UNDATED
from ranker.features.vocabulary.genes import Genes
from ranker.features.vocabulary.ledger import quoted
from ranker.features.vocabulary.ontology import Ontology
from ranker.training.data.carry_over.holdings import Holdings
from ranker.training.data.carry_over.renumbering import Renumbering, subset
from ranker.training.data.folder import DataFolder
from ranker.training.data.intake.lab_cases import held_cases
from ranker.training.data.kinds import DATE, DOCUMENTS, HPO_RELEASE, PUBLIC_CASES, Kind
from ranker.training.data.publishers.gene_statistics import CLINVAR, GNOMAD

KINDS_OF = {
    G2P: (Kind.G2P,),
    ASSERTIONS: (Kind.LAB_ASSERTIONS,),
    CASES: (*PUBLIC_CASES, Kind.LAB_CASES),  # an exported model has sums of its laboratory's cases
    LITERATURE: DOCUMENTS,
    PROBANDS: (Kind.CLINGEN,),
}
CURATORS = (Kind.CLINGEN, Kind.G2P, Kind.GNOMAD)  # gnomAD tells which genes are neighbours
LEAST_SIZE = 0.5  # of a gene's sum, in observations


class EarlierModel:
    """Gives nothing of a source that the data folder has whole, or that the user has removed from it."""

    def __init__(self, holdings: Holdings, data: DataFolder, ontology: Ontology, genes: Genes) -> None:
        self.holdings, self.data = holdings, data
        self.renumbering = Renumbering(holdings.ontology, holdings.genes, ontology, genes)
        self.shares_genes = bool((self.renumbering.gene_places >= 0).any())
        held = {file.source: file.version for kind in Kind for file in data.current(kind)}
        self.lacking = self._ahead_of(held)
        self.removed = set(filter(data.was_removed, self.lacking))

    def give_figures(self, library: Library) -> Library:
        """Give what the imported sources are then read on top of, and replace."""
        holdings, files = self.holdings, library.disease_files
        if not self.shares_genes:
            return library
        statistics = {
            name: (UNDATED, self.renumbering.figures(holdings.statistics[name], np.nan))
            for kind, names in ((Kind.CLINVAR, CLINVAR), (Kind.GNOMAD, GNOMAD))
            for name in names
            if name in holdings.statistics and self._gives([kind])
        }
        if self._gives([Kind.MONDO]) and not files.mondo:
            files = replace(holdings.disease_files, records=files.records)
        if self._gives([Kind.RECORD_FREQUENCIES]):
            files = replace(files, records=self.renumbering.profiles(holdings.disease_files.records))
        curates = Kind.CLINGEN in holdings.releases.keys() - self.removed and not all(
            map(self.data.files, CURATORS)
        )
        return replace(
            library,
            statistics=statistics | library.statistics,
            disease_files=files,
            curations=holdings.curations
            if curates and not len(library.curations.hgnc)
            else library.curations,
            codes=holdings.codes if self._gives([Kind.ICD10]) else library.codes,
        )

    def give_profiles(self, library: Library) -> Library:
        """Give what the library's own profiles leave out."""
        if not self.shares_genes:
            return library
        library = self._with_own_cases(library)
        # What another model has given is not given again.
        sources = (self.lacking & self._ahead_of(library.releases)) - self.removed - set(HPO_RELEASE)
        kinds = {source.partition(" ")[0] for source in sources}
        given = [name for name, own in KINDS_OF.items() if kinds.intersection(own) and self._gives(own)]
        releases = library.releases | {
            source: self.holdings.releases[source]
            for source in sorted(sources)
            # Figures, unlike profiles, give way altogether to an imported file, however old.
            if source not in library.releases
            or any(source.partition(" ")[0] in KINDS_OF[name] for name in given)
        }
        if not given:
            return replace(library, releases=releases)
        held, earlier = self.holdings.inherited, library.inherited
        weights, counts = (dict(earlier.term_weights), earlier.case_counts) if earlier else ({}, {})
        present = library.profiles() | {CASES: case_profiles([c for c in library.cases if not c.private])}
        for name in held.term_weights.keys() & given:
            before = weights.get(name, Profiles.of([]))
            rest = _remainder(
                self.renumbering.profiles(held.term_weights[name]), present[name].followed_by(before), library
            )
            weights[name] = before.followed_by(rest)
        if CASES in given:
            own = library.case_counts(present[CASES])
            counts = {
                name: np.maximum(
                    self.renumbering.figures(held.case_counts[name], 0) - own[name], counts.get(name, 0)
                )
                for name in CASE_COUNTS
            }
        papers = np.union1d(held.papers, earlier.papers) if earlier else held.papers
        return replace(library, releases=releases, inherited=Inherited(weights, counts, papers, held.cohorts))

    def _ahead_of(self, releases: dict[str, str]) -> set[str]:
        """Return this model's sources that are not among the releases, or only with an earlier date."""

        def is_later(own: str, other: str) -> bool:
            return bool(re.fullmatch(DATE, own) and re.fullmatch(DATE, other)) and own > other

        own = self.holdings.releases
        return {name for name in own if name not in releases or is_later(own[name], releases[name])}

    def _gives(self, kinds: Collection[str]) -> bool:
        """Sums cannot be taken apart, so the removal of one of these kinds stops them all."""
        lacking, removed = (
            {s.partition(" ")[0] for s in sources} for sources in (self.lacking, self.removed)
        )
        return not lacking.isdisjoint(kinds) and (removed - {Kind.LAB_CASES}).isdisjoint(kinds)

    def _with_own_cases(self, library: Library) -> Library:
        """Keep the cases that were given to `ranker train --cases`, and never imported."""
        imported = held_cases(self.data)

        def is_imported(case: Case) -> bool:
            """As on import, one id with both another gene and other findings is another patient."""
            record = imported.get(case.id)
            return record is not None and (record["gene"] == case.gene or set(record["hpo"]) == set(case.hpo))

        missing = [
            case
            for case in self.holdings.own_cases
            if not is_imported(case) and not self.data.was_removed(f"case {case.id}")
        ]
        warnings = list(library.warnings)
        solved, _ = solve(missing, library.ontology, library.genes, private=True, warnings=warnings)
        # Import gives a case with no id of its own a new one.
        known = {case.fingerprint for case in library.cases if case.private}
        if kept := [case for case in solved if case.fingerprint not in known]:
            warnings.append(
                f"{len(kept):,} of your cases, such as {quoted(kept[0].case.id)}, are in the model but not "
                "in the data folder. They are kept. Import them, so that training has them too."
            )
        return replace(library, cases=[*kept, *library.cases], warnings=warnings) if missing else library


def _remainder(old: Profiles, new: Profiles, library: Library) -> Profiles:
    """Return the old profiles that the new ones lack.

    A gene's sum may include some of the new profiles. It shrinks by their number, and goes if they leave it
    neither an observation nor a finding of its own.
    """
    genes, ids = len(library.genes), set(new.ids)
    is_sum = np.array(
        [
            not name and library.genes.find(id) is not None
            for id, name in zip(old.ids, old.names, strict=True)
        ],
        bool,
    )
    is_gone = np.array([id not in ids for id in old.ids], bool)
    described = np.bincount(old.profile, minlength=len(old)) > 0
    singles = described & is_gone & ~is_sum
    surplus = _sizes(old, described & ~singles, genes) - _sizes(new, np.ones(len(new), bool), genes)
    sizes = np.minimum(old.sizes, old.genes.reduce(np.maximum, surplus[old.genes.items]))
    rows, pairs = _pairs(old, old.term, np.arange(len(old.term)), len(library.ontology))
    above = library.ontology.ancestors.take(new.term)
    _, covered = _pairs(new, above.items, above.owners(), len(library.ontology))
    adds = np.bincount(old.profile[rows[~np.isin(pairs, covered)]], minlength=len(old)) > 0
    sums = described & is_sum & (adds | (sizes >= LEAST_SIZE))
    resized = np.where(is_sum, sizes.clip(LEAST_SIZE), old.sizes).astype(np.float32)
    return subset(replace(old, sizes=resized), singles | sums)


def _sizes(profiles: Profiles, counted: Array, genes: int) -> Array:
    return np.bincount(profiles.genes.items, (profiles.sizes * counted)[profiles.genes.owners()], genes)


def _pairs(profiles: Profiles, terms: Array, annotations: Array, width: int) -> tuple[Array, Array]:
    """Number each pair of a term and a gene of its annotation's profile, and say which term it is of."""
    linked = profiles.genes.take(profiles.profile[annotations])
    rows = linked.owners()
    return rows, linked.items.astype(np.int64) * width + terms[rows]
