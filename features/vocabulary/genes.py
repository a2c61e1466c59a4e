"""Gene identity after HGNC. A gene is its position among the approved symbols, in alphabetical order."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from ranker.features.support.arrays import Array, Memo, Strings, indices
from ranker.features.vocabulary.ledger import Entry, Fate


class NameKind(IntEnum):
    """How a name belongs to a gene. The lowest kind wins a clash."""

    APPROVED = 0
    IDENTIFIER = 1
    PREVIOUS = 2
    ALIAS = 3


class GeneRecord(NamedTuple):
    symbol: str
    hgnc: int
    entrez: int = 0
    ensembl: int = 0  # the digits of its ENSG id
    protein_coding: bool = True
    previous: Sequence[str] = ()
    aliases: Sequence[str] = ()


@dataclass(frozen=True)
class Genes:
    symbols: Strings
    hgnc: Array
    entrez: Array  # 0 where a gene has none
    ensembl: Array  # likewise
    protein_coding: Array
    # Every upper-case name, sorted, with only its best kind. Ids read HGNC:5, 1 and ENSG00000121410.
    names: Array
    name_genes: Array
    name_kinds: Array

    @classmethod
    def from_records(cls, records: Sequence[GeneRecord]) -> Self:
        records = sorted(records)
        named: dict[bytes, tuple[NameKind, set[int]]] = {}
        for kind in NameKind:
            for gene, record in enumerate(records):
                for name in _names(record, kind):
                    best, genes = named.setdefault(name.upper().encode(), (kind, set()))
                    if best == kind:
                        genes.add(gene)
        entries = [
            (name, gene, kind) for name, (kind, genes) in sorted(named.items()) for gene in sorted(genes)
        ]
        return cls(
            symbols=Strings.of(record.symbol for record in records),
            hgnc=indices(record.hgnc for record in records),
            entrez=indices(record.entrez for record in records),
            ensembl=np.array([record.ensembl for record in records], np.int64),
            protein_coding=np.array([record.protein_coding for record in records]),
            names=np.array([name for name, _, _ in entries]),
            name_genes=indices(gene for _, gene, _ in entries),
            name_kinds=np.array([kind for _, _, kind in entries], np.int8),
        )

    def __len__(self) -> int:
        return len(self.hgnc)

    def named(self, name: str) -> tuple[list[int], NameKind | None]:
        """Return the genes that a symbol or id can mean, in any letter case, and the kind of name it is."""
        key = name.upper().encode(errors="replace")
        if len(key) > self.names.itemsize:
            return [], None
        start, end = self.names.searchsorted(key), self.names.searchsorted(key, "right")
        return self.name_genes[start:end].tolist(), NameKind(self.name_kinds[start]) if end > start else None

    @cached_property
    def approved(self) -> dict[str, int]:
        """Map each approved symbol, to the letter, to its gene."""
        return dict(zip(self.symbols, range(len(self)), strict=True))

    @cached_property
    def hgnc_ids(self) -> Memo[str]:
        return Memo(len(self), partial(_hgnc_ids, self.hgnc))

    @cached_property
    def used_entries(self) -> Memo[Entry]:
        """The ledger's entry for each gene that is given by its approved symbol."""
        return Memo(len(self), partial(_used_entries, self.symbols))

    @cached_property
    def unambiguous(self) -> dict[str, int]:
        """Map every upper-case name that means one gene to it. For bulk use."""
        differs = self.names[1:] != self.names[:-1]
        alone = np.r_[True, differs] & np.r_[differs, True]
        return dict(
            zip(map(bytes.decode, self.names[alone].tolist()), self.name_genes[alone].tolist(), strict=True)
        )

    def find(self, *names: str) -> int | None:
        """Return the gene of the first of a publisher's names that means exactly one. For bulk use."""
        for name in names:
            key = name.strip().upper().removeprefix("NCBIGENE:").removeprefix("ENTREZ:")
            if (gene := self.unambiguous.get(key)) is not None:
                return gene
        return None

    def ensembl_id(self, gene: int) -> str:
        return f"ENSG{self.ensembl[gene]:011d}" if self.ensembl[gene] else ""


def _hgnc_ids(numbers: Array, genes: Array) -> list[str]:
    return [f"HGNC:{number}" for number in numbers[genes].tolist()]


def _used_entries(symbols: Strings, genes: Array) -> list[Entry]:
    return [Entry("gene", symbol, Fate.USED, symbol) for symbol in symbols.take(genes)]


def _names(record: GeneRecord, kind: NameKind) -> Sequence[str]:
    match kind:
        case NameKind.APPROVED:
            return [record.symbol]
        case NameKind.IDENTIFIER:
            ids = {"HGNC:{}": record.hgnc, "{}": record.entrez, "ENSG{:011d}": record.ensembl}
            return [form.format(number) for form, number in ids.items() if number]
        case NameKind.PREVIOUS:
            return record.previous
        case NameKind.ALIAS:
            return record.aliases
