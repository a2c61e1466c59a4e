"""Read the data folder into a library."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from features.case import BrokenCase, Case
from features.data import DataFolder, ImportedFile, Kind
from features.dates import UNDATED, month_number
from features.errors import InputError
from features.genes import Genes
from features.knowledge import G2P, HPOA
from features.library import Edition, Library
from features.ontology import Ontology
from features.readers.cases import read_cases
from features.readers.g2p import read_g2p
from features.readers.gene_statistics import read_clinvar, read_gnomad
from features.readers.hgnc import read_genes
from features.readers.hpoa import read_annotations, read_gene_links
from features.readers.icd10 import read_icd10_map
from features.readers.obo import read_ontology
from features.solved_cases import SolvedCase, solve

GNOMAD_RELEASE = "2019-03"  # of version 2.1.1, whose file does not say


def read_library(data: DataFolder, own_cases: Sequence[Path] = (), *, history: bool = False) -> Library:
    """Read what was imported. Only a time split needs the `history` of older releases."""
    ontology = read_ontology(data.files(Kind.HPO_ONTOLOGY)[-1].path)
    genes = read_genes(data.files(Kind.HGNC)[-1].path)
    editions = {
        HPOA: _hpoa_editions(data, ontology, genes, history),
        G2P: _g2p_editions(data.files(Kind.G2P), ontology, genes, history),
    }
    statistics = {}
    for kind, read, usual in ((Kind.CLINVAR, read_clinvar, ""), (Kind.GNOMAD, read_gnomad, GNOMAD_RELEASE)):
        if file := data.latest(kind):
            month = _month(file.release or usual)
            statistics |= {name: (month, figures) for name, figures in read(file.path, genes).items()}
    icd10 = data.latest(Kind.ICD10)
    codes = read_icd10_map(icd10.path) if icd10 else {}
    cases, left_out = _cases(data, own_cases, ontology, genes)
    releases = {
        f"{kind} {file.panel}".strip(): file.release or f"sha256 {file.sha256[:12]}"
        for kind in Kind
        for file in data.current(kind)[-10:]
    }
    return Library(ontology, genes, editions, cases, statistics, codes, releases, left_out)


def solved_in(paths: Iterable[Path]) -> Iterator[Case]:
    """Yield the files' cases. A broken one stops the work, since learning from the rest would hide it."""
    for path in paths:
        for case in read_cases(path):
            if isinstance(case, BrokenCase):
                raise InputError(str(case))
            yield case


def _cases(
    data: DataFolder, own_cases: Sequence[Path], ontology: Ontology, genes: Genes
) -> tuple[list[SolvedCase], Counter[str]]:
    public = [file.path for kind in (Kind.PHENOPACKET_STORE, Kind.CADA) for file in data.current(kind)]
    private = [*(file.path for file in data.current(Kind.LAB_CASES)), *own_cases]
    published, left_out = solve(solved_in(public), ontology, genes, private=False)
    own, own_left_out = solve(solved_in(private), ontology, genes, private=True)
    distinct = {(solved.case.id, solved.fingerprint): solved for solved in (*own, *published)}
    return list(distinct.values()), left_out + own_left_out


def _hpoa_editions(data: DataFolder, ontology: Ontology, genes: Genes, history: bool) -> list[Edition]:
    releases = list(zip(data.files(Kind.HPO_ANNOTATIONS), data.files(Kind.HPO_GENE_LINKS), strict=True))
    return [
        Edition(
            _month(file.release), read_annotations(file.path, ontology, read_gene_links(links.path, genes))
        )
        for file, links in (releases if history else releases[-1:])
    ]


def _g2p_editions(
    files: list[ImportedFile], ontology: Ontology, genes: Genes, history: bool
) -> list[Edition]:
    months = sorted({_month(file.release) for file in files})
    editions = []
    for month in months if history else months[-1:]:
        panels = {file.panel: file.path for file in files if _month(file.release) <= month}
        editions.append(Edition(month, read_g2p(list(panels.values()), ontology, genes)))
    return editions


def _month(release: str) -> int:
    return month_number(release) if release else UNDATED
