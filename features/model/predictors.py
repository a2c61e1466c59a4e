"""What a combiner can be told about a patient and a gene: the subscores, and the context to judge them in."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.sources.source import CASES, G2P, HPOA, LITERATURE
from ranker.features.subscores import SUBSCORES, Subscore, is_available
from ranker.features.subscores.graph import ppar_parent
from ranker.features.support.arrays import Array

OF_OBSERVED_ALONE = ("jaccard", "resnik", "word2vec", "hrss", "phrank")


def _profile_size(comparison: Comparison, genes: Array, source: str) -> Array:
    return comparison.knowledge.profile_sizes[source].take(genes)


def _statistic(comparison: Comparison, genes: Array, name: str) -> Array:
    figures = comparison.knowledge.statistics.get(name)
    return np.full(len(genes), -1) if figures is None else np.fmax(figures[genes], -1)  # NaN gives -1


def _term_ratios(comparison: Comparison, genes: Array) -> Array:
    return comparison.inference.term_log_ratios(comparison.inference.best_hypotheses(genes))


PREDICTORS: dict[str, Subscore] = {
    **SUBSCORES,
    "log_probability": lambda comparison, genes: (
        comparison.inference.log_odds(genes) - comparison.inference.log_total
    ),
    "likelihood": lambda comparison, genes: comparison.inference.slot_likelihoods[
        comparison.knowledge.slots[genes]
    ],
    # No recipe has these three any longer, but models of format 1 were trained with them.
    "best_term": lambda comparison, genes: _term_ratios(comparison, genes).max(axis=0),
    "terms_explained": lambda comparison, genes: (_term_ratios(comparison, genes) > 0).mean(axis=0),
    "ppar_parent": ppar_parent,
    "term_count": lambda comparison, genes: np.full(len(genes), len(comparison.patient.observed)),
    **{f"size_{source}": partial(_profile_size, source=source) for source in (HPOA, G2P, CASES, LITERATURE)},
    **{name: partial(_statistic, name=name) for name in ("independent_cases", "pathogenic_alleles")},
}


def predictor_matrix(comparison: Comparison, genes: Array, names: Sequence[str]) -> Array:
    """Return a row a gene and a column a name. A subscore whose source is absent is 0."""
    matrix = np.zeros((len(names), len(genes)), np.float32)
    # An explanation ranks again with other excluded findings, which leaves many columns as they were.
    same: dict[str, Array] = comparison.kept((comparison.patient.observed.tobytes(), genes.tobytes()), dict)
    for column, name in zip(matrix, names, strict=True):
        if name in same:
            column[:] = same[name]
        elif name not in SUBSCORES or is_available(name, comparison.knowledge):
            column[:] = PREDICTORS[name](comparison, genes)
            if name.startswith(OF_OBSERVED_ALONE):
                same[name] = column
    comparison.predictors = tuple(names), genes, (rows := np.ascontiguousarray(matrix.T))
    return rows


def shown_subscores(comparison: Comparison, genes: Array, names: Sequence[str]) -> Array:
    """Do as `predictor_matrix`, but reuse what the trees were last given, which is shown beside the ranks."""
    given, seen, rows = comparison.predictors
    if not (len(seen) and set(names) <= set(given)):
        return predictor_matrix(comparison, genes, names)
    order = seen.argsort()
    places = order[seen.searchsorted(genes, sorter=order).clip(max=len(seen) - 1)]
    matrix = rows[places][:, [given.index(name) for name in names]]
    if (unseen := seen[places] != genes).any():
        matrix[unseen] = predictor_matrix(comparison, genes[unseen], names)
        comparison.predictors = given, seen, rows
    return matrix
