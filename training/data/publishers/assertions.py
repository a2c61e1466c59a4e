"""Read a laboratory's own table of which genes cause which findings."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ranker.features.inputs.papers import references_in
from ranker.features.inputs.sheets import MORE_CELLS, Row, headed_sheets, plain_heading
from ranker.features.inputs.values import MISSING, flag, month_of
from ranker.features.sources.hpoa import frequency_counts
from ranker.features.sources.profiles import Annotation, Link, Profile, Profiles
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.candidates import resolve_candidates
from ranker.features.vocabulary.dates import UNDATED, month_number, pmid_number
from ranker.features.vocabulary.genes import Genes
from ranker.features.vocabulary.ledger import Entry, Fate, quoted
from ranker.features.vocabulary.ontology import Ontology
from ranker.features.vocabulary.term_spelling import TermReader
from ranker.features.vocabulary.term_status import ABSENT, PRESENT

SPELLINGS = {
    "gene": "genes genesymbol symbol hgncid hgnc",
    "hpo": "hpoid hpoids hpoterm hpoterms hpocode term terms phenotype phenotypes finding findings",
    "disease": "diseaseid diseasename condition",
    "frequency": "freq",
    "excluded": "absent negated",
    "status": "qualifier present",
    "date": "",
    "pmid": "pmids paper papers reference references",
    "comment": "comments note notes label hpolabel hponame source evidence curator",  # not read
}
COLUMNS = {name: column for column, names in SPELLINGS.items() for name in (column, *names.split())}
FREQUENCY_WORDS = ("obligate", "very frequent", "frequent", "occasional", "very rare", "excluded")


@dataclass
class AssertionTable:
    """By gene, disease and month."""

    annotations: dict[tuple[int, str, int], set[Annotation]] = field(default_factory=lambda: defaultdict(set))
    problems: list[str] = field(default_factory=list)  # one for each row that was left out
    warnings: list[str] = field(default_factory=list)

    def profiles(self, genes: Genes) -> Profiles:
        return Profiles.of(
            Profile(disease or genes.symbols[gene], disease, {gene: Link.CAUSAL}, sorted(stated), month)
            for (gene, disease, month), stated in sorted(self.annotations.items())
        )


def read_assertions(paths: Sequence[Path], ontology: Ontology, genes: Genes) -> AssertionTable:
    """Read every row. One that stands in several files counts once."""
    found = AssertionTable()
    for path in paths:
        tables = [
            (header.cells, rows)
            for header, rows in headed_sheets(path, known_columns)
            if {"gene", "hpo"} <= set(map(column_named, header.cells))
        ]
        if not tables:
            raise InputError(f"{path} has no columns 'gene' and 'hpo'. Put those names above the table.")
        for header, rows in tables:
            columns = list(map(column_named, header))
            unread = [
                quoted(name) for name, column in zip(header, columns, strict=True) if name and not column
            ]
            found.warnings += [f"{path}: the column {name} is not read." for name in unread]
            for number, row in rows:
                faults, remarks = _add_row(found, columns, row, ontology, genes)
                found.problems += [f"{path}, row {number}: {fault}" for fault in faults]
                found.warnings += [f"{path}, row {number}: {remark}" for remark in remarks]
    return found


def column_named(heading: str) -> str:
    return COLUMNS.get(plain_heading(heading), "")


def known_columns(row: Row) -> tuple[int]:
    return (len(set(map(column_named, row)) - {""}),)


def _add_row(
    found: AssertionTable, columns: list[str], row: Row, ontology: Ontology, genes: Genes
) -> tuple[list[str], list[str]]:
    """Add a row unless it has faults, and return those and any remarks."""
    if any(row[len(columns) :]):
        return [MORE_CELLS], []
    cells: dict[str, list[str]] = defaultdict(list)
    for column, cell in zip(columns, row, strict=False):
        cells[column] += [] if cell.lower() in MISSING else [cell]
    if empty := [f"No {column} is given." for column in ("gene", "hpo") if not cells[column]]:
        return empty, []
    named = resolve_candidates(cells["gene"], genes)
    faults = [str(entry) for entry in named.unresolved]
    faults += [f"{' and '.join(named.given)} are different genes."] if len(named.genes) > 1 else []
    remarks = [str(entry) for entry in named.changed if entry.fate == Fate.REMAPPED]
    reader = TermReader(ontology, None)
    readings = [reading for cell in cells["hpo"] for reading in reader.read(cell, observed=True)]
    for given, term, fate, reason, options in readings:
        entry = Entry("observed", given, fate, "" if term is None else ontology.id(term), reason, options)
        if fate != Fate.USED:
            (faults if entry.unresolved else remarks).append(str(entry))
    try:
        counts = _stated_counts(
            *("".join(cells[column][:1]) for column in ("frequency", "excluded", "status"))
        )
        month = month_number(month_of(cells["date"][0])) if cells["date"] else UNDATED
    except InputError as error:
        return [*faults, f"{str(error).rstrip('.')}."], remarks
    if not faults:
        cited = {
            reference: pmid_number(reference) for cell in cells["pmid"] for reference in references_in(cell)
        }
        remarks += [f"{quoted(text)} is not a PMID, so it is not read." for text in cited if not cited[text]]
        papers = tuple(sorted(set(cited.values()) - {0}))
        stated = {
            Annotation(reading.term, *counts, papers) for reading in readings if reading.term is not None
        }
        found.annotations[int(named.genes[0]), "".join(cells["disease"][:1]), month] |= stated
    return faults, remarks


def _stated_counts(frequency: str, excluded: str, status: str) -> tuple[float, float]:
    if status and status.lower() not in PRESENT | ABSENT:
        raise InputError(f"The status {quoted(status)} is neither present nor absent")
    text = "0%" if flag(excluded, "excluded") or status.lower() in ABSENT else frequency.replace(",", ".")
    if text.lower() in FREQUENCY_WORDS:
        text = f"HP:{40280 + FREQUENCY_WORDS.index(text.lower()):07d}"
    elif re.fullmatch(r"0?\.\d+|[01](\.0+)?", text):
        text = f"{100 * float(text):f}%"
    counts = frequency_counts(re.sub(r" *(/|of) *", "/", text))
    ratio = re.fullmatch(r"(\d+) *(?:/|of) *(\d+)", text)
    if counts is None or counts[0] > counts[1] or (ratio and not int(ratio[1]) <= int(ratio[2]) > 0):
        raise InputError(
            f"The frequency {quoted(frequency)} cannot be read. Write 3/7, 40% or a word such as frequent; "
            "a spreadsheet may have turned a fraction into a date"
        )
    return counts
