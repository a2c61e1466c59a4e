"""The folder of tables and the one report that a cohort command writes. All of it is private to its owner."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ranker.cohorts.cohort import Cohort, Remark
from ranker.features.support.durable import check_writable, read_record
from ranker.features.support.errors import InputError
from ranker.features.support.private import private_folder
from ranker.features.support.text_table import write_tsv
from ranker.report.shell import templates
from ranker.version import __version__

FORMAT = 1
METRICS, REPORT, REMARKS, SCREEN = "metrics.json", "report.html", "remarks.tsv", "screen.npz"
# Each kind of result's own files, beside the first three above.
FILES = {
    "cluster": ("clusters.tsv", "patients.tsv", "enriched_terms.tsv", "enriched_variables.tsv"),
    "screen": ("patients.tsv", "reasons.tsv", "splits.tsv", "features.tsv", SCREEN),
    "applied screen": ("patients.tsv", "reasons.tsv"),
}


def check_folder(folder: Path, kind: str) -> None:
    """Refuse to replace any file but an earlier result of the same kind."""
    check_writable(folder)
    try:
        earlier = read_record(folder / METRICS, FORMAT) or {}
    except InputError:
        earlier = {}
    taken = [name for name in (METRICS, REPORT, REMARKS, *FILES[kind]) if (folder / name).exists()]
    if taken and earlier.get("result") != kind:
        raise InputError(f"{folder / taken[0]} exists and would be lost. Give another folder.")


@contextmanager
def result_folder(folder: Path, kind: str, cohort: Cohort, metrics: Mapping[str, Any]) -> Iterator[Path]:
    """Yield a draft folder, whose files replace an earlier result only once all are whole."""
    check_folder(folder, kind)
    with private_folder(folder) as draft:
        record = {"format": FORMAT, "result": kind, "version": __version__, **metrics}
        (draft / METRICS).write_text(json.dumps(record, indent=1, allow_nan=False) + "\n", encoding="utf-8")
        write_tsv(draft / REMARKS, Remark._fields, cohort.remarks)
        yield draft


def write_page(draft: Path, template: str, **values: Any) -> None:
    page = templates("ranker.cohorts").get_template(template).render(version=__version__, **values)
    (draft / REPORT).write_text(page, encoding="utf-8")
