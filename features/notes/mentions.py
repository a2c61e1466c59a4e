"""A finding or a diagnosis as a note states it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ranker.features.vocabulary.ontology import Ontology


class Status(StrEnum):
    PRESENT = "present"
    EXCLUDED = "excluded"
    UNCERTAIN = "uncertain"
    RELATIVE = "relative"
    MENTIONED = "mentioned"  # only spoken of: in a plan, a warning, a differential or the name of a test


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes five times as long to make
class Mention:
    """Offsets count characters of the note. `cue` is the wording that decided the status, if any did."""

    start: int
    end: int
    text: str
    term: int
    status: Status
    cue: str
    sentence_start: int
    sentence_end: int


@dataclass(frozen=True, slots=True)
class DiagnosisMention:
    """One name can mean several diagnoses. It is suspected if it is the patient's and not rejected."""

    start: int
    end: int
    text: str
    diagnoses: tuple[int, ...]
    status: Status
    is_suspected: bool
    cue: str
    sentence_start: int
    sentence_end: int


@dataclass(frozen=True)
class Note:
    mentions: list[Mention]
    diagnoses: list[DiagnosisMention]

    def suspected(self) -> list[DiagnosisMention]:
        """Return the diagnoses that count. One that the note rejects anywhere does not."""
        rejected = {named.diagnoses for named in self.diagnoses if named.status is Status.EXCLUDED}
        return [named for named in self.diagnoses if named.is_suspected and named.diagnoses not in rejected]


def findings_of(mentions: Sequence[Mention], ontology: Ontology | None = None) -> tuple[list[int], list[int]]:
    """Return the patient's present and excluded terms, in the order of the note.

    A note tells a history, so a finding that is seen once and denied elsewhere is present. Given the
    ontology, the same holds for a denied term that a present one implies.
    """
    present = dict.fromkeys(mention.term for mention in mentions if mention.status is Status.PRESENT)
    denied = dict.fromkeys(mention.term for mention in mentions if mention.status is Status.EXCLUDED)
    implied = set(present)
    if ontology and denied:
        implied.update(*(ontology.ancestors[term].tolist() for term in present))
    return list(present), [term for term in denied if term not in implied]
