"""Combine a patient's subscores into one score a gene."""

from dataclasses import dataclass

import numpy as np

from features.arrays import Array
from features.comparison import Comparison
from features.predictors import predictor_matrix
from features.subscores.graph import neighbours
from training.trees import Trees

LEADERS = 250  # of the genes being ranked, the trees see this many; the rest keep the posterior's order


@dataclass(frozen=True)
class Combiner:
    predictors: tuple[str, ...]
    trees: Trees
    votes: bool  # the leaves hold probabilities, not log-odds
    corrects_posterior: bool
    posterior_weight: float = 1
    tree_weight: float = 1

    def log_odds(self, predictors: Array) -> Array:
        """Return what the trees say of each row."""
        mean = self.trees.mean(predictors)
        return np.log((mean + 1e-4) / (1 - mean + 1e-4)) if self.votes else mean

    def scores(self, comparison: Comparison, genes: Array) -> Array:
        known = comparison.knowledge.known[genes]
        if self.corrects_posterior:
            posterior = comparison.fit.log_odds(genes)
            seen = (
                np.arange(len(genes))
                if len(genes) <= LEADERS
                else (-posterior).argpartition(LEADERS)[:LEADERS]
            )
        else:
            posterior, seen = np.zeros(len(genes)), np.flatnonzero(known)
        described, undescribed = seen[known[seen]], seen[~known[seen]]
        added = np.zeros(len(genes))
        added[described] = self.tree_weight * self.log_odds(
            predictor_matrix(comparison, genes[described], self.predictors)
        )
        # The trees can learn nothing of a gene without knowledge, so its neighbours speak for it.
        if len(undescribed):
            added[undescribed] = neighbours(comparison, genes[undescribed])
        scores = np.full(len(genes), added.min(initial=0) - 1e-6)
        scores[seen] = added[seen]
        return scores + self.posterior_weight * posterior.astype(float)
