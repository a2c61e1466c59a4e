"""The four classifiers. scikit-learn fits them; they are kept, and always applied, as plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ranker.features.model.trees import Trees
from ranker.features.support.arrays import Array
from ranker.training.fitting.learners import plain_tree

FAINT = 1e-3  # keeps a feature that no control has from an infinite ratio
TREES = 100


class Examples(NamedTuple):
    vectors: Array
    is_case: Array
    weights: Array  # each class's add up to 1


@dataclass(frozen=True)
class Linear:
    weights: Array

    def mean(self, features: Array) -> Array:
        # einsum adds each row up in one order, so a patient's score does not follow their neighbours.
        return np.einsum("pf,f->p", features, self.weights)


@dataclass(frozen=True)
class Kernel:
    emphasis: Array
    support: Array  # emphasised vectors of diagnosed patients and of the controls' centroids
    weights: Array

    def mean(self, features: Array) -> Array:
        return rbf_kernel(features * self.emphasis.astype(np.float64), self.support, gamma=1) @ self.weights


Classifier = Linear | Kernel | Trees


def _ridge(examples: Examples, penalty: float, seed: int) -> Linear:
    emphasis = _emphasis(examples)
    ridge = Ridge(penalty).fit(examples.vectors * emphasis, examples.is_case, examples.weights)
    return Linear(ridge.coef_ * emphasis)


def _svm(examples: Examples, cost: float, seed: int) -> Kernel:
    emphasis = _emphasis(examples) * 0.3
    weights = examples.weights * len(examples.weights)
    machine = SVC(C=cost, gamma=1).fit(examples.vectors * emphasis, examples.is_case, weights)
    # The library leaves examples of no weight out, so its own support vectors are the ones to keep.
    return Kernel(emphasis, machine.support_vectors_, machine.dual_coef_[0])


def _forest(examples: Examples, depth: float, seed: int) -> Trees:
    forest = RandomForestClassifier(TREES, max_depth=int(depth), random_state=seed).fit(*examples)
    return Trees.of(plain_tree(tree, 1) for tree in forest.estimators_)


def _boosting(examples: Examples, depth: float, seed: int) -> Trees:
    boosted = GradientBoostingClassifier(
        n_estimators=TREES, learning_rate=0.05, max_depth=int(depth), max_features="sqrt", random_state=seed
    ).fit(*examples)
    return Trees.of(plain_tree(tree, 0) for tree in boosted.estimators_[:, 0])


def _emphasis(examples: Examples) -> Array:
    """Scale each feature by how telling it is, and all so that a diagnosed patient has a length near 1.

    The difference of the classes' means then weighs a feature by its log-ratio, as naive Bayes would.
    """
    vectors, is_case, weights = examples
    cases, controls = weights[is_case] @ vectors[is_case], weights[~is_case] @ vectors[~is_case]
    log_ratio = np.log(((cases + controls) / 2 + FAINT) / (controls + FAINT))
    emphasis = np.sqrt(abs(log_ratio) / (abs(cases - controls) + FAINT))
    return emphasis / max(np.sqrt(((vectors[is_case] * emphasis) ** 2).sum(axis=1).mean()), 1e-6)


# Each classifier, with the settings that cross-validation chooses between. A tie goes to the first.
CLASSIFIERS: dict[str, tuple[Callable[[Examples, float, int], Classifier], tuple[float, ...]]] = {
    "ridge": (_ridge, (0.3, 3, 0.1)),
    "svm": (_svm, (1, 0.1, 10)),
    "forest": (_forest, (12, 4)),
    "boosting": (_boosting, (3, 1)),
}
