"""Find the genes in rows of text, with or without a header."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from features.ledger import quoted
from features.readers.gene_names import GeneList, decided_by_id, looks_like_gene, some_of, split_gene_names
from features.readers.sheets import Row, is_comment, plain_heading
from features.readers.vcf import ANNOVAR_KEY, annovar_genes

# Without case or punctuation, the most telling first.
SYMBOL_HEADINGS = (
    *("genesymbol", "genesymbols", "symbol", "symbols", "hgncsymbol", "approvedsymbol", "hugosymbol"),
    *("hgncgenesymbol", "gene", "genes", "genename", "genenames", "hugo", "gen", "candidate", "candidates"),
    *("candidategene", "candidategenes", "genelist", "entityname"),
)
ID_HEADINGS = {
    **dict.fromkeys(("hgncid", "hgnc"), "HGNC:"),
    **dict.fromkeys(("entrezid", "entrez", "entrezgeneid", "ncbigeneid", "ncbigene", "ncbiid"), "NCBIGene:"),
    **dict.fromkeys(("ensemblgeneid", "ensemblid", "ensembl", "ensemblidgrch38", "genestableid", "ensg"), ""),
    "geneid": "NCBIGene:",
}
HEADINGS = {*SYMBOL_HEADINGS, *ID_HEADINGS}


class Header(NamedTuple):
    width: int  # first, so that the widest row is the header and a narrower one a title
    row: int


def find_header(rows: Sequence[Row]) -> Header | None:
    headers = [
        Header(sum(map(bool, row)), number)
        for number, row in enumerate(rows)
        if any(plain_heading(cell) in HEADINGS or ANNOVAR_KEY.fullmatch(cell) for cell in row)
        and not (is_comment(row) and _is_prose(row))
    ]
    return max(headers, key=lambda header: (header.width, -header.row), default=None)


def _is_prose(row: Row) -> bool:
    return row[0].startswith("##") or sum(cell.count(" ") > 2 for cell in row) * 2 >= len(row)


def genes_under_header(rows: Iterable[Row], above: Sequence[Row]) -> GeneList:
    rows = iter(rows)
    header = next(rows)
    headings = [plain_heading(cell) for cell in header]

    def column(names: Iterable[str]) -> int:
        return next((headings.index(name) for name in names if name in headings), -1)

    symbols, ids, entity = column(SYMBOL_HEADINGS), column(ID_HEADINGS), column(["entitytype"])
    entity_name = column(["entityname"])
    prefix = ID_HEADINGS[headings[ids]] if ids >= 0 else ""
    annovar = [
        (place, column([plain_heading(f"Func{key[1]}")]))
        for place, cell in enumerate(header)
        if (key := ANNOVAR_KEY.fullmatch(cell))
    ]
    is_panelapp = entity >= 0 or "gelstatus" in headings or "gelreview" in headings
    names: dict[str, None] = {}
    regions, comments, geneless = [], 0, 0
    for row in rows:
        if not any(row) or row == header:
            continue
        cells = [*row, *[""] * (len(header) - len(row)), ""]
        if is_comment(row):
            comments += 1
        elif cells[entity].lower() == "region":
            regions.append(cells[entity_name] or cells[0])
        else:
            found = [name for gene, region in annovar for name in annovar_genes(cells[gene], cells[region])]
            found = found or _row_genes(cells[symbols], cells[ids], prefix, is_panelapp)
            names |= dict.fromkeys(found)
            geneless += not found
    skipped = _titles(" ".join(row).strip() for row in above if any(row) and not is_comment(row))
    if regions:
        skipped.append(f"Skipped {len(regions):,} regions, which are not genes: {some_of(regions)}.")
    if geneless or comments:
        skipped.append(f"Skipped {geneless + comments:,} rows that are comments or name no gene.")
    return GeneList(tuple(names), tuple(skipped))


def _row_genes(symbol_cell: str, id_cell: str, prefix: str, id_decides: bool) -> list[str]:
    symbols = split_gene_names(symbol_cell) if symbol_cell else []
    ids = split_gene_names(id_cell) if id_cell else []
    ids = [prefix + id if re.fullmatch(r"\d+(\.0)?", id) else id for id in ids]
    if len(symbols) == len(ids) == 1 and symbols != ids and " " not in symbols[0]:
        return [decided_by_id(symbols[0], ids[0]) if id_decides else f"{symbols[0]} ({ids[0]})"]
    return symbols or ids


def genes_without_header(rows: Iterable[Row]) -> GeneList:
    """Take every name, apart from titles, and from columns that plainly hold something else."""
    table: list[list[list[str]]] = []  # the names in each cell
    titles = []
    for row in rows:
        if is_comment(row) or not any(row):
            continue
        end = next((place for place, cell in enumerate(row) if re.search(r"(^|\s)#(?!N/A)", cell)), len(row))
        cells = [split_gene_names(re.split(r"(?:^|\s)#", cell)[0]) for cell in row[: end + 1]]
        cells = [[name for name in cell if plain_heading(name) not in HEADINGS] for cell in cells]
        names = [name for cell in cells for name in cell]
        if names and not table and _is_title(names):
            titles.append(" ".join(row).strip())
        elif names:
            table.append(cells)
    columns = [[name for cell in column for name in cell] for column in zip_longest(*table, fillvalue=[])]
    others = _other_columns(columns) if len(table) > 1 else []
    names = [name for row in table for place, cell in enumerate(row) if place not in others for name in cell]
    skipped = _titles(titles)
    skipped += [
        f"Skipped column {place + 1}, as not genes: {some_of(columns[place], 3)}." for place in others
    ]
    return GeneList(tuple(dict.fromkeys(names)), tuple(skipped))


def _is_title(names: list[str]) -> bool:
    wordy = any(" " in name or re.search("gene|symbol|^sep=", name.lower()) for name in names)
    return wordy and not any(map(looks_like_gene, names))


def _other_columns(columns: list[list[str]]) -> list[int]:
    """Return the columns of numbers, words or a few repeated codes, if another column holds symbols."""
    shares = {
        place: len({name for name in column if looks_like_gene(name) and not re.match("chr|rs|NM_", name)})
        / len(column)
        for place, column in enumerate(columns)
        if column
    }
    best = max(shares.values(), default=0)
    return [
        place
        for place, share in shares.items()
        if share < best / 2 and not _lower_case(columns[place], columns)
    ]


def _lower_case(column: list[str], columns: list[list[str]]) -> bool:
    """In a list typed in small letters, "ttn" looks no more like a gene than any word does."""
    return column[0].isalpha() and not any(name.isupper() for other in columns for name in other)


def _titles(lines: Iterable[str]) -> list[str]:
    titles = [quoted(line) for line in lines if not line.lower().startswith("sep=")]
    return [f"Skipped as a title: {some_of(titles)}."] if titles else []
