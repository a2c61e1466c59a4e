"""The API as OpenAPI describes it. The shared readers check the bodies, and take more than this shows."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from features.ledger import Entry
from features.notes import Status
from ranker.diseases import RankedDisease
from ranker.explanations import Explanation
from ranker.result import RankedGene, Stamp
from training.calibration import DIAGNOSTIC_YIELD

BATCH_CASES = 10_000
EXAMPLE = {
    "id": "example",
    "hpo": ["HP:0001166", "HP:0001083", "HP:0002616"],
    "excluded": ["HP:0001249"],
    "candidates": ["FBN1", "CBS", "TTN"],
}


class Options(BaseModel):
    """The query of every endpoint that ranks. Its fields are those of `Ranker.score`."""

    model_config = ConfigDict(extra="forbid")

    top: int | None = Field(None, ge=0, description="Rows; 0 for all. Else every candidate, or 20 genes.")
    method: str | None = Field(None, description="Rank by one subscore alone, such as resnik.")
    explain: bool = Field(False, description="Add the evidence for each gene.")
    diseases: bool = Field(False, description="Rank diseases too.")
    strict: bool = Field(False, description="Refuse an ambiguous or unknown term or gene.")
    diagnostic_yield: float = Field(DIAGNOSTIC_YIELD, gt=0, le=1, description="The share of cases you solve.")
    laboratory_cases: bool = Field(False, description="Show your own similar patients, if the service may.")


class Case(BaseModel):
    """Only one of `hpo` and `text` is needed. A phenopacket or a patient's FHIR bundle is taken too."""

    model_config = ConfigDict(json_schema_extra={"examples": [EXAMPLE]})  # type: ignore[list-item]

    id: str = "case"
    hpo: list[str] = Field([], description="Observed findings, by HPO id or name.")
    excluded: list[str] = Field([], description="Findings known to be absent.")
    text: str = Field("", description="A clinical note.")
    corrections: dict[str, Status] = Field(
        {}, description="By HPO id: the true status of a finding in `text`."
    )
    sex: str = ""
    age: str = Field("", description="An ISO 8601 duration, such as P6Y.")
    candidates: list[str] | None = Field(
        None, description="Symbols or ids. Without it, the genome is ranked."
    )


class Batch(BaseModel):
    cases: list[Case] = Field(min_length=1, max_length=BATCH_CASES)
    genes: list[str] | None = Field(None, description="Candidates for every case, in place of their own.")


class Note(BaseModel):
    id: str = "note"
    text: str = Field(examples=["A tall girl with arachnodactyly. No seizures."])


class Problem(BaseModel):
    detail: str = Field(description="What is wrong, and how to mend it.")
    field: str = Field(description="The field, query parameter or header at fault; else `body`.")
    samples: list[str] = Field([], description="For a VCF of several people: those to choose from.")


class Failure(BaseModel):
    error: Problem


def _as_object(row: Any, **changed: Any) -> Any:
    """Describe a named tuple as the JSON object that it is written as."""
    fields: dict[str, Any] = {name: (kind, ...) for name, kind in (row.__annotations__ | changed).items()}
    return create_model(row.__name__, **fields)


class Result(BaseModel):
    format: int
    case: str
    method: str
    genes: list[_as_object(RankedGene, subscores=dict[str, float | None])]  # type: ignore[valid-type]
    genes_ranked: int
    none_of_these: float | None = Field(description="The probability that no ranked gene is the cause.")
    ledger: list[Entry] = Field(description="What became of each term and gene that was given.")
    stamp: Stamp
    diseases: list[_as_object(RankedDisease)] | None  # type: ignore[valid-type]
    explanation: Explanation | None


class Mention(BaseModel):
    start: int = Field(description="In Unicode code points.")
    end: int
    text: str
    term: str
    label: str
    status: Status
    cue: str = Field(description="The words that decided the status.")


class Findings(BaseModel):
    id: str
    hpo: list[str]
    excluded: list[str]
    mentions: list[Mention]


class Term(BaseModel):
    id: str
    label: str
    synonym: str = Field(description="The one that matched; empty if the label did.")


def body_of(model: type[BaseModel]) -> dict[str, Any]:
    """Describe a JSON body without having FastAPI parse it, which it would do on the event loop."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inlined(part: Any) -> Any:
        if isinstance(part, dict):
            if "$ref" in part:
                return inlined(definitions[part["$ref"].rpartition("/")[2]])
            return {key: inlined(value) for key, value in part.items()}
        return part

    return {"requestBody": {"required": True, "content": {"application/json": {"schema": inlined(schema)}}}}
