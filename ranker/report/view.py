"""A result, sorted into what the templates show."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ranker.explanations import GeneEvidence, Match, MatchKind
from ranker.explanations.parts import Finding
from ranker.features.inputs.findings import BY_HAND
from ranker.features.vocabulary.ledger import Entry, Fate
from ranker.report import words
from ranker.report.evidence_rows import EvidenceRows
from ranker.result import Result
from ranker.scoring.rows import RankedGene

GENES_IN_VIEW = 10


class Found(NamedTuple):
    """The genes that the page's search for a name found."""

    name: str
    rows: list[RankedGene]


class CaseView:
    words = words

    def __init__(self, result: Result, evidence: Sequence[GeneEvidence] = ()) -> None:
        if result.explanation is None:
            raise ValueError("A report needs results that were scored with explain=True.")
        self.result, self.explanation = result, result.explanation
        self.evidence = {gene.gene: gene for gene in (*self.explanation.genes, *evidence)}
        self.ranked = [row for row in result.genes if row.rank]
        self.in_view = self.ranked[:GENES_IN_VIEW]
        self.present = [finding for finding in self.explanation.findings if not finding.excluded]
        self.absent = [finding for finding in self.explanation.findings if finding.excluded]
        self.labels = {finding.id: finding.label for finding in self.explanation.findings}
        self.shortlist = (
            [] if result.no_candidate_fits else [row.gene for row in self.ranked if row.shortlisted]
        )
        self.shortlisted = set(self.shortlist)
        self.verdict = words.verdict(result)

    @cached_property
    def ledger(self) -> dict[str, list[Entry]]:
        """Put each entry that a reader should see under one heading."""
        headings = ("by hand", "diagnoses", "family", "not assessed", "not understood", "unused", "changed")
        sorted_entries: dict[str, list[Entry]] = {heading: [] for heading in headings}
        for entry in self.result.ledger:
            if heading := _heading(entry):
                sorted_entries[heading].append(entry)
        return sorted_entries

    def picture(self) -> list[tuple[Finding, list[Match]]]:
        """Return a row for each finding. Those that tell most for the leader come first."""
        columns = [gene.matches for gene in self.explanation.genes[:GENES_IN_VIEW]]
        rows = zip(self.explanation.findings, map(list, zip(*columns, strict=True)), strict=True)
        return sorted(rows, key=lambda row: (row[0].excluded, -(row[1][0].points or 0)))

    @cached_property
    def largest_points(self) -> float:
        """Colours are relative to this, since each finding of a long list earns few points."""
        genes = self.explanation.genes[:GENES_IN_VIEW]
        return max(0.5, *(abs(match.points or 0) for gene in genes for match in gene.matches))

    def strength(self, match: Match) -> float:
        """Scale a match's points to between -1 and 1."""
        if match.points is None:
            return 0.3 * (match.kind in (MatchKind.EXACT, MatchKind.NARROWER))
        share = match.points / self.largest_points
        return round(100 * share) / 100 if -1 < share < 1 else math.copysign(1, share)

    @cached_property
    def evidence_rows(self) -> EvidenceRows:
        return EvidenceRows(self.explanation.findings, self.largest_points)


def _heading(entry: Entry) -> str:
    if entry.cue == BY_HAND:
        return "by hand"
    if entry.kind in ("family", "variant"):
        return "family" if entry.kind == "family" else "not assessed"
    if entry.unresolved or (entry.kind == "field" and entry.given in ("sex", "age")):
        return "not understood"
    if entry.kind == "diagnosis" and entry.fate is not Fate.SET_ASIDE:
        return "diagnoses"
    if entry.fate is Fate.USED:
        return ""
    return "unused" if entry.sentence and entry.fate is Fate.SET_ASIDE else "changed"
