"""What scoring returns."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from features.ledger import Entry

if TYPE_CHECKING:
    from ranker.diseases import RankedDisease
    from ranker.explanations import Explanation


class Standing(StrEnum):
    RANKED = "ranked"
    NO_KNOWLEDGE = "no knowledge"  # a real gene that no source gives a finding: not the same as a poor match
    AMBIGUOUS = "ambiguous"
    UNKNOWN = "unknown"


class RankedGene(NamedTuple):
    """A name that is unknown or ambiguous keeps a row, with no numbers."""

    gene: str  # the approved symbol
    given: str
    standing: Standing
    hgnc_id: str = ""
    rank: int | None = None  # ties take the worst
    fractional_rank: float | None = None  # the share of the ranked genes that it beats, itself included
    score: float | None = None
    probability: float | None = None  # only the model is calibrated, not a single subscore
    shortlisted: bool = False
    disease: str = ""  # the id of the best-fitting one
    disease_name: str = ""
    subscores: tuple[float, ...] = ()  # in the order of Result.subscore_names


@dataclass(frozen=True)
class Stamp:
    version: str
    model: str  # its name
    model_id: str
    hpo_release: str

    def age_warning(self) -> str:
        """Return a sentence if the knowledge is over a year old."""
        if (date.today() - date.fromisoformat(self.hpo_release)).days <= 365:
            return ""
        return (
            f"This model's knowledge is over a year old (HPO {self.hpo_release}), so it misses newer disease "
            "genes. `ranker data update`, `ranker train` and `ranker model promote` renew it."
        )


@dataclass(frozen=True)
class Result:
    case: str
    method: str
    genes: list[RankedGene]
    genes_ranked: int  # all of them, of which `genes` may be the top
    subscore_names: tuple[str, ...]
    none_of_these: float | None  # the probability that no ranked gene is the cause
    ledger: list[Entry]
    stamp: Stamp
    diseases: "list[RankedDisease] | None" = None
    explanation: "Explanation | None" = None
