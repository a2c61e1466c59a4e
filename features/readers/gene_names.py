"""Gene names that share a line or a cell."""

import re

from features.candidates import GENE_ID, WORDED_DATE
from features.readers.values import MISSING

SYMBOL = re.compile(r"[A-Z][A-Z0-9]*(?:orf\d+[A-Z]?)?(?:[-.:_@][A-Za-z0-9]*)*|[A-Za-z]+\d[\w.-]*")


def split_gene_names(text: str) -> list[str]:
    """Split "FBN1, TTN; NF1 TSC1". A symbol stays with its id, as in "FBN1 (HGNC:3603)"."""
    names = []
    for piece in re.split(r"[,;|\t\n\r]|(?<=[A-Z])/|(?<=[A-Z]\d)/", text):
        piece = piece.strip().lstrip("[").rstrip("]") if piece.count("[") != piece.count("]") else piece
        piece = re.sub(r"^(?:[-*•]|\d{1,4}[.)](?!\s*\w{3}$(?<=[a-z])))\s+", "", piece.strip())
        words = piece.split()
        if (
            len(words) < 2
            or GENE_ID.fullmatch(piece)
            or WORDED_DATE.fullmatch(piece.upper())
            or _paired(words)
        ):
            names.append(piece)
        elif all(SYMBOL.fullmatch(word) or GENE_ID.fullmatch(word) or word == "and" for word in words):
            names += [word for word in words if word != "and"]
        elif words[1].startswith("(") and piece.endswith(")"):
            names.append(words[0])
        elif sum(bool(SYMBOL.fullmatch(word)) for word in words) * 2 >= len(words):
            names += words
        else:
            names.append(piece)
    return [name for name in names if name.lower() not in MISSING]


def _paired(words: list[str]) -> bool:
    return len(words) == 2 and sum(bool(GENE_ID.fullmatch(word.strip("()[]"))) for word in words) == 1
