"""Read each file once. Import and training share this, so what the one accepts the other can read."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ranker.features.inputs.case import BrokenCase, Case
from ranker.features.inputs.cases.cada import read_cada
from ranker.features.inputs.cases.files import read_cases
from ranker.features.sources.hpoa import read_annotations, read_gene_links
from ranker.features.sources.profiles import Profiles
from ranker.features.support.arrays import Array
from ranker.features.support.errors import InputError
from ranker.features.support.limits import MEGABYTE
from ranker.features.support.parallel import ONE_PROCESS, Workers, map_chunks
from ranker.features.vocabulary.genes import Genes
from ranker.features.vocabulary.obo import read_ontology
from ranker.features.vocabulary.ontology import Ontology
from ranker.training.data.folder import ImportedFile
from ranker.training.data.kinds import PUBLICATIONS, Kind
from ranker.training.data.literature.articles import read_articles
from ranker.training.data.literature.corpus import read_corpus
from ranker.training.data.literature.gene2pubmed import read_gene2pubmed
from ranker.training.data.literature.orphanet import read_definitions
from ranker.training.data.publishers.assertions import read_assertions
from ranker.training.data.publishers.clingen import read_clingen
from ranker.training.data.publishers.g2p import read_g2p
from ranker.training.data.publishers.gene_statistics import read_clinvar, read_gnomad
from ranker.training.data.publishers.graph import read_go, read_goa, read_interactions, read_reactome
from ranker.training.data.publishers.hgnc import read_genes
from ranker.training.data.publishers.icd10 import read_icd10_map
from ranker.training.data.publishers.layout import check_cells
from ranker.training.data.publishers.mondo import read_mondo
from ranker.training.data.publishers.phenopacket_store import read_store
from ranker.training.data.publishers.record_frequencies import read_record_frequencies

VOCABULARIES = (Kind.HGNC, Kind.HPO_ONTOLOGY, Kind.ICD10)  # what the other files are read against
MOST_BROKEN = 0.01  # of a published collection's cases
FEWEST_LINKED = 0.5  # of the diseases in the shorter of HPO's two tables, the share that is in both
WORTH_WORKERS = 4 * MEGABYTE  # less is read before they have started


class Vocabulary(NamedTuple):
    ontology: Ontology
    genes: Genes


class Reading(NamedTuple):
    content: Any  # as its kind's reader gives it; None for documents, which are too many to hold
    records: int
    warnings: Sequence[str] = ()


class _Job(NamedTuple):
    file: ImportedFile
    vocabulary: Vocabulary | None
    links: ImportedFile | None  # for HPO's annotations, the gene links of their release

    def key(self) -> object:
        against = tuple(map(id, self.vocabulary or ()))
        return self.file.kind, self.file.sha256, against, self.links and self.links.sha256


@dataclass
class Reader:
    """Remembers what it has read."""

    workers: Workers = ONE_PROCESS
    _read: dict[object, tuple[_Job, Reading | InputError]] = field(default_factory=dict)

    def read(
        self,
        files: Sequence[ImportedFile],
        vocabulary: Vocabulary | None = None,
        beside: Iterable[ImportedFile] = (),
    ) -> list[Reading | InputError]:
        """Read files in parallel. Annotations find their gene links among the files, or `beside` them."""
        links = {file.release: file for file in (*beside, *files) if file.kind == Kind.HPO_GENE_LINKS}
        jobs = [
            _Job(
                file,
                None if file.kind in VOCABULARIES else vocabulary,
                links.get(file.release) if file.kind == Kind.HPO_ANNOTATIONS else None,
            )
            for file in files
        ]
        unread = {job.key(): job for job in jobs if job.key() not in self._read}
        waiting = sorted(unread.values(), key=_size, reverse=True)
        jobs_at_once = self.workers.jobs if sum(map(_size, waiting)) > WORTH_WORKERS else 1
        for job, [reading] in zip(
            waiting, map_chunks(_attempt, waiting, 1, Workers(jobs_at_once)), strict=True
        ):
            self._read[job.key()] = job, reading  # holding the job keeps its vocabulary's ids from reuse
        return [self._read[job.key()][1] for job in jobs]

    def content(
        self, file: ImportedFile, vocabulary: Vocabulary | None = None, beside: Iterable[ImportedFile] = ()
    ) -> Any:
        [reading] = self.read([file], vocabulary, beside)
        if isinstance(reading, InputError):
            raise reading
        return reading.content


def _size(job: _Job) -> int:
    return job.file.path.stat().st_size if job.file.path.exists() else 0


@contextmanager
def _no_collection() -> Iterator[None]:
    """A reader keeps what it makes, so the garbage collector would search millions of objects in vain."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_collection()
def _attempt(jobs: list[_Job]) -> list[Reading | InputError]:
    [(file, vocabulary, links)] = jobs
    try:
        if cells := PUBLICATIONS[Kind(file.kind)].cells:
            check_cells(file.path, cells, "," if file.kind == Kind.G2P else "\t")
        if vocabulary is None:
            readers: dict[str, Callable[[Path], Sized]] = {
                Kind.HGNC: read_genes,
                Kind.HPO_ONTOLOGY: read_ontology,
                Kind.ICD10: read_icd10_map,
            }
            return [_counted(readers[file.kind](file.path))]
        return [_reading(file.kind, file.path, *vocabulary, links)]
    except InputError as error:
        return [error]


def _reading(kind: str, path: Path, ontology: Ontology, genes: Genes, links: ImportedFile | None) -> Reading:
    readers: dict[str, Callable[[], Reading]] = {
        Kind.HPO_GENE_LINKS: lambda: Reading(None, sum(map(len, read_gene_links(path, genes).values()))),
        Kind.HPO_ANNOTATIONS: lambda: _annotations(path, links, ontology, genes),
        Kind.CLINVAR: lambda: _figures(read_clinvar(path, genes)),
        Kind.GNOMAD: lambda: _figures(read_gnomad(path, genes)),
        Kind.G2P: lambda: _counted(read_g2p([path], ontology, genes)),
        Kind.PHENOPACKET_STORE: lambda: _published_cases(path, read_store(path)),
        Kind.CADA: lambda: _published_cases(path, read_cada(path)),
        Kind.PUBLIC_REFERRALS: lambda: _published_cases(path, read_cases(path)),
        Kind.CLINGEN: lambda: _counted(read_clingen(path)),
        Kind.GO: lambda: Reading(edges := read_go(path), len(dict(edges))),
        Kind.GOA: lambda: _counted(read_goa(path, genes)),
        Kind.REACTOME: lambda: _counted(read_reactome(path, genes)),
        Kind.INTERACTIONS: lambda: _counted(read_interactions(path, genes)),
        Kind.ORPHANET: lambda: _counted(list(read_definitions(path))),
        Kind.DOCUMENTS: lambda: _streamed(read_corpus(path)),
        Kind.GENE2PUBMED: lambda: Reading(papers := read_gene2pubmed(path), len(papers.pmids)),
        Kind.PUBMED: lambda: _streamed(read_articles(path)),
        Kind.PMC: lambda: _streamed(read_articles(path)),
        Kind.MONDO: lambda: _counted(read_mondo(path)),
        Kind.RECORD_FREQUENCIES: lambda: _rows(read_record_frequencies(path, ontology)),
        Kind.LAB_ASSERTIONS: lambda: _assertions(path, ontology, genes),
    }
    return readers[kind]()


def _counted(content: Sized) -> Reading:
    return Reading(content, len(content))


def _streamed(records: Iterable[object]) -> Reading:
    return Reading(None, sum(1 for _ in records))


def _rows(profiles: Profiles) -> Reading:
    return Reading(profiles, len(profiles.term))


def _figures(columns: dict[str, Array]) -> Reading:
    return Reading(columns, int(np.isfinite(list(columns.values())).any(axis=0).sum()))


def _annotations(path: Path, links: ImportedFile | None, ontology: Ontology, genes: Genes) -> Reading:
    linked = {}
    with suppress(InputError):  # reading the links themselves says what is wrong with them
        if links:
            check_cells(links.path, PUBLICATIONS[Kind.HPO_GENE_LINKS].cells)
            linked = read_gene_links(links.path, genes)
    profiles = read_annotations(path, ontology, linked)
    if links and len(linked.keys() & profiles.ids) < FEWEST_LINKED * min(len(linked), len(profiles)):
        raise InputError(
            f"{path} and {links.name} name different diseases. Get both again, from one release."
        )
    return _rows(profiles)


def _published_cases(path: Path, cases: Iterable[Case | BrokenCase]) -> Reading:
    read = list(cases)
    broken = [str(case) for case in read if isinstance(case, BrokenCase)]
    if len(broken) > MOST_BROKEN * len(read):
        raise InputError(f"{path} has {len(broken):,} cases that cannot be read. The first: {broken[0]}")
    left_out = f"{len(broken):,} of its cases cannot be read, and are left out."
    warnings = [f"{left_out} The first: {broken[0]}"] if broken else []
    return Reading([case for case in read if isinstance(case, Case)], len(read) - len(broken), warnings)


def _assertions(path: Path, ontology: Ontology, genes: Genes) -> Reading:
    found = read_assertions([path], ontology, genes)
    if found.problems:
        raise InputError("\n  ".join([f"{path} was not imported. Mend these rows:", *found.problems]))
    return Reading(None, sum(map(len, found.annotations.values())), found.warnings)
