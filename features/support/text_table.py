"""Tables as text: aligned for a terminal, or as a TSV file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ranker.features.support.typed_text import cell


def aligned(rows: Sequence[Sequence[str]], sides: str) -> str:
    """Lay out rows of cells. `sides` has a "<" or ">" a column, and its last serves any further ones."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layouts = [
        f"{side}{width}" for side, width in zip(sides.ljust(len(widths), sides[-1]), widths, strict=False)
    ]
    return "\n".join("  ".join(map(format, row, layouts)).rstrip() for row in rows)


def write_tsv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write numbers to six significant digits, and leave a missing value blank."""
    with path.open("w", encoding="utf-8", newline="") as table:
        table.write("\t".join(header) + "\n")
        table.writelines("\t".join(map(_written, row)) + "\n" for row in rows)


def _written(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.6g}"
    return cell(value) if isinstance(value, str) else str(value)
