"""The knowledge on this machine: what was imported, or else the HPO release that comes with the package."""

import re
from collections.abc import Sequence
from pathlib import Path

from features.data import DataFolder, Kind
from features.errors import InputError
from features.files import open_text
from features.library import Library
from features.parallel import ONE_PROCESS, Workers
from features.read_library import read_additions, read_library
from features.readers.hgnc import read_genes
from ranker.models import BUILT_IN, load_model
from training.shareable import bundled_library


def local_library(
    own_cases: Sequence[Path] = (), *, history: bool = False, workers: Workers = ONE_PROCESS
) -> Library:
    data = DataFolder.open()
    hgnc = data.latest(Kind.HGNC)
    genes = read_genes(hgnc.path) if hgnc else load_model(BUILT_IN).knowledge.genes
    library = (
        read_library(data, genes, history=history)
        if data.latest(Kind.HPO_ONTOLOGY)
        else bundled_library(genes)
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
