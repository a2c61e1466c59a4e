"""Gene names that share a line or a cell."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ranker.features.inputs.values import MISSING
from ranker.features.support import limits
from ranker.features.support.typed_text import as_typed
from ranker.features.vocabulary.candidates import (
    CONJUNCTIONS,
    GENE_ID,
    QUOTES,
    SYMBOL,
    WORDED_DATE,
    split_words,
)

UNQUOTE = str.maketrans("", "", QUOTES.strip())
LONGEST_NAME = 200
GENE_OF_VARIANT = re.compile(r"(?:[A-Z_]+[\d.]+\(([\w-]+)\)|([A-Z][\w-]{1,15})):[cpnm]\.\S+(?: \(p\.\S+\))?$")

Rating = Literal["green", "amber", "red", ""]


class PanelGene(NamedTuple):
    name: str  # one of its list's names
    rating: Rating = ""
    inheritance: str = ""  # in the panel's words, such as "BIALLELIC, autosomal or pseudoautosomal"


@dataclass(frozen=True)
class GeneList:
    names: tuple[str, ...]
    skipped: tuple[str, ...] = ()  # a sentence for each kind of thing that was left out
    sample: str = ""  # whose variants they are, for a VCF or a table of several people
    panel: tuple[PanelGene, ...] = ()  # one for each name, if the list is a PanelApp export
    file: str = ""  # its name, without the folder


def split_gene_names(text: str) -> list[str]:
    """Split "FBN1, TTN; NF1 TSC1". A symbol stays with its id, as in "FBN1 (HGNC:3603)"."""
    if not text or (len(text) < LONGEST_NAME and text.isalnum()):
        return [] if text.lower() in MISSING else [text]
    pieces = re.split(r"[,;|\t\n\r]", as_typed(text), maxsplit=10 * limits.GENES)
    limits.refuse_over(10 * limits.GENES, len(pieces), "Names in one gene list", "Leave it out.")
    names = (name for piece in pieces for name in _names(piece))
    return [name[:LONGEST_NAME] for name in names if name.lower() not in MISSING]


def looks_like_gene(name: str) -> bool:
    """Tell a symbol or prefixed id from a word or a number, without looking it up."""
    return bool(SYMBOL.fullmatch(name.partition(" (")[0]) or WORDED_DATE.fullmatch(name.upper()))


def decided_by_id(symbol: str, id: str) -> str:
    """Name a gene for which a program wrote both. Its symbol may be stale, so the id decides."""
    return f"{symbol}={id}" if symbol and id and symbol != id else symbol or id


def some_of(names: Iterable[str], most: int = 8) -> str:
    distinct = [name[:60] for name in dict.fromkeys(names)]
    return ", ".join(distinct[:most]) + (
        f" and {len(distinct) - most:,} more" if len(distinct) > most else ""
    )


def skipped_as(what: str, things: Iterable[str]) -> tuple[str, ...]:
    """Return a sentence that names the things, if there are any."""
    named = some_of(filter(None, things), 100)
    return (f"Skipped as {what}: {named}.",) if named else ()


def _names(piece: str) -> list[str]:
    """Split what is plainly several symbols. Other words stay together, until the genes are known."""
    piece = piece.translate(UNQUOTE).strip()
    if piece.count("[") != piece.count("]") or piece.startswith("["):
        piece = piece.strip("[]")
    if GENE_ID.fullmatch(piece) or WORDED_DATE.fullmatch(piece.upper()):
        return [piece]
    piece = re.sub(r"^(?:[-*•]\s|\d{1,4}[.)]\s|[A-Za-z][a-z ]{3,40}:\s)\s*", "", piece)
    if variant := GENE_OF_VARIANT.match(piece):
        return [variant[1] or variant[2]]
    piece = piece.replace("::", " ").replace("+", " ")
    if "/" in piece and all(re.fullmatch(r"\s*[A-Z][A-Z\d-]+(orf\d+)?\s*", one) for one in piece.split("/")):
        piece = piece.replace("/", " ")
    words = [word for word in split_words(piece) if word not in CONJUNCTIONS]
    ids = [word for word in words if GENE_ID.fullmatch(word) and not word.isdigit()]
    if len(words) == 2 and len(ids) == 1 and not any(word.isdigit() for word in words):
        return [f"{words[1 - words.index(ids[0])]} ({ids[0]})"]
    plain = (
        len(words) < 2
        or all(map(str.isdigit, words))
        or ("(" not in piece and all(map(looks_like_gene, words)))
    )
    return words if plain or len(piece) > LONGEST_NAME else [piece]
