"""Combine a patient's subscores into one score a gene."""

from dataclasses import dataclass

import numpy as np

from features.arrays import Array
from features.comparison import Comparison
from features.predictors import predictor_matrix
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
        if self.corrects_posterior:
            scores = comparison.fit.log_odds(genes).astype(np.float64)
            leading = -scores.astype(np.float32)
            seen = np.arange(len(genes)) if len(genes) <= LEADERS else leading.argpartition(LEADERS)[:LEADERS]
            scores *= self.posterior_weight
        else:
            scores = np.zeros(len(genes))
            seen = np.flatnonzero(comparison.knowledge.known[genes])
        predictors = predictor_matrix(comparison, genes[seen], self.predictors)
        corrections = self.tree_weight * self.log_odds(predictors)
        added = np.full(len(genes), corrections.min(initial=0))
        added[seen] = corrections
        return scores + added
