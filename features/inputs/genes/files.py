"""Read candidate genes from a list, a table, a workbook, a PanelApp export or an annotated VCF."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from ranker.features.inputs.case_fields import gene_names
from ranker.features.inputs.documents import parse_json
from ranker.features.inputs.gene_names import GeneList, PanelGene, looks_like_gene, skipped_as, some_of
from ranker.features.inputs.genes.panel import best_rated, panel_from_json
from ranker.features.inputs.genes.plain import genes_without_header
from ranker.features.inputs.genes.table import find_header, genes_under_header
from ranker.features.inputs.sheets import (
    DELIMITERS,
    HEADER_WITHIN,
    WORKBOOKS,
    delimited_rows,
    leading_rows,
    refuse_unread_format,
    workbook_sheets,
)
from ranker.features.inputs.variants.source import FileOrBytes, is_vcf, open_source
from ranker.features.inputs.variants.vcf import Vcf
from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.support.files import decoded, format_suffix, read_whole, unpacked
from ranker.features.vocabulary.ledger import summarise


def open_genes(path: Path | str, *, sample: str | None = None, people: Sequence[str] = ()) -> GeneList | Vcf:
    """Read a list, or open a VCF, from a file or from standard input for "-".

    In a table of several people, `sample` names the patient. Without it, the first of `people` is taken.
    """
    source: FileOrBytes = Path(path)
    name = "stdin" if str(path) == "-" else str(path)
    try:
        if str(path) == "-":
            source = read_whole(sys.stdin.buffer, name, limits.UPLOAD_BYTES)
        elif not Path(path).is_file():  # a pipe can be read only once
            with Path(path).open("rb") as stream:
                source = read_whole(stream, name, limits.UPLOAD_BYTES)
        return _open(source, name, sample, people)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None


def genes_from_bytes(
    data: bytes, name: str, *, sample: str | None = None, people: Sequence[str] = ()
) -> GeneList | Vcf:
    """Do the same for an uploaded file. Its name only tells its format."""
    return _open(data, name, sample, people)


def read_gene_list(path: Path | str, *, sample: str | None = None, people: Sequence[str] = ()) -> GeneList:
    """Read a list. Of a VCF, take just the genes in which the patient has a variant."""
    return _as_list(open_genes(path, sample=sample, people=people), sample, people)


def gene_list_from_bytes(
    data: bytes, name: str, *, sample: str | None = None, people: Sequence[str] = ()
) -> GeneList:
    return _as_list(_open(data, name, sample, people), sample, people)


def _as_list(genes: GeneList | Vcf, sample: str | None, people: Sequence[str]) -> GeneList:
    if isinstance(genes, GeneList):
        return genes
    (found,) = genes.read([genes.proband(sample, people)])
    if not found.genes:
        raise InputError(
            f"{genes.name} gives no candidate gene. Check the sample and the annotation. "
            f"{summarise(found.ledger)}"
        )
    return GeneList(found.names, tuple(map(str, found.ledger)), found.sample, file=PurePath(genes.name).name)


def _open(source: FileOrBytes, name: str, sample: str | None, people: Sequence[str]) -> GeneList | Vcf:
    refuse_unread_format(name)
    if format_suffix(name) == ".zip":
        raise InputError(f"{name}: a gene list is one file. Unpack it first.")
    if is_vcf(source, name):
        return Vcf(source, name)
    with open_source(source) as packed, unpacked(packed, name, limit=limits.UPLOAD_BYTES) as stream:
        if format_suffix(name) in WORKBOOKS:
            genes = _workbook(stream, name, sample, people)
        else:
            with decoded(stream, name) as text:
                genes = _text(read_whole(text, name), name, sample, people)
    limits.refuse_over(limits.GENES, len(genes.names), f"Genes in {name}", "Leave it out to rank all genes.")
    if not genes.names:
        why = "".join(f"{sentence} " for sentence in genes.skipped)
        raise InputError(f"{name} names no gene. {why}List one a line, or give a table with a 'gene' column.")
    unrated = some_of((gene.name.partition("=")[0] for gene in genes.panel if not gene.rating), 100)
    notes = (f"The panel gives no green, amber or red rating for: {unrated}.",) if unrated else ()
    return replace(genes, skipped=genes.skipped + notes, file=PurePath(name).name)


def _text(text: str, name: str, sample: str | None, people: Sequence[str]) -> GeneList:
    if format_suffix(name) == ".json" or text.lstrip().startswith("{"):
        try:
            return _json(parse_json(text))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    starts = {delimiter: leading_rows(text, delimiter) for delimiter in DELIMITERS}
    headers = [(header, delimiter) for delimiter, rows in starts.items() if (header := find_header(rows))]
    if headers:
        header, delimiter = max(
            headers, key=lambda found: (found[0].width, len(starts[found[1]][found[0].row]))
        )
        if len(starts[delimiter][header.row]) > 1:
            rows = delimited_rows(text, delimiter, name, first=header.row)
            genes = genes_under_header(rows, starts[delimiter][: header.row], name, sample, people)
            # "Genes, FBN1, TTN" is a list on one line, not a header without rows.
            if genes.names or not all(map(looks_like_gene, starts[delimiter][header.row][1:])):
                return genes
    delimiter = max(DELIMITERS, key=lambda delimiter: sum(len(row) > 1 for row in starts[delimiter]))
    return genes_without_header(delimited_rows(text, delimiter, name, strict=False))


def _workbook(stream: BinaryIO, name: str, sample: str | None, people: Sequence[str]) -> GeneList:
    """Join the sheets that have a gene column. If none has one, join them all."""
    sheets, hidden = workbook_sheets(stream, name)
    lists = {}
    for title, rows in sheets.items():
        if header := find_header(rows[:HEADER_WITHIN]):
            if header.width == 1 and rows[header.row][0]:
                lists[title] = genes_without_header(rows)
            else:
                width = max(map(len, rows))
                table = [row + [""] * (width - len(row)) for row in rows[header.row :]]
                lists[title] = genes_under_header(table, rows[: header.row], name, sample, people)
    lists = lists or {title: genes_without_header(rows) for title, rows in sheets.items()}
    skipped = tuple(sentence for genes in lists.values() for sentence in genes.skipped)
    skipped += skipped_as("sheets without a gene column", (title for title in sheets if title not in lists))
    skipped += skipped_as("hidden sheets", hidden)
    if len(lists) > 1:
        skipped += (f"Joined the genes of the sheets {some_of(lists)}.",)
    joined = best_rated(gene for one in lists.values() for gene in one.panel or map(PanelGene, one.names))
    is_panel = any(genes.panel for genes in lists.values())
    chosen = max((genes.sample for genes in lists.values()), default="")
    return GeneList(tuple(gene.name for gene in joined), skipped, chosen, joined if is_panel else ())


def _json(document: Any) -> GeneList:
    """Read a list of names, an object that holds one, or a panel from PanelApp's API."""
    holder = document if isinstance(document, dict) else {"genes": document}
    if "positions" in holder and "header" in holder:
        raise InputError(
            "this is Nirvana's JSON, which ranker does not read. Give a VCF annotated by Nirvana or VEP."
        )
    if panel := panel_from_json(holder):
        return panel
    keys = [key for key in ("candidates", "genes") if holder.get(key)]
    names = (name for key in keys for name in gene_names(holder[key], key))
    return GeneList(
        tuple(names),
        skipped_as("fields that ranker does not use", (key for key in holder if key not in keys)),
    )
