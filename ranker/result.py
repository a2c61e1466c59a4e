"""What scoring returns."""

from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from ranker.features.vocabulary.ledger import Entry, Fate
from ranker.scoring.basis import Basis
from ranker.scoring.rows import RankedGene
from ranker.scoring.selection import GeneOrigin

if TYPE_CHECKING:
    from pandas import DataFrame

    from ranker.explanations import Explanation
    from ranker.scoring.diseases import RankedDisease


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
            "genes. `ranker update` renews it."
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
    origin: GeneOrigin = GeneOrigin.GENOME
    basis: Basis = field(default_factory=Basis)
    no_candidate_fits: bool = False

    @property
    def not_assessed(self) -> list[Entry]:
        """What a VCF holds that could not be weighed, and what contradicts the pedigree."""
        return [entry for entry in self.ledger if entry.kind in ("variant", "family")]

    @property
    def unused_findings(self) -> list[Entry]:
        """What a note names that is not held to be the patient's, each with its sentence and cue."""
        return [entry for entry in self.ledger if entry.sentence and entry.fate is Fate.SET_ASIDE]

    def to_frame(self) -> "DataFrame":
        """Return a row a gene, with a column a subscore; or a row a disease, if those were ranked."""
        import pandas as pd

        if self.diseases is not None:
            from ranker.scoring.diseases import RankedDisease

            frame = pd.DataFrame(self.diseases, columns=RankedDisease._fields)
        else:
            frame = pd.DataFrame(self.genes, columns=RankedGene._fields)
            subscores = [dict(zip(self.subscore_names, row, strict=False)) for row in frame.pop("subscores")]
            frame = frame.join(pd.DataFrame(subscores, columns=self.subscore_names))
            frame["standing"] = frame["standing"].map(str)
        frame.insert(0, "case", self.case)
        frame.insert(1, "rank", frame.pop("rank").astype("Int64"))
        return frame
