"""An explanation in words, for the terminal and the report alike."""

import textwrap
from collections.abc import Iterator, Sequence

from ranker.explanations.parts import Explanation, Finding, GeneEvidence, Match, MatchKind, Outcome, Question
from ranker.features.sources.source import ASSERTIONS, CASES, G2P, HPOA, LITERATURE, PROBANDS
from ranker.features.support.text_table import aligned
from ranker.features.support.typed_text import visible

SOURCE_NAMES = {
    HPOA: "HPO annotations",
    G2P: "G2P",
    ASSERTIONS: "own assertions",
    CASES: "solved cases",
    LITERATURE: "literature",
    PROBANDS: "ClinGen's probands",
}
# Each kind's words, and whether the match is near enough to say whose finding it is.
MATCH_WORDS = {
    MatchKind.EXACT: ("Exact", True),
    MatchKind.NARROWER: ("Narrower: {}", True),
    MatchKind.BROADER: ("Broader: {}", True),
    MatchKind.RELATED: ("Related: {}", True),
    MatchKind.DISTANT: ("Same organ system only", False),
    MatchKind.NONE: ("No match", False),
}
GENES_IN_TEXT = 3
WIDTH = 110


def percent(probability: float) -> str:
    """Round a probability without making it read as impossible or certain."""
    if probability < 0.001:
        return "<0.1%"
    if probability > 0.99:
        return ">99%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{probability:.0%}"


def signed(points: float | None) -> str:
    if points is None:
        return ""
    return f"{points:+.1f}" if round(points, 1) else "0.0"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def strongest_first(findings: list[Finding], gene: GeneEvidence) -> list[tuple[Finding, Match]]:
    """Pair the findings with their matches. An absent one that the disease lacks too says nothing."""
    pairs = sorted(zip(findings, gene.matches, strict=True), key=lambda pair: -(pair[1].points or 0))
    if not findings[-1].excluded:
        return pairs
    absent = [pair for pair in pairs if pair[0].excluded and pair[1].kind is not MatchKind.NONE]
    return [pair for pair in pairs if not pair[0].excluded] + absent


def match_words(match: Match, finding: Finding) -> str:
    if finding.excluded:
        return f"The disease has: {match.matched_label}" if match.matched else "Not seen in the disease"
    words, is_near = MATCH_WORDS[match.kind]
    words = words.format(match.matched_label)
    if match.of_named_disease or not is_near:
        return words
    return f"{words} (in {match.other_disease})" if match.other_disease else f"{words} (for the gene)"


def inheritance_words(gene: GeneEvidence) -> str:
    modes = ", ".join(mode.removesuffix(" inheritance") for mode in gene.inheritance)
    return f"{modes} (by gene)" if gene.inheritance_is_genes else modes


def by_sentence(explanation: Explanation) -> dict[str, list[Finding]]:
    """Group the findings that came from the note, in its order."""
    sentences: dict[str, list[Finding]] = {}
    for finding in sorted(explanation.findings, key=lambda finding: finding.start or 0):
        if finding.sentence:
            sentences.setdefault(finding.sentence, []).append(finding)
    return sentences


def finding_words(finding: Finding) -> str:
    return f"{finding.label} (absent)" if finding.excluded else finding.label


def other_points(gene: GeneEvidence) -> list[tuple[str, str, float | None]]:
    """Name and describe the parts of a score that no finding gives, and then the score."""
    return [
        ("How common", "How often this gene is the diagnosis, whatever the findings", gene.prior),
        ("Other diseases", "How well the gene's other diseases fit, beside this one", gene.other_diseases),
        (
            "Overall likeness",
            "How the findings as a whole resemble those known for the gene",
            gene.correction,
        ),
        *((part.name, part.description, part.points) for part in gene.further if round(part.points, 1)),
        ("Score", "", gene.score),
    ]


def outcome_words(outcome: Outcome) -> str:
    return outcome.leader + ("" if outcome.probability is None else f" ({percent(outcome.probability)})")


def dependence_words(explanation: Explanation) -> str:
    """Say whether the first place hangs on a single finding."""
    leader = explanation.genes[0].gene
    observed = sum(not finding.excluded for finding in explanation.findings)
    if observed == 1:
        return "The ranking rests on one finding."
    if not explanation.findings_tried:
        return ""
    if not explanation.linchpins:
        tried = explanation.findings_tried
        which = "finding" if tried == observed else f"of the {tried} findings that favour it most"
        return f"{leader} stays first when any one {which} is left out."
    first, *others = explanation.linchpins
    words = f"Without {first.label}, {leader} falls to rank {first.rank_without}"
    words += f" and {first.without.leader} leads."
    if others:
        words += f" It also needs {listed([other.label for other in others])} to stay first."
    return words


def second_gene_words(explanation: Explanation) -> str:
    if not (second := explanation.second_gene):
        return ""
    labels = [finding.label for finding in explanation.findings if finding.id in second.explains]
    disease = f", {second.disease_name}" if second.disease_name else ""
    return (
        f"{second.gene} (rank {second.rank:,}{disease}) would explain what {explanation.genes[0].gene} "
        f"leaves over: {listed(labels)}."
    )


def as_text(explanation: Explanation) -> str:
    """Lay out the leading genes' evidence for a terminal."""
    if not explanation.genes:
        return ""
    remarks = [
        dependence_words(explanation),
        second_gene_words(explanation),
        *map(_question_words, explanation.questions),
    ]
    quotes = [
        f'"{sentence}" {"; ".join(map(finding_words, findings))}'
        for sentence, findings in by_sentence(explanation).items()
    ]
    blocks = [
        *("\n".join(_gene_lines(gene, explanation.findings)) for gene in explanation.genes[:GENES_IN_TEXT]),
        "\n".join(map(_wrapped, filter(None, remarks))),
        "\n".join(["From the note", *map(_wrapped, quotes)] if quotes else []),
    ]
    return "\n\n".join(filter(None, blocks))


def _question_words(question: Question) -> str:
    return (
        f"Look for {question.label}, usual with {listed(question.expected_with)}. The leader if present: "
        f"{outcome_words(question.if_present)}; if absent: {outcome_words(question.if_absent)}."
    )


def _gene_lines(gene: GeneEvidence, findings: list[Finding]) -> Iterator[str]:
    facts = (gene.disease_name, inheritance_words(gene), counted(gene.solved_cases, "solved case"))
    yield _wrapped(f"{gene.gene}: {'; '.join(filter(None, facts))}")
    rows = [("Finding", "Match", "Source", "Points")]
    for finding, match in strongest_first(findings, gene):
        label = finding_words(finding) + " (unexplained)" * (finding.id in gene.unexplained)
        rows.append(
            (label, match_words(match, finding), SOURCE_NAMES.get(match.source, ""), signed(match.points))
        )
    if gene.prior is not None:
        rows += [(name, "", "", signed(points)) for name, _, points in other_points(gene)]
    yield textwrap.indent(aligned(rows, "<<<>"), "  ")
    if gene.similar_cases:
        cases = (f"{case.id} ({len(case.shared)} shared)" for case in gene.similar_cases)
        yield f"  {_wrapped('Most similar cases: ' + ', '.join(cases))}"


def _wrapped(text: str) -> str:
    return textwrap.fill(visible(text), WIDTH, subsequent_indent="    ")
