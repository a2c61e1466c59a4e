"""A case as it was given, and the patient that scoring sees."""

from dataclasses import dataclass, field

from features.arrays import Array, indices
from features.ledger import Entry


@dataclass(frozen=True)
class Case:
    """Terms and genes are spelt as they were given. Scoring never reads `gene` or what follows it."""

    id: str
    hpo: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    text: str = ""
    sex: str = ""  # "female", "male" or empty
    age: str = ""  # an ISO 8601 duration
    candidates: tuple[str, ...] | None = None
    sample: str = ""  # its column in a VCF
    subject: str = ""  # the person's id where it is not the case's; a VCF may use either
    passed_over: tuple[Entry, ...] = ()  # what its file held that could not be used
    gene: str = ""
    disease: str = ""
    date: str = ""  # YYYY-MM
    group: str = ""  # cases of one family share it
    paper: str = ""  # "PMID:..." where the case is published
    cohort: str = ""  # the clinic or collection that it came from
    other_genes: tuple[str, ...] = ()  # further causal genes: a dual diagnosis or a multi-gene CNV
    other_diseases: tuple[str, ...] = ()  # further ids of the diagnosis


@dataclass(frozen=True)
class BrokenCase:
    """A case that could not be read or ranked. The rest of its batch goes on."""

    place: str  # the file, and the line, row or id within it
    message: str

    def __str__(self) -> str:
        return self.message if self.message.startswith(self.place) else f"{self.place}: {self.message}"


@dataclass(frozen=True)
class Patient:
    """Sorted phenotype terms: the most specific observed ones, and the most general excluded ones."""

    observed: Array
    excluded: Array = field(default_factory=lambda: indices(()))
    text: str = ""
    sex: str = ""
