"""The report's own wording: the answer and its numbers, as a clinician would say them."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from ranker.explanations import GeneEvidence
from ranker.explanations.wording import counted, inheritance_words, listed, percent
from ranker.result import Result
from ranker.scoring.basis import Basis
from ranker.scoring.rows import RankedGene
from ranker.scoring.selection import GeneOrigin

MOST_NAMED = 4
AGE_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
HEALTH = {True: "affected", False: "unaffected", None: "health unknown"}
GENES = {
    GeneOrigin.GENOME: "genes, genome-wide",
    GeneOrigin.LIST: "candidate genes",
    GeneOrigin.PANEL: "genes of a panel",
    GeneOrigin.VCF: "genes with variants",
}


class Verdict(NamedTuple):
    headline: str
    sentences: list[str]
    named: bool = False  # one gene is likelier than all else together


def verdict(result: Result) -> Verdict:
    if not (result.explanation and result.explanation.genes):
        return Verdict("No gene could be ranked", ["None of the names that were given is a known gene."])
    leader, evidence = result.genes[0], result.explanation.genes[0]
    labels = {finding.id: finding.label for finding in result.explanation.findings if not finding.excluded}
    disease = leader.disease_name
    if disease and evidence.inheritance:
        modes = " or ".join(mode.removesuffix(" inheritance") for mode in evidence.inheritance)
        disease += f" ({modes.replace('Autosomal', 'autosomal').replace('Mitochondrial', 'mitochondrial')})"
    about = [
        f"Its best-fitting disease is {disease}." if disease else "No disease is known for it.",
        _explains(evidence, labels) if disease else "",
        leader.genotype and f"The patient’s genotype: {leader.genotype}.",
        f"Note: {'; '.join(leader.labels)}." if leader.labels else "",
    ]
    about = list(filter(None, about))
    if leader.probability is None:
        return Verdict(f"{leader.gene} ranks first by {result.method} alone", about)
    if result.no_candidate_fits:
        closest = f"The closest is {leader.gene}, at {percent(leader.probability)}."
        return Verdict("No candidate fits", ["The cause is probably elsewhere.", closest, *about])
    if leader.rank != 1:
        return Verdict(f"{leader.rank:,} genes share first place", [f"One of them is {leader.gene}.", *about])
    if leader.probability < 0.5:
        return Verdict(f"{leader.gene} leads, but no gene stands out", about)
    return Verdict(f"{leader.gene} is the most likely cause", about, named=True)


def _explains(evidence: GeneEvidence, labels: dict[str, str]) -> str:
    left = [labels[id] for id in evidence.unexplained]
    if not left:
        return (
            "It explains the one finding." if len(labels) == 1 else f"It explains all {len(labels)} findings."
        )
    if len(left) == len(labels):
        return "It explains none of the findings."
    which = f", but not {'; '.join(left)}" if len(left) <= MOST_NAMED else ""
    return f"It explains {len(labels) - len(left)} of the {len(labels)} findings{which}."


def patient(basis: Basis) -> str:
    parts = re.findall(r"([\d.]+)([YMWD])", basis.age.partition("T")[0])
    age = " ".join(f"{count} {AGE_UNITS[unit]}{'s' * (count != '1')}" for count, unit in parts)
    return ", ".join(filter(None, (basis.sex, age or basis.age)))


def genes(result: Result) -> str:
    words = GENES[result.origin]
    return f"{result.genes_ranked:,} {words.replace('genes', 'gene') if result.genes_ranked == 1 else words}"


def family(basis: Basis) -> str:
    relatives = [f"{each.sample} ({each.relation}, {HEALTH[each.affected]})" for each in basis.relatives]
    return listed(relatives) or "None, so it is not known how the variants were inherited"


def gene_facts(row: RankedGene, evidence: GeneEvidence) -> str:
    solved = (
        f"{counted(evidence.solved_cases, 'solved case')} behind this gene" if evidence.solved_cases else ""
    )
    return " · ".join(filter(None, [row.hgnc_id, row.disease, inheritance_words(evidence), solved]))


def factor(points: float | None) -> str:
    """Say by how much a part of the score multiplies or divides a gene's odds."""
    if points is None:
        return ""
    return _factor(round(1000 * points))


@lru_cache(maxsize=2**14)
def _factor(thousandths: int) -> str:
    times = float(f"{math.exp(min(abs(thousandths) / 1000, 30)):.2g}")
    shown = f"{times:,.0f}" if times >= 10 else f"{times:.1f}"
    return (
        "×1" if times == 1 else ("×" if thousandths > 0 else "÷") + (shown if times < 1e6 else "1,000,000+")
    )


def starting_odds(points: float) -> str:
    return "1 in " + factor(min(points, 0))[1:].removesuffix(".0")


def frequency(share: float | None) -> str:
    if not share:
        return "frequency unknown" if share is None else "not seen in the population"
    return (
        f"frequency {percent(share)}"
        if share >= 0.01
        else f"frequency 1 in {float(f'{1 / max(share, 1e-9):.2g}'):,.0f}"
    )
