"""Check a file by reading all of it with the reader that training will use."""

from collections.abc import Callable
from pathlib import Path

from features.data.folder import DataFolder
from features.data.kinds import Kind
from features.files import open_bytes
from features.genes import Genes
from features.ontology import Ontology
from features.readers.hgnc import read_genes
from features.readers.obo import read_ontology, read_stanzas

Vocabulary = tuple[Ontology, Genes]


class Checker:
    """Reads files against the newest terms and genes: those on hand, or newer ones that it has just passed."""

    def __init__(self, data: DataFolder, built_in: Callable[[], Vocabulary]) -> None:
        self._data = data
        self._built_in = built_in
        self._ontology: Ontology | None = None
        self._genes: Genes | None = None

    @property
    def ontology(self) -> Ontology:
        if self._ontology is None:
            file = self._data.latest(Kind.HPO_ONTOLOGY)
            self._ontology = read_ontology(file.path) if file else self._built_in()[0]
        return self._ontology

    @property
    def genes(self) -> Genes:
        if self._genes is None:
            file = self._data.latest(Kind.HGNC)
            self._genes = read_genes(file.path) if file else self._built_in()[1]
        return self._genes

    def count(self, kind: str, path: Path) -> int:
        """Return the number of records in a file, or raise the reader's error."""
        match kind:
            case Kind.HGNC:
                self._genes = read_genes(path)
                return len(self._genes)
            case Kind.HPO_ONTOLOGY:
                ontology = read_ontology(path)
                newest = self._ontology or self._data.latest(kind)
                if newest is None or ontology.release >= newest.release:
                    self._ontology = ontology
                return len(ontology)
            case Kind.GO:
                return len(read_stanzas(path)[0])
        with open_bytes(path) as stream:
            return sum(1 for _ in stream)
