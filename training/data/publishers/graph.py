"""Read what genes do and touch: Gene Ontology annotations, Reactome pathways and protein interactions."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

from ranker.features.support.errors import InputError
from ranker.features.support.files import decoded, open_bytes, open_text, open_zip
from ranker.features.vocabulary.genes import Genes
from ranker.features.vocabulary.obo import read_stanzas

T = TypeVar("T")


def read_go(path: Path) -> list[tuple[str, str]]:
    """Return each GO term with each of its parents."""
    stanzas, _ = read_stanzas(path)
    edges = ((term.id, parent) for term in stanzas for parent in term.parents if term.id.startswith("GO:"))
    return _some(edges, path, "GO term")


def read_goa(path: Path, genes: Genes) -> list[tuple[int, str]]:
    """Return each gene with each of its GO terms, from a GAF file."""
    stated = {(row[2], row[4]) for row in _rows(path) if len(row) >= 15 and "NOT" not in row[3]}
    edges = ((gene, term) for symbol, term in stated if (gene := genes.find(symbol)) is not None)
    return _some(edges, path, "GO annotation of a human gene")


def read_reactome(path: Path, genes: Genes) -> list[tuple[int, str]]:
    """Return each gene with each of its pathways, from a GMT file."""
    edges = (
        (gene, row[1])
        for row in _rows(path)
        for symbol in row[2:]
        # Viral and bacterial genes are written in lower case, and some share a human alias.
        if not symbol[:1].islower() and (gene := genes.find(symbol)) is not None
    )
    return _some(edges, path, "pathway of human genes")


def read_interactions(path: Path, genes: Genes) -> list[tuple[int, int]]:
    """Return the pairs of genes in a table's first two columns."""
    pairs = ((genes.find(row[0]), genes.find(row[1])) for row in _rows(path) if len(row) >= 2)
    return _some(((a, b) for a, b in pairs if a is not None and b is not None), path, "pair of human genes")


def _rows(path: Path) -> Iterator[list[str]]:
    if path.suffix.lower() != ".zip":
        with open_text(path) as lines:
            yield from (line.rstrip("\n").split("\t") for line in lines)
        return
    with open_bytes(path) as stream, open_zip(stream, str(path)) as archive:
        for name in archive.namelist():
            with decoded(cast(BinaryIO, archive.open(name)), str(path)) as lines:
                yield from (line.rstrip("\n").split("\t") for line in lines)


def _some(edges: Iterable[T], path: Path, what: str) -> list[T]:
    distinct = sorted(set(edges))  # type: ignore[type-var]
    if not distinct:
        raise InputError(f"{path} has no {what}. Use the file as its publisher serves it.")
    return distinct
