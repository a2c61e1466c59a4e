"""The rows of a gene's table of evidence. A report has thousands, which a template would be slow to write."""

from collections.abc import Iterator
from functools import cache
from html import escape

from markupsafe import Markup

from ranker.explanations import GeneEvidence, wording
from ranker.explanations.parts import Finding
from ranker.report import words

LEAST_POINTS = 0.05  # for a part besides the findings to have a row
SOURCE_NAMES = {source: escape(name) for source, name in wording.SOURCE_NAMES.items()}
UNEXPLAINED = ' <span class="tag against">unexplained</span>'


class EvidenceRows:
    """Writes them for the genes of one case, most of which share most cells. All text is escaped here."""

    def __init__(self, findings: list[Finding], largest_points: float) -> None:
        self.findings, self.largest_points = findings, largest_points
        self._names = {finding.id: escape(wording.finding_words(finding)) for finding in findings}
        self._cells: dict[tuple[object, ...], str] = {}

    def of(self, evidence: GeneEvidence) -> Markup:
        rows, unexplained, names, known = [], set(evidence.unexplained), self._names, self._cells
        for finding, match in wording.strongest_first(self.findings, evidence):
            is_unexplained, points = finding.id in unexplained, match.points
            key = (
                finding.id,
                is_unexplained,
                match.kind,
                match.matched,
                match.source,
                match.of_named_disease,
                match.other_disease,
            )
            if (cells := known.get(key)) is None:
                cells = known[key] = (
                    f"<td>{names[finding.id]}{UNEXPLAINED * is_unexplained}</td>\n"
                    f"<td>{escape(wording.match_words(match, finding))}</td>"
                    f'<td class="source muted">{SOURCE_NAMES.get(match.source, "")}</td>'
                )
            bar = _bar(round(100 * (points / self.largest_points))) if points else ""
            weight = words.factor(points)
            rows.append(f'<tr>{cells}\n<td class="pull">{bar}</td><td class="number">{weight}</td></tr>\n')
        if evidence.prior is not None:
            rows += _other_rows(evidence)
        return Markup("".join(rows))


def _other_rows(evidence: GeneEvidence) -> Iterator[str]:
    for name, meaning, points in wording.other_points(evidence):
        if meaning and points and abs(points) >= LEAST_POINTS:
            weight = words.starting_odds(points) if points is evidence.prior else words.factor(points)
            yield f'<tr class="sum">{_part_cells(name, meaning)}<td class="number">{weight}</td></tr>\n'


@cache
def _part_cells(name: str, meaning: str) -> str:
    return f'<td>{escape(name)}</td><td colspan="3">{escape(meaning)}</td>'


@cache
def _bar(percent: int) -> str:
    direction = ' class="down"' if percent < 0 else ""
    return f'<i{direction} style="--share:{min(100, abs(percent)) / 100}"></i>'
