"""Find the genes in a table with a header. Each column is used, or named as unused."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ranker.features.inputs.gene_names import (
    GeneList,
    PanelGene,
    decided_by_id,
    looks_like_gene,
    skipped_as,
    split_gene_names,
)
from ranker.features.inputs.genes.panel import (
    INHERITANCE_HEADINGS,
    PANELAPP_HEADINGS,
    RATING_HEADINGS,
    best_rated,
    rating_of,
)
from ranker.features.inputs.sheets import Row, is_comment, plain_heading
from ranker.features.inputs.variants.annotation.annotators import ANNOVAR_KEY, annovar_genes
from ranker.features.inputs.variants.samples import choose_sample
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.candidates import GENE_ID
from ranker.features.vocabulary.ledger import quoted

# Without case or punctuation, the most telling first.
SYMBOL_HEADINGS = (
    *("genesymbol", "genesymbols", "symbol", "symbols", "hgncsymbol", "approvedsymbol", "hugosymbol"),
    *("hgncgenesymbol", "gene", "genes", "genename", "genenames", "hugo", "gen", "candidate", "candidates"),
    *("candidategene", "candidategenes", "genelist", "exomisergene", "entityname"),
)
FURTHER_GENES = re.compile(
    r"(first|second|third|2nd|3rd|other|additional|further|primary|secondary|candidate|partner"
    r"|overlapping|overlapped|affected|deleted|duplicated)?"
    r"(genes?|symbols?|candidates?|genesymbols?)(\d*|[ab])"
)
ID_HEADINGS = {
    **dict.fromkeys(("hgncid", "hgnc"), "HGNC:"),
    **dict.fromkeys(("entrezid", "entrez", "entrezgeneid", "ncbigeneid", "ncbigene", "ncbiid"), "NCBIGene:"),
    **dict.fromkeys(("ensemblgeneid", "ensemblid", "ensembl", "ensemblidgrch38", "genestableid", "ensg"), ""),
    "geneid": "NCBIGene:",
}
HEADINGS = {*SYMBOL_HEADINGS, *ID_HEADINGS}
PERSON_HEADINGS = [
    person + ending
    for person in ("sample", "proband", "patient", "individual", "participant", "subject", "case", "family")
    for ending in ("id", "name", "no", "number", "")
] + ["mrn", "labid"]
GENOTYPE = re.compile(r"(?i)[\d.ACGT][/|][\d.ACGT]\b|(het|hom|hemi)(\w*zyg|[\W_]|$)")
NOT_CARRIED = re.compile(r"(?i)0[/|]0\b|hom\W?_?ref")


class HeaderPlace(NamedTuple):
    width: int  # first, so that the widest row is the header and a narrower one a title
    row: int


def find_header(rows: Sequence[Row]) -> HeaderPlace | None:
    headers = [
        HeaderPlace(sum(map(bool, row)), number)
        for number, row in enumerate(rows)
        if any(map(_heads_genes, row)) and not (is_comment(row) and _is_prose(row))
    ]
    return max(headers, key=lambda header: (header.width, -header.row), default=None)


def _heads_genes(cell: str) -> bool:
    heading = plain_heading(cell)
    return heading in HEADINGS or bool(FURTHER_GENES.fullmatch(heading) or ANNOVAR_KEY.fullmatch(cell))


def _is_prose(row: Row) -> bool:
    return row[0].startswith("##") or sum(cell.count(" ") > 2 for cell in row) * 2 >= len(row)


class GeneTable:
    """Rows of one length, which remember the columns asked for. Column -1 is blank."""

    def __init__(self, header: Row, rows: Iterable[Row], name: str) -> None:
        self.header, self.headings = header, [plain_heading(cell) for cell in header]
        self.rows: list[Row] = []
        self.comments: list[str] = []
        self.used: set[int] = set()
        for row in rows:
            if is_comment(row):
                self.comments.append(row[0])
            elif any(row[len(header) :]):
                raise InputError(
                    f"{name}: the row {quoted(' '.join(row))} has more cells than the header. "
                    "Give each column a heading, and put quotes round a cell that holds commas."
                )
            elif any(row) and row != header:
                self.rows.append([*row, *[""] * (len(header) - len(row)), ""])

    def column(self, headings: Iterable[str]) -> int:
        place = next((self.headings.index(one) for one in headings if one in self.headings), -1)
        self.used.add(place)
        return place

    def cells(self, place: int) -> list[str]:
        return [row[place] for row in self.rows if row[place]]

    def unused(self) -> list[str]:
        others = (place for place in range(len(self.header)) if place not in self.used and self.cells(place))
        return [self.header[place] or f"column {place + 1}" for place in others]


def genes_under_header(
    rows: Iterable[Row], above: Sequence[Row], name: str, sample: str | None, people: Sequence[str]
) -> GeneList:
    rows = iter(rows)
    table = GeneTable(next(rows), rows, name)
    titles = (" ".join(row).strip() for row in above if not is_comment(row))
    skipped = skipped_as("a title", (title for title in titles if not title.lower().startswith("sep=")))
    not_carried = _keep_carried(table, [sample] if sample else people)
    sample, others = _keep_one_person(table, name, sample, people)
    is_panelapp = not PANELAPP_HEADINGS.isdisjoint(table.headings)
    rating = table.column(RATING_HEADINGS)
    if not is_panelapp and not any(rating_of(cell) for cell in table.cells(rating) if not cell.isdigit()):
        table.used.discard(rating)
        rating = -1
    is_panel = is_panelapp or rating >= 0
    inheritance = table.column(INHERITANCE_HEADINGS if is_panel else ())
    entity, entity_name = table.column(["entitytype"]), table.column(["entityname"])
    columns = GeneColumns(table, id_decides=is_panelapp)
    genes, regions, geneless = [], [], []
    for row in table.rows:
        if row[entity].lower() == "region":
            regions.append(row[entity_name] or row[0])
        elif names := columns.names(row):
            genes += [PanelGene(one, rating_of(row[rating]), row[inheritance]) for one in names]
        else:
            geneless.append(" ".join(row).strip())
    skipped += skipped_as("other people's", others) + skipped_as("regions, which are not genes", regions)
    skipped += skipped_as(
        "variants that the patient lacks", (one for row in not_carried for one in columns.names(row))
    )
    skipped += skipped_as("rows that name no gene", geneless + table.comments)
    skipped += skipped_as("columns that ranker does not use", () if is_panelapp else table.unused())
    panel = best_rated(genes)
    return GeneList(tuple(gene.name for gene in panel), skipped, sample, panel if is_panel else ())


def _keep_carried(table: GeneTable, people: Sequence[str]) -> list[Row]:
    """Where the patient heads a column of genotypes, drop and return the rows with none of the variant."""
    column = next((table.header.index(person) for person in people if person in table.header), -1)
    if lacking := [row for row in table.rows if NOT_CARRIED.match(row[column])]:
        table.rows = [row for row in table.rows if not NOT_CARRIED.match(row[column])]
        table.used.add(column)
    return lacking


def _keep_one_person(
    table: GeneTable, name: str, sample: str | None, people: Sequence[str]
) -> tuple[str, list[str]]:
    """Drop the rows of everyone but the patient. Return the patient and the others."""
    column = table.column(PERSON_HEADINGS)
    if column < 0 and sample:  # the patient's name shows which column is meant, whatever heads it
        places = range(len(table.header))
        column = next((place for place in places if sample in table.cells(place)), -1)
        table.used.add(column)
    if any(map(GENOTYPE.match, table.cells(column))):  # as under "Proband", beside "Mother" and "Father"
        table.used.discard(column)
        return "", []
    owners = [[one.strip() for one in re.split("[,;]", row[column])] for row in table.rows]
    everyone = list({one: None for listed in owners for one in listed if one})
    if len(everyone) < 2 and not (everyone and sample and table.headings[column].startswith("sample")):
        return "", []
    chosen = choose_sample(everyone, name, sample, people)
    if len(everyone) > 1 and [""] in owners:
        raise InputError(f"{name}: some rows leave {quoted(table.header[column])} blank. Say whose each is.")
    table.rows = [
        row for row, listed in zip(table.rows, owners, strict=True) if listed == [""] or chosen in listed
    ]
    return chosen, [one for one in everyone if one != chosen]


class GeneColumns:
    def __init__(self, table: GeneTable, *, id_decides: bool) -> None:
        self.id_decides = id_decides
        self.symbols, self.ids = table.column(SYMBOL_HEADINGS), table.column(ID_HEADINGS)
        self.prefix = ID_HEADINGS[table.headings[self.ids]] if self.ids >= 0 else ""
        self.annovar, self.further = [], []
        for place, heading in enumerate(table.headings):
            if key := ANNOVAR_KEY.fullmatch(table.header[place]):
                self.annovar.append((place, table.column([plain_heading(f"Func{key[1]}")])))
            elif place == self.symbols or not FURTHER_GENES.fullmatch(heading):
                continue
            elif self.symbols < 0 or not all(map(GENE_ID.fullmatch, table.cells(place))):
                self.further.append(place)
            elif self.ids < 0 and all(map(looks_like_gene, table.cells(place))):
                self.ids = place  # as in VEP's tables, whose Gene is the id of their SYMBOL
            else:
                continue
            table.used.add(place)

    def names(self, row: Row) -> list[str]:
        if found := [name for gene, region in self.annovar for name in annovar_genes(row[gene], row[region])]:
            return found
        symbols, ids = split_gene_names(row[self.symbols]), split_gene_names(row[self.ids])
        ids = [self.prefix + id if re.fullmatch(r"\d+(\.0)?", id) else id for id in ids]
        if len(symbols) == len(ids) == 1 and symbols != ids and " " not in symbols[0]:
            symbols = [decided_by_id(symbols[0], ids[0]) if self.id_decides else f"{symbols[0]} ({ids[0]})"]
        return (symbols or ids) + [name for place in self.further for name in split_gene_names(row[place])]
