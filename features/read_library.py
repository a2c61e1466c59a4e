"""Read the data folder into a library."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from features.arrays import Rows
from features.case import BrokenCase, Case, Patient
from features.data import DataFolder, ImportedFile, Kind
from features.dates import UNDATED, month_number
from features.diagnoses import DiseaseFiles
from features.errors import InputError
from features.findings import resolve_findings
from features.genes import Genes
from features.graph.edges import Biology
from features.ledger import Entry
from features.library import Edition, Library
from features.literature.imported import imported_literature
from features.notes import Extractor, Status, findings_of
from features.ontology import Ontology
from features.parallel import ONE_PROCESS, Workers
from features.readers.assertions import read_assertions
from features.readers.cases import read_cases
from features.readers.g2p import read_g2p
from features.readers.gene_statistics import read_clinvar, read_gnomad
from features.readers.hpoa import read_annotations, read_gene_links
from features.readers.icd10 import read_icd10_map
from features.readers.obo import read_ontology
from features.solved_cases import SolvedCase, solve
from features.source import ASSERTIONS, G2P, HPOA, LITERATURE

GRAPH = (Kind.GOA, Kind.REACTOME, Kind.INTERACTIONS)
GNOMAD_RELEASE = "2019-03"  # of version 2.1.1, whose file does not say


def read_library(data: DataFolder, genes: Genes, *, history: bool = False) -> Library:
    """Read the imported HPO. Only a time split needs the `history` of older releases."""
    ontology = read_ontology(data.files(Kind.HPO_ONTOLOGY)[-1].path)
    return Library(ontology, genes, {HPOA: _hpoa_editions(data, ontology, genes, history)})


def read_additions(
    library: Library, data: DataFolder, own_cases: Sequence[Path] = (), workers: Workers = ONE_PROCESS
) -> Library:
    """Add the other sources to a library of terms, genes and annotations."""
    ontology, genes, editions = library.ontology, library.genes, dict(library.editions)
    editions[G2P] = _g2p_editions(data.files(Kind.G2P), ontology, genes)
    extractor = Extractor.load(ontology)
    editions |= _with_named_findings({source: editions[source] for source in (HPOA, G2P)}, extractor)
    icd10 = data.latest(Kind.ICD10)
    library = replace(library, codes=read_icd10_map(icd10.path) if icd10 else {})
    cases, left_out, warnings = _cases(data, own_cases, library, extractor)
    if files := data.current(Kind.LAB_ASSERTIONS):
        assertions = read_assertions([file.path for file in files], ontology, genes)
        editions[ASSERTIONS] = [Edition(0, assertions.profiles(genes))]
        left_out["assertions that no longer resolve"] = len(assertions.problems)
    literature = imported_literature(data, ontology, genes, editions[HPOA][-1].profiles, workers)
    if len(literature.profiles):
        editions[LITERATURE] = [Edition(0, literature.profiles)]
    statistics = dict(library.statistics)
    for kind, read, usual in ((Kind.CLINVAR, read_clinvar, ""), (Kind.GNOMAD, read_gnomad, GNOMAD_RELEASE)):
        if file := data.latest(kind):
            month = _month(file.release or usual)
            statistics |= {name: (month, figures) for name, figures in read(file.path, genes).items()}
    releases = {
        f"{kind} {file.panel}".strip(): file.release or f"sha256 {file.sha256[:12]}"
        for kind in Kind
        for file in data.current(kind)[-10:]
    }
    return replace(
        library,
        editions=editions,
        cases=cases,
        statistics=statistics,
        releases=library.releases | releases,
        left_out=+left_out,
        warnings=warnings,
        sentences=literature.sentences,
        biology=Biology.read(data, genes) if any(map(data.files, GRAPH)) else None,
        disease_files=DiseaseFiles.read(data, ontology),
    )


def solved_in(paths: Iterable[Path]) -> Iterator[Case]:
    """Yield the files' cases. A broken one stops the work, since learning from the rest would hide it."""
    for path in paths:
        for case in read_cases(path):
            if isinstance(case, BrokenCase):
                raise InputError(str(case))
            yield case


def _with_named_findings(
    editions: dict[str, list[Edition]], extractor: Extractor
) -> dict[str, list[Edition]]:
    @cache
    def findings_in(name: str) -> list[int]:
        # A name in capitals would read as a row of abbreviations.
        mentions = extractor.extract(name.lower() if name.isupper() else name) if name.strip() else []
        return sorted({mention.term for mention in mentions if mention.status == Status.PRESENT})

    return {
        source: [
            Edition(month, replace(profiles, named=Rows.from_lists([*map(findings_in, profiles.names)])))
            for month, profiles in own
        ]
        for source, own in editions.items()
    }


def _cases(
    data: DataFolder, own_cases: Sequence[Path], library: Library, extractor: Extractor
) -> tuple[list[SolvedCase], Counter[str], list[str]]:
    """Return the solved cases, how many were left out for each reason, and warnings of a laboratory's own."""
    ontology, genes, warnings = library.ontology, library.genes, list[str]()

    def read(case: Case) -> tuple[Patient, list[Entry]]:
        noted = findings_of(extractor.extract(case.text), ontology) if case.text else ((), ())
        return resolve_findings(case, ontology, noted=noted, codes=library.codes)

    public = [file.path for kind in (Kind.PHENOPACKET_STORE, Kind.CADA) for file in data.current(kind)]
    private = [*(file.path for file in data.current(Kind.LAB_CASES)), *own_cases]
    published, left_out = solve(solved_in(public), ontology, genes, private=False)
    own, own_left_out = solve(solved_in(private), ontology, genes, private=True, read=read, warnings=warnings)
    distinct = {(solved.case.id, solved.fingerprint): solved for solved in (*own, *published)}
    return list(distinct.values()), left_out + own_left_out, warnings


def _hpoa_editions(data: DataFolder, ontology: Ontology, genes: Genes, history: bool) -> list[Edition]:
    releases = list(zip(data.files(Kind.HPO_ANNOTATIONS), data.files(Kind.HPO_GENE_LINKS), strict=True))
    return [
        Edition(
            _month(file.release), read_annotations(file.path, ontology, read_gene_links(links.path, genes))
        )
        for file, links in (releases if history else releases[-1:])
    ]


def _g2p_editions(files: list[ImportedFile], ontology: Ontology, genes: Genes) -> list[Edition]:
    months = sorted({_month(file.release) for file in files})
    editions = []
    for month in months:
        panels = {file.panel: file.path for file in files if _month(file.release) <= month}
        editions.append(Edition(month, read_g2p(list(panels.values()), ontology, genes)))
    return editions


def _month(release: str) -> int:
    return month_number(release) if release else UNDATED
