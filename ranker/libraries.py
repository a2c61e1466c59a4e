"""The knowledge on this machine: what was imported, or else the HPO release that comes with the package."""

import re
from collections.abc import Sequence
from pathlib import Path

from features import storage
from features.data import DataFolder, Kind
from features.errors import InputError
from features.files import open_text
from features.library import Library
from features.parallel import ONE_PROCESS, Workers
from features.read_library import read_additions, read_library
from features.readers.hgnc import read_genes
from ranker.built_in import UNPACKED, built_in_folder
from training.shareable import Learned, bundled_library, learned_library

PUBLIC_CASES = (Kind.PHENOPACKET_STORE, Kind.CADA)


def local_library(
    own_cases: Sequence[Path] = (), *, history: bool = False, workers: Workers = ONE_PROCESS
) -> Library:
    data = DataFolder.open()
    hgnc, has_hpo = data.latest(Kind.HGNC), data.latest(Kind.HPO_ONTOLOGY)
    if hgnc:
        genes = read_genes(hgnc.path)
        library = read_library(data, genes, history=history) if has_hpo else bundled_library(genes)
    else:
        learned = storage.load(Learned, built_in_folder().with_name(UNPACKED))
        if has_hpo:
            library = read_library(data, learned.genes, history=history)
        else:
            # With only its own cases imported, a laboratory must not end up knowing less than it started with.
            library = (
                bundled_library(learned.genes)
                if any(map(data.files, PUBLIC_CASES))
                else learned_library(learned)
            )
    return read_additions(library, data, own_cases, workers)


def read_papers(path: Path) -> list[int]:
    """Read PMIDs, with or without their prefix. What follows a # is a comment."""
    papers = []
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            for word in re.findall(r"[^\s,;\"]+", re.sub(r"(?i)#.*|pmids?[:_]?", " ", line)):
                if not re.fullmatch(r"[0-9]{1,9}", word):
                    raise InputError(
                        f"{path}, line {number}: {word[:40]!r} is not a PMID. Give one a line, as PMID:123."
                    )
                papers.append(int(word))
    if not papers:
        raise InputError(f"{path} names no paper. Give one PMID a line, as PMID:123.")
    return papers
