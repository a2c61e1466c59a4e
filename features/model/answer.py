"""Whether the cause is among the ranked genes at all."""

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.model.calibration import KnownCause
from ranker.features.support.arrays import Array

# Set by hand: the disease genes in a usual list. A shorter one may be what is left of such a list after a
# look at the findings, so its shortness is only half believed.
USUAL_DISEASE_GENES = 50


def cause_among(
    comparison: Comparison, known_cause: KnownCause, genes: Array, further: Array, *, by_chance: bool
) -> float:
    """Return how much likelier the case is if one of the genes is the cause than if none is.

    `further` is what evidence besides the findings adds to each. Genes that are listed `by_chance` must
    hold more of the posterior than as many drawn at random would. A genotype's ratio allows for that itself.
    """
    knowledge, inference = comparison.knowledge, comparison.inference
    log_ratio = np.log(
        np.exp(comparison.log_odds(genes) - inference.log_total + further, dtype=float).sum() + 1e-300
    )
    log_ratio += known_cause.log_ratio(comparison.log_odds(knowledge.genome))
    if by_chance:
        listed = max(1, int(knowledge.known[genes].sum()))
        believed = max(listed, (listed * min(USUAL_DISEASE_GENES, knowledge.known_count)) ** 0.5)
        log_ratio += np.log(knowledge.known_count / believed)
    return float(np.exp(min(max(log_ratio, -30), 30)))
