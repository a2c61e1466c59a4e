"""The posterior's constants. docs/accuracy.md says how they were chosen."""

from dataclasses import dataclass
from typing import NamedTuple

from features.source import ASSERTIONS, CASES, G2P, HPOA, LITERATURE


class Shape(NamedTuple):
    """How a profile's frequencies become likelihood ratios, and how much those count."""

    weight: float  # of one profile, beside the noise
    growth: float  # n profiles of a gene weigh n ** growth times as much
    decay: float  # a finding counts (1 + edges) ** -decay towards each ancestor
    saturation: float  # the power of all that is counted towards a term
    dilution: float  # the power of the profile's size, which divides that


POOLED = {
    HPOA: Shape(0.6, 0, 0.5, 1.1, 1.1),
    G2P: Shape(0.2, 0, 0.5, 1.1, 1.1),
    ASSERTIONS: Shape(0.6, 0, 0.5, 1.1, 1.1),
    CASES: Shape(0.5, 0.7, 0.5, 1.0, 1.0),
    LITERATURE: Shape(0.8, 0.3, 0.5, 1.1, 1.1),
}
DISEASE = Shape(2.5, 0, 0.5, 0.9, 0.9)
SIZE_OFFSET = 2.0  # added to a profile's size, so that one of a single finding is not certain of it
RAREST_SHARE = 2e-4  # of genes; no finding counts as rarer than this
RELATED_WEIGHT = 0.35
COMMON_TERMS = 1000  # have a ratio for every gene, from the findings that go together with its own

# The log-weight of each of a gene's diseases, beside 0 for a causal OMIM entry.
ORPHANET, OTHER_CURATORS, LIMITED_EVIDENCE, PER_LOG_GENES, NO_ONE_DISEASE = 0.3, -0.4, -1.0, -0.3, 0.3


@dataclass(frozen=True)
class Reading:
    """How a patient's terms are read. A model keeps the values that its forest was trained with."""

    noise: float = 0.25
    # The log-weight of an ancestor, when a term backs off to it.
    per_log_edges: float = -1.5
    per_lost_nat: float = -0.1
    per_log_content: float = 0.2
    itself: float = 0.4
    # A term weighs scale × (the number of terms) ** -tempering × (its likeness to them all) ** -redundancy.
    scale: float = 1.2
    tempering: float = 0.39
    redundancy: float = 0.4
    # Published tables exclude what is typical of the disease, so this one cannot be fitted.
    excluded_penalty: float = 0.6
