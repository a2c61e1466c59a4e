"""What a combiner can be told about a patient and a gene: the subscores, and the context to judge them in."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from features.arrays import Array
from features.comparison import Comparison
from features.source import SOURCES
from features.subscores import SUBSCORES, Subscore


def _profile_size(comparison: Comparison, genes: Array, source: str) -> Array:
    starts, slots = comparison.knowledge.sources[source].gene_terms.starts, comparison.knowledge.slots[genes]
    return starts[slots + 1] - starts[slots]


def _statistic(comparison: Comparison, genes: Array, name: str) -> Array:
    figures = comparison.knowledge.statistics.get(name)
    return np.full(len(genes), -1) if figures is None else np.nan_to_num(figures[genes], nan=-1)


def _term_ratios(comparison: Comparison, genes: Array) -> Array:
    return comparison.fit.term_log_ratios(comparison.fit.best_hypotheses(genes))


PREDICTORS: dict[str, Subscore] = {
    **SUBSCORES,
    "log_probability": lambda comparison, genes: comparison.fit.log_odds(genes) - comparison.fit.log_total,
    "likelihood": lambda comparison, genes: comparison.fit.slot_likelihoods[
        comparison.knowledge.slots[genes]
    ],
    "best_term": lambda comparison, genes: _term_ratios(comparison, genes).max(axis=0),
    "terms_explained": lambda comparison, genes: (_term_ratios(comparison, genes) > 0).mean(axis=0),
    "term_count": lambda comparison, genes: np.full(len(genes), len(comparison.patient.observed)),
    **{f"size_{source}": partial(_profile_size, source=source) for source in SOURCES},
    **{
        name: partial(_statistic, name=name)
        for name in ("independent_cases", "pathogenic_alleles", "loeuf", "missense_z", "coding_length")
    },
}


def predictor_matrix(comparison: Comparison, genes: Array, names: Sequence[str]) -> Array:
    """Return a row a gene and a column a name."""
    matrix = np.empty((len(genes), len(names)), np.float32)
    for column, name in enumerate(names):
        matrix[:, column] = PREDICTORS[name](comparison, genes)
    return matrix
