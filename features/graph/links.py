"""Predict whether a gene is linked to a term, from the product of their vectors."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from features.arrays import Array

LAYERS = (64, 32, 16)
MOST_LINKS = 100_000  # that it learns from
NON_LINKS_A_LINK = 2
EPOCHS = 8
GENES_AT_ONCE = 512


@dataclass(frozen=True)
class LinkPredictor:
    """A multilayer perceptron, kept as arrays so that scoring needs no scikit-learn."""

    weights: dict[str, Array]  # by layer, in order
    biases: dict[str, Array]

    @classmethod
    def fit(cls, genes: Array, terms: Array, linked: Array, seed: int) -> Self:
        """Learn from pairs of vectors, a pair a row."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        products = genes * terms
        centre, spread = products.mean(axis=0), products.std(axis=0) + 1e-9
        products -= centre
        products /= spread
        network = MLPClassifier(
            LAYERS,
            batch_size=min(512, len(linked)),
            learning_rate_init=0.003,
            max_iter=EPOCHS,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(products, linked)
        weights, biases = network.coefs_, network.intercepts_
        weights[0] = weights[0] / spread[:, None]
        biases[0] = biases[0] - centre @ weights[0]
        return cls(
            *(
                {str(n): part.astype(np.float32) for n, part in enumerate(parts)}
                for parts in (weights, biases)
            )
        )

    def probabilities(self, genes: Array, terms: Array) -> Array:
        """Return the chance of a link between each gene's vector (rows) and each term's (columns)."""
        first, *later = self.weights.values()
        first_bias, *later_biases = self.biases.values()
        # A term's vector folds into the first layer, so no product of a gene and a term is ever formed.
        folded = (terms.T[:, :, None] * first[:, None, :]).reshape(len(first), -1)
        logits = np.empty((len(genes), len(terms)), np.float32)
        for start in range(0, len(genes), GENES_AT_ONCE):
            signal = (genes[start : start + GENES_AT_ONCE] @ folded).reshape(-1, len(first_bias))
            signal += first_bias
            for weights, bias in zip(later, later_biases, strict=True):
                signal = np.maximum(signal, 0, out=signal) @ weights
                signal += bias
            logits[start : start + GENES_AT_ONCE] = signal.reshape(-1, len(terms))
        return 1 / (1 + np.exp(-logits.clip(-80, 80)))


def link_examples(links: Array, most: int, non_links_a_link: int, seed: int) -> tuple[Array, Array]:
    """Return pairs of a gene and a term, and whether each is a link.

    Non-links pair a linked gene with a linked term. Among all genes, the surest sign of one would be that the
    gene has no disease yet, and those are the genes that the graph is there to find.
    """
    draw = np.random.default_rng(seed)
    known = draw.permutation(links)[:most]
    others = np.column_stack(
        [draw.choice(np.unique(side), non_links_a_link * len(known)) for side in links.T]
    )
    keys = np.array([links.max() + 1, 1], np.int64)
    pairs = np.concatenate([known, others[~np.isin(others @ keys, links @ keys)]])
    return pairs, np.arange(len(pairs)) < len(known)
