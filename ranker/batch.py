"""Score a stream of cases into text, in constant memory, in this process or in others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ranker.api import Ranker
from ranker.explanations.wording import GENES_IN_TEXT
from ranker.features.inputs.case import BrokenCase, Case
from ranker.features.support.errors import InputError
from ranker.features.support.parallel import Workers, map_chunks
from ranker.features.vocabulary.ledger import Entry, Fate, quoted
from ranker.formats.table import result_table
from ranker.formats.tsv import tsv_header, tsv_rows
from ranker.result import Result

LARGE_VCF, LEADERS_OF_VCF = 50, 20  # genes. A person reads the leaders; a program gets every row
CHUNK = 100
CHUNK_OF_WHOLE_GENOMES = 2  # each is megabytes of text


@dataclass(frozen=True)
class Task:
    """What to do with each case. It is small, since it travels to every worker."""

    model: Path
    model_id: str
    pipeline: str | None
    format: str
    method: str | None
    top: int | None
    diagnostic_yield: float
    strict: bool
    diseases: bool
    explain: bool
    laboratory_cases: bool
    phenotype_only: bool = False


class Scored(NamedTuple):
    case: str
    remarks: list[Entry]  # the ledger, without what was simply used
    genes_ranked: int
    text: str = ""
    header: str = ""  # what a TSV opens with
    result: Result | None = None  # in place of text, for a report


def score_cases(
    ranker: Ranker, task: Task, cases: Iterable[Case | BrokenCase], workers: Workers
) -> Iterator[Scored | BrokenCase]:
    if workers == Workers():
        return (_score(ranker, task, case) for case in cases)
    size = CHUNK_OF_WHOLE_GENOMES if task.top == 0 else CHUNK
    return chain.from_iterable(map_chunks(partial(_score_chunk, task), cases, size, workers))


def rows_to_read(case: Case, top: int | None) -> int | None:
    """Return the `top` of a table or a report, which show only the leaders of a large VCF unless asked."""
    is_large = case.variants and not case.gene_lists and len(case.variants.genes) > LARGE_VCF
    return LEADERS_OF_VCF if top is None and is_large else top


def _score_chunk(task: Task, cases: list[Case | BrokenCase]) -> list[Scored | BrokenCase]:
    ranker = _worker_ranker(task.model, task.model_id, task.pipeline)
    return [_score(ranker, task, case) for case in cases]


@lru_cache(maxsize=1)
def _worker_ranker(model: Path, model_id: str, pipeline: str | None) -> Ranker:
    """A cluster's workers outlive a run, and a model's folder can be trained anew, so the id is checked."""
    ranker = Ranker.load(model, pipeline=pipeline)
    if ranker.stamp.model_id != model_id:
        raise InputError(f"A worker finds another model in {model}. Give all the same one, and run again.")
    return ranker


def _score(ranker: Ranker, task: Task, case: Case | BrokenCase) -> Scored | BrokenCase:
    if isinstance(case, BrokenCase):
        return case
    top = rows_to_read(case, task.top) if task.format in ("table", "html") else task.top
    try:
        result = ranker.score(
            case,
            phenotype_only=task.phenotype_only,
            method=task.method,
            top=top,
            diagnostic_yield=task.diagnostic_yield,
            strict=task.strict,
            diseases=task.diseases,
            explain=task.explain,
            explained=GENES_IN_TEXT if task.format == "table" else None,
            laboratory_cases=task.laboratory_cases,
        )
    except InputError as error:
        return BrokenCase(f"case {quoted(case.id)}", str(error))
    return _written(result, ranker, task.format)


def _written(result: Result, ranker: Ranker, format: str) -> Scored:
    remarks = [entry for entry in result.ledger if entry.fate is not Fate.USED]
    scored = partial(Scored, result.case, remarks, result.genes_ranked)
    if format == "html":
        return scored(result=result)
    if format == "tsv":
        return scored(tsv_rows(result), tsv_header(result))
    if format == "table":
        return scored(result_table(result, ranker.model.knowledge.ontology))
    from ranker.formats.records import result_record, to_json

    return scored(to_json(result_record(result), indent=format == "json").decode())
