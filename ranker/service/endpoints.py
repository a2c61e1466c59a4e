"""The HTTP endpoints. Their docstrings are the API's reference."""

from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST

from ranker.api import Ranker
from ranker.features.inputs.gene_names import GeneList
from ranker.report.shell import templates
from ranker.service import schemas
from ranker.service.refusals import Refusal
from ranker.service.transfers import FILE_BYTES, JSON_BYTES, while_wanted
from ranker.service.work import answers, intake, page
from ranker.service.work.forms import MULTIPART
from ranker.service.work.process import Job

Options = Annotated[schemas.Options, Query()]
QUICK_BYTES, QUICK_TERMS = 16 * 1024, 100  # a case within these takes milliseconds
JSON = "application/json"
FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
CASE_BODY = schemas.body_of(schemas.Case, schemas.CaseFiles)
REFUSED = {"description": "Refused", "content": {JSON: {"schema": schemas.Problem.model_json_schema()}}}

router = APIRouter(responses={"4XX": REFUSED, 503: REFUSED | {"description": "Busy. Try again."}})


@router.post("/v1/score", response_model=schemas.Result, openapi_extra=CASE_BODY)
async def score(request: Request, options: Options) -> Response:
    """Rank a case's candidate genes. The answer is that of `ranker score --format json`."""
    body = await _case_body(request, options)
    plain = not (options.explain or options.diseases or options.top == 0 or _is_form(request))
    quick = plain and _is_small(body)
    answer = await _run(request, answers.score, body, _type(request), options, quick=quick)
    return Response(answer, media_type=JSON)


@router.post(
    "/v1/batch",
    response_model=list[schemas.Result | schemas.Failure],
    openapi_extra=schemas.body_of(schemas.Batch),
)
async def batch(request: Request, options: Options) -> Response:
    """Rank many cases, in their order. One that cannot be ranked has an `error` in its place."""
    model = request.app.state.served.place
    parts, shared = await _run(request, answers.split_batch, await _case_body(request, options), options)

    async def stream() -> AsyncIterator[bytes]:
        for number, part in enumerate(parts):
            job = Job(model, answers.batch_part, (options, shared))
            yield (b"," if number else b"[") + await request.app.state.slow.run(job, part, admitted=True)
        yield b"]"

    return StreamingResponse(stream(), media_type=JSON)


@router.post("/v1/report", response_class=HTMLResponse, openapi_extra=CASE_BODY)
async def report(request: Request, options: Options) -> str:
    """Rank a case, and return its self-contained report."""
    body = await _case_body(request, options)
    return await _run(request, answers.report, body, _type(request), options)


@router.post("/v1/case", response_model=schemas.Case, openapi_extra=schemas.body_of(form=schemas.CaseFiles))
async def case(request: Request) -> Response:
    """Read a case's files into one case, with its variants and gene lists.

    Rank that as often as its findings change: the VCF need not be sent again. `ranker score` reads it too.
    """
    body = await _body(request, FILE_BYTES)
    return Response(await _run(request, answers.whole_case, body, _type(request)), media_type=JSON)


@router.post("/v1/extract", response_model=schemas.Findings, openapi_extra=schemas.body_of(schemas.Note))
async def extract(request: Request) -> Response:
    """Find the HPO terms in a note, each with its place and status."""
    body = await _body(request)
    return Response(await _run(request, answers.extract, body, quick=_is_small(body)), media_type=JSON)


@router.post("/v1/genes", response_model=GeneList, openapi_extra=FILE_BODY)
async def genes(
    request: Request,
    name: Annotated[str, Query(max_length=255, description="Its ending tells the format.")] = "genes.txt",
    sample: Annotated[str | None, Query(description="The patient's column in a VCF.")] = None,
) -> Response:
    """Read candidate genes from a list, a table, a workbook or an annotated VCF, plain or gzipped."""
    body = await _body(request, FILE_BYTES)
    return Response(await _run(request, answers.gene_list, body, name, sample), media_type=JSON)


@router.get("/v1/terms", response_model=list[schemas.Term])
async def terms(
    request: Request,
    q: Annotated[str, Query(description="An HPO id, or the starts of words in a name.")],
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
) -> Response:
    """Search HPO's findings, best match first."""
    return Response(await _run(request, answers.terms, b"", q, limit, quick=True), media_type=JSON)


@router.get("/v1/model")
async def model(request: Request) -> dict[str, Any]:
    """Describe the model in use and the releases of its knowledge."""
    return answers.about(_ranker(request))


@router.get("/health")
async def health(request: Request) -> dict[str, str]:
    """Answer while the service can rank. `status` is `stale` if a promoted model could not be loaded."""
    return {"status": "stale" if request.app.state.served.problem else "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Report counts, times and memory to Prometheus."""
    return Response(request.app.state.metrics.text(_ranker(request).stamp), media_type=CONTENT_TYPE_LATEST)


@router.get("/", response_class=HTMLResponse, include_in_schema=False)
async def empty_page() -> str:
    return templates(__package__).get_template("page.html").render()


@router.post("/page/ranking", include_in_schema=False)
async def page_ranking(request: Request, options: Options) -> Response:
    body = await _case_body(request, options)
    return Response(await _run(request, page.answer, body, options), media_type=JSON)


@router.post("/page/file", include_in_schema=False)
async def page_file(request: Request) -> Response:
    body = await _body(request, FILE_BYTES)
    return Response(await _run(request, intake.read_file, body, _type(request)), media_type=JSON)


async def _case_body(request: Request, options: schemas.Options) -> bytearray:
    if options.laboratory_cases and not request.app.state.settings.laboratory_cases:
        raise Refusal(403, "laboratory_cases", "The service was started without --laboratory-cases.")
    return await _body(request, FILE_BYTES if _is_form(request) else JSON_BYTES)


def _ranker(request: Request) -> Ranker:
    return request.app.state.served.ranker


async def _body(request: Request, limit: int = JSON_BYTES) -> bytearray:
    return await request.app.state.bodies.read(request, limit)


def _type(request: Request) -> str:
    return request.headers.get("content-type", "")


def _is_form(request: Request) -> bool:
    return _type(request).lower().startswith(MULTIPART)


def _is_small(body: bytearray) -> bool:
    return len(body) <= QUICK_BYTES and body.count(b"HP:") <= QUICK_TERMS


async def _run(
    request: Request, work: Callable[..., Any], body: bytes | bytearray, *arguments: Any, quick: bool = False
) -> Any:
    state = request.app.state
    pool = state.quick if quick else state.slow
    return await while_wanted(request, pool.run(Job(state.served.place, work, arguments), body))
