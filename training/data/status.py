"""Describe what the data folder holds."""

from datetime import date

from ranker.training.data.folder import MOST_PANELS, DataFolder, ImportedFile
from ranker.training.data.kinds import PUBLICATIONS, REQUIRED, Kind

STALE_DAYS = 365


def status_rows(data: DataFolder) -> list[list[str]]:
    """Return a header, then a row for the latest release of each source and panel."""
    rows = [["source", "what", "release", "age", "releases", "records", "licence"]]
    for kind, source in PUBLICATIONS.items():
        current = data.current(kind)
        for files in [current] if len(current) > MOST_PANELS else [[file] for file in current]:
            file = files[-1]
            part = f"{len(files):,} files" if len(files) > 1 else file.panel
            rows.append(
                [
                    kind,
                    f"{source.title} ({part})" if part else source.title,
                    file.release or "undated",
                    _in_words(_days(file)) + ("" if file.release else " since import"),
                    str(sum(other.panel == file.panel for other in data.files(kind))),
                    f"{sum(file.records for file in files):,}",
                    source.licence,
                ]
            )
    return rows


def remarks(data: DataFolder) -> list[str]:
    if not data.catalogue:
        return ["Nothing is imported. Run `ranker update`, or `ranker update --from DIR` without a network."]
    lines = []
    if absent := [kind for kind, source in PUBLICATIONS.items() if source.addresses and not data.files(kind)]:
        lines.append(f"Not imported: {', '.join(absent)}.")
    if any((file := data.latest(kind)) and _days(file) > STALE_DAYS for kind in REQUIRED):
        lines.append(
            "HPO or HGNC is over a year old, so recent disease genes are missing. Run `ranker update`."
        )
    if data.files(Kind.LAB_CASES):
        lines.append("This folder holds patient data, and so does any model made from it.")
    return lines


def _days(file: ImportedFile) -> int:
    return max(0, (date.today() - date.fromisoformat(file.release or file.imported)).days)


def _in_words(days: int) -> str:
    if days < 60:
        return "1 day" if days == 1 else f"{days} days"
    return f"{days / 30.44:.0f} months" if days < 730 else f"{days / 365.25:.1f} years"
