"""Turn a laboratory's gene names into genes, with a ledger of what became of each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from ranker.features.support import limits
from ranker.features.support.arrays import Array, indices
from ranker.features.support.errors import InputError
from ranker.features.support.typed_text import as_typed, day_of_serial
from ranker.features.vocabulary.genes import Genes, NameKind
from ranker.features.vocabulary.ledger import Entry, Fate

GENE_ID = re.compile(
    r"HGNC(?:[ _]?ID)?[:_ ]*(?:HGNC:)?(?P<hgnc>\d+)|(?P<ensembl>ENSG\d{11})(?:\.\d+)?(?:_\w+)?"
    r"|(?:(?:NCBI|ENTREZ)?[ _]?(?:GENE)?[ _]?(?:ID)?[:_ ]+|LOC)?(?P<entrez>\d+)(?:\.0)?",
    re.IGNORECASE,
)
NAME_AND_ID = re.compile(r"(\S+?)\s*[\s(\[]\s*([^()\[\]]+?)\s*[)\]]?")
SYMBOL = re.compile(r"(?:[A-Z][A-Z0-9]+(?:orf\d+[A-Z]?)?|[A-Za-z]+\d[A-Za-z0-9]*)(?:[-.:_@=][\w.:=@-]*)?")
CONJUNCTIONS = ("and", "or", "&", "+", "-", "/")
QUOTES = "\"'“”‘’„` "
REASONS = {
    NameKind.APPROVED: "another spelling of the symbol",
    NameKind.IDENTIFIER: "its id",
    NameKind.PREVIOUS: "a previous symbol",
    NameKind.ALIAS: "an alias",
}

# The symbols that a spreadsheet takes for each month.
MONTH_STEMS = {
    2: ("FEB",),
    3: ("MARCH", "MARC", "MAR"),
    4: ("APR", "APR-"),
    9: ("SEPT", "SEP"),
    10: ("OCT",),
    11: ("NOV",),
    12: ("DEC",),
}
MONTHS = {"FEB": 2, "MAR": 3, "MRZ": 3, "MÄR": 3, "APR": 4, "SEP": 9, "OCT": 10, "OKT": 10, "NOV": 11}
MONTHS |= {"DEC": 12, "DEZ": 12}
MONTH = "|".join(MONTHS)
WORDED_DATE = re.compile(
    rf"(\d\d?)[-./ ]+({MONTH})[A-Z]*\.?(?:[-/ ]\d{{2,4}})?|({MONTH})(?:T|CH|[A-Z]*BER)?[-./ ]+(\d\d?)"
)
NUMERIC_DATE = re.compile(r"\d{4}-(\d\d)-(\d\d)(?:[ T][0:]+)?|(\d\d?)[/.](\d\d?)[/.]\d{2,4}")


@dataclass(frozen=True)
class Candidates:
    genes: Array  # distinct, in the order given
    given: list[str]  # the first spelling of each
    changed: list[Entry]  # every name that was not simply an approved symbol
    meant: tuple[Sequence[str], Array]  # each name beside each gene that it was read as

    @property
    def unresolved(self) -> list[Entry]:
        """The distinct names that are unknown or ambiguous. Each keeps a row in the result."""
        return [entry for entry in self.changed if entry.unresolved]

    def genes_by_name(self) -> dict[str, list[int]]:
        """A name that is unresolved has none, and a cell such as "KMT2D NIPBL" has several."""
        by_name: dict[str, list[int]] = defaultdict(list)
        for name, gene in zip(self.meant[0], self.meant[1].tolist(), strict=True):
            by_name[name].append(gene)
        return by_name

    def ledger(self, genes: Genes) -> list[Entry]:
        remapped = {entry.given for entry in self.changed if entry.fate == Fate.REMAPPED}
        used = self.genes[[name not in remapped for name in self.given]] if remapped else self.genes
        return genes.used_entries.take(used) + self.changed


def resolve_candidates(names: Sequence[str], genes: Genes) -> Candidates:
    """Resolve symbols and ids, alone or paired as in "FBN1 (HGNC:3603)".

    A pair that disagrees is ambiguous, unless it is written "FBN1=HGNC:3603", which lets the id decide.
    """
    limits.refuse_over(limits.GENES, len(names), "Names in one gene list", "Leave it out to rank all genes.")
    names = list(filter(None, dict.fromkeys(map(str.strip, names))))
    if not names:
        raise InputError("The gene list is empty. Name at least one gene, or leave it out to rank all genes.")
    changed: list[Entry] = []
    symbols, found = _approved(names, genes)
    if found.min() >= 0 and len(set(found.tolist())) == len(names):
        return Candidates(found, symbols, changed, (names, found))
    words_in = {name: _genes_among_words(name, genes, changed) for name in names}
    words = list(dict.fromkeys(chain.from_iterable(words_in.values())))
    if words != names:
        symbols, found = _approved(words, genes)
    given: dict[int, str] = {}
    gene_of: dict[str, int] = {}
    for name, symbol, gene in zip(words, symbols, found.tolist(), strict=True):
        reason = ""
        if gene < 0:
            meanings, reason = _meanings(name, genes)
            if len(meanings) != 1:
                options = tuple(genes.symbols[meaning] for meaning in meanings)
                changed.append(
                    Entry("gene", name, Fate.AMBIGUOUS if options else Fate.UNKNOWN, "", reason, options)
                )
                continue
            gene, symbol = meanings[0], genes.symbols[meanings[0]]
        gene_of[name] = gene
        if gene in given:
            changed.append(Entry("gene", name, Fate.SET_ASIDE, symbol, f"{symbol} is in the list already"))
        elif name == symbol or not reason:
            given[gene] = symbol
        else:
            given[gene] = name
            changed.append(Entry("gene", name, Fate.REMAPPED, symbol, reason))
    pairs = [(name, gene_of[word]) for name, own in words_in.items() for word in own if word in gene_of]
    meant = [name for name, _ in pairs], indices(gene for _, gene in pairs)
    return Candidates(indices(given), list(given.values()), changed, meant)


def split_words(text: str) -> list[str]:
    return [word.strip("()[]*:").rstrip(".") for word in text.replace("(", " (").split()]


def _genes_among_words(name: str, genes: Genes, ledger: list[Entry]) -> list[str]:
    """Read "KMT2D Nipbl Cbl" as three genes, and "TTN was checked" as one, although WAS is a gene."""
    if " " not in name or _meanings(name, genes)[0]:
        return [name]
    words = split_words(re.sub(r"\([^()]*\)?", " ", name))
    words = [word for word in words if word and word not in CONJUNCTIONS]
    plain = [word for word in words if word[0].isalpha() and "." not in word and not SYMBOL.fullmatch(word)]
    known = sum(genes.named(word)[1] == NameKind.APPROVED for word in plain)
    names = [word for word in words if SYMBOL.fullmatch(word) or (word in plain and 2 * known > len(plain))]
    rest = [word for word in split_words(name) if word not in (*names, *CONJUNCTIONS)]
    if names and rest:
        ledger.append(
            Entry("field", " ".join(rest), Fate.SET_ASIDE, reason=f"taken as a remark on {names[0]}")
        )
    return names or [name]


def _approved(names: list[str], genes: Genes) -> tuple[list[str], Array]:
    """Look all names up at once: their symbols, and their genes. A name that needs thought gives -1."""
    if "=" not in "".join(names):
        return names, indices(map(genes.approved.get, names, repeat(-1)))
    symbols = [name.partition("=")[0] for name in names]
    found, ids = _approved(symbols, genes)[1], [name.partition("=")[2] for name in names]
    for place, (id, hgnc) in enumerate(zip(ids, genes.hgnc[found].tolist(), strict=True)):
        if id not in ("", f"HGNC:{hgnc}") and id not in (
            genes.ensembl_id(found[place]),
            str(genes.entrez[found[place]] or ""),
        ):
            found[place] = -1
    return symbols, found


def _meanings(name: str, genes: Genes) -> tuple[list[int], str]:
    """Return the genes that a name can mean, and why."""
    text = as_typed(name[:200]).strip(QUOTES).upper()
    if "=" in text.strip("="):
        symbol, _, identifier = text.strip("=").partition("=")
        return _agreement(symbol, identifier, genes, id_decides=True)
    if id := GENE_ID.fullmatch(text):
        text = f"HGNC:{id['hgnc']}" if id["hgnc"] else id["ensembl"] or id["entrez"]
    meanings, kind = genes.named(text)
    if kind is not None:
        return meanings, REASONS[kind] + (" of several genes" if len(meanings) > 1 else "")
    symbols = [genes.named(symbol) for symbol in _before_spreadsheet(text)]
    if kinds := [kind for _, kind in symbols if kind is not None]:
        dated = sorted({gene for meanings, kind in symbols if kind == min(kinds) for gene in meanings})
        return dated, "a spreadsheet seems to have turned the symbol into a date; check it"
    if (pair := NAME_AND_ID.fullmatch(text)) and (GENE_ID.fullmatch(pair[1]) or GENE_ID.fullmatch(pair[2])):
        symbol, identifier = (pair[1], pair[2]) if GENE_ID.fullmatch(pair[2]) else (pair[2], pair[1])
        if identifier.isdigit() and len(identifier) < 3:  # as in "TTN (3)", which counts its variants
            meanings, reason = _meanings(symbol, genes)
            return meanings, "the number is taken for a count" if len(meanings) == 1 else reason
        return _agreement(symbol, identifier, genes)
    return [], "HGNC has no gene of this symbol or id; check its spelling"


def _agreement(symbol: str, id: str, genes: Genes, *, id_decides: bool = False) -> tuple[list[int], str]:
    (by_symbol, reason), (by_id, _) = _meanings(symbol, genes), _meanings(id, genes)
    if not by_id:
        return by_symbol, "its id is unknown, so the symbol was used" if len(by_symbol) == 1 else reason
    if both := [gene for gene in by_id if gene in by_symbol]:
        return both, "" if genes.symbols[both[0]].upper() == symbol else "an old symbol or alias, with its id"
    if not by_symbol or id_decides:
        return by_id, "by its id, as HGNC does not know it by this symbol"
    return sorted({*by_symbol, *by_id}), "the symbol and the id name different genes"


def _before_spreadsheet(text: str) -> Iterator[str]:
    """Yield the symbols that a spreadsheet would have turned into this date."""
    dates = []
    text = day_of_serial(text)
    if worded := WORDED_DATE.fullmatch(text):
        dates = [(MONTHS[worded[2] or worded[3]], int(worded[1] or worded[4]))]
    elif numeric := NUMERIC_DATE.fullmatch(text):
        first, second = (int(part) for part in numeric.groups() if part)
        dates = [(first, second)] if numeric[1] else [(first, second), (second, first)]
        if numeric[1] and second == 1:  # some locales take SEPT6 for September 2006
            dates.append((first, int(text[:4]) - 2000))
    for month, day in dates:
        yield from (f"{stem}{day}" for stem in MONTH_STEMS.get(month, ()))
