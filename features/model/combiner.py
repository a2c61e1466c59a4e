"""Combine a patient's subscores into one score a gene. Training, calibration and use all score here."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.model.predictors import predictor_matrix
from ranker.features.model.trees import Trees
from ranker.features.subscores.graph import neighbours
from ranker.features.support.arrays import Array

LEADERS = 250  # of the genes being ranked, the trees see this many; the rest keep the posterior's order


class Subscores(NamedTuple):
    """All that a combiner needs to know of the genes being ranked."""

    posterior: Array  # by gene
    described: Array  # the places of the leaders that a source describes
    predictors: Array  # a row for each of those
    undescribed: Array  # the places of the other leaders
    lent: Array  # what their neighbours say of them, as the trees can learn nothing of such genes


def subscores_of(
    comparison: Comparison, genes: Array, predictors: tuple[str, ...], *, corrects_posterior: bool
) -> Subscores:
    known = comparison.knowledge.known
    if corrects_posterior:
        posterior = comparison.log_odds(genes)
        seen = (
            np.arange(len(genes)) if len(genes) <= LEADERS else (-posterior).argpartition(LEADERS)[:LEADERS]
        )
    else:
        posterior, seen = np.zeros(len(genes), np.float32), np.flatnonzero(known[genes])
    is_known = known[genes[seen]]
    described, undescribed = seen[is_known], seen[~is_known]
    lent = neighbours(comparison, genes[undescribed]) if len(undescribed) else np.zeros(0)
    rows = predictor_matrix(comparison, genes[described], predictors)
    return Subscores(posterior, described, rows, undescribed, lent)


@dataclass(frozen=True)
class Combiner:
    predictors: tuple[str, ...]
    trees: Trees
    votes: bool  # the leaves hold probabilities, not log-odds
    corrects_posterior: bool
    posterior_weight: float = 1
    tree_weight: float = 1

    def scores(self, comparison: Comparison, genes: Array) -> Array:
        subscores = subscores_of(
            comparison, genes, self.predictors, corrects_posterior=self.corrects_posterior
        )
        return self.blend(subscores, self.log_odds(subscores.predictors))

    def bounds(self, comparison: Comparison, genes: Array) -> tuple[Array, Array]:
        """Return the least and the most that each gene can score, without asking the trees."""
        subscores = subscores_of(comparison, genes, (), corrects_posterior=self.corrects_posterior)
        ends = [self.blend(subscores, end[None]) for end in self._as_log_odds(self.trees.extremes)]
        return np.minimum(*ends), np.maximum(*ends)

    def log_odds(self, predictors: Array) -> Array:
        """Return what the trees say of each row."""
        return self._as_log_odds(self.trees.mean(predictors))

    def _as_log_odds(self, mean: Array) -> Array:
        return np.log((mean + 1e-4) / (1 - mean + 1e-4)) if self.votes else mean

    def blend(self, subscores: Subscores, tree_log_odds: Array) -> Array:
        """A gene that the trees did not see gets less than any that they saw."""
        corrections = self.tree_weight * tree_log_odds
        least = min(corrections.min(initial=0), subscores.lent.min(initial=0))
        added = np.full(len(subscores.posterior), least - 1e-6)
        added[subscores.described], added[subscores.undescribed] = corrections, subscores.lent
        return added + self.posterior_weight * subscores.posterior.astype(float)
