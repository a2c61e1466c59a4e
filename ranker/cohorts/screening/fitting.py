"""Fit a screen on training patients alone: select features, undersample, tune, and set the threshold."""

import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from imblearn.under_sampling import ClusterCentroids
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score

from ranker.cohorts.screening.classifiers import CLASSIFIERS, Classifier, Examples
from ranker.cohorts.screening.splits import deal
from ranker.features.support.arrays import Array

SPECIFICITY = 0.9
FOLDS = 5
COMMON = 0.05  # a term that no diagnosed patient has is a candidate only if this share of all have it
SELECTING_TREES = 60
SELECTING_CONTROLS = 800  # drawn for the selecting forest
MOST_FEATURES = 600
CENTROIDS_PER_CASE = 3


class LabelledPatients(NamedTuple):
    vectors: Array
    has: csr_array  # whether each patient has each feature's term, or one below it
    is_case: Array
    groups: Array

    def take(self, patients: Array) -> "LabelledPatients":
        return LabelledPatients(*(part[np.flatnonzero(patients)] for part in self))


@dataclass(frozen=True)
class Scorer:
    """Its score is 0 at the threshold, and its unit is the standard deviation of the training controls."""

    classifier: Classifier
    threshold: float
    spread: float

    def scores(self, vectors: Array) -> Array:
        return (self.classifier.mean(np.ascontiguousarray(vectors)) - self.threshold) / self.spread


class FittedScreen(NamedTuple):
    features: Array  # the selected ones, the most important first
    scorer: Scorer
    setting: float


def fit(sample: LabelledPatients, classifier: str, seed: int) -> FittedScreen:
    """Choose the setting and the threshold on held-out folds, with every step refitted in each."""
    settings = CLASSIFIERS[classifier][1]
    folds = deal(sample.is_case, sample.groups, FOLDS, np.random.default_rng(seed))
    scores = np.empty((len(settings), len(folds)))
    for fold in np.unique(folds):
        held = folds == fold
        features, scorers = _fit_each(sample.take(~held), classifier, settings, seed)
        scores[:, held] = [scorer.scores(sample.vectors[np.ix_(held, features)]) for scorer in scorers]
    best = int(np.argmax([roc_auc_score(sample.is_case, row) for row in scores]))
    features, (scorer,) = _fit_each(sample, classifier, settings[best : best + 1], seed)
    # Controls that a classifier has seen score lower than new ones do.
    shift = threshold_of(scores[best, ~sample.is_case]) + 1e-4
    return FittedScreen(
        features, replace(scorer, threshold=scorer.threshold + shift * scorer.spread), settings[best]
    )


def threshold_of(controls: Array) -> float:
    """Return the lowest score that at most a tenth of the controls exceed."""
    return float(np.quantile(controls, SPECIFICITY, method="inverted_cdf"))


def _fit_each(
    sample: LabelledPatients, classifier: str, settings: tuple[float, ...], seed: int
) -> tuple[Array, list[Scorer]]:
    features = _select(sample, seed)
    vectors = sample.vectors.take(features, axis=1)
    examples, controls = _undersample(vectors, sample, seed), vectors[~sample.is_case]
    scorers = []
    for setting in settings:
        fitted = CLASSIFIERS[classifier][0](examples, setting, seed)
        scores = fitted.mean(controls)
        # Controls may all score alike, so the gap between the classes bounds the unit from below.
        spread = max(scores.std(), np.ptp(fitted.mean(examples.vectors)) / 20, 1e-9)
        scorers.append(Scorer(fitted, threshold_of(scores), float(spread)))
    return features, scorers


def _select(sample: LabelledPatients, seed: int) -> Array:
    cases, controls = np.flatnonzero(sample.is_case), np.flatnonzero(~sample.is_case)
    candidates = np.flatnonzero(is_candidate(sample.has, sample.is_case, COMMON))
    drawn = np.r_[cases, np.random.default_rng(seed).permutation(controls)[:SELECTING_CONTROLS]]
    # Offered more features at a split, the trees part so few cases with the same handful and ignore the rest.
    forest = RandomForestClassifier(
        SELECTING_TREES, max_depth=8, max_features="log2", class_weight="balanced", random_state=seed
    )
    importance = forest.fit(
        sample.vectors[np.ix_(drawn, candidates)], sample.is_case[drawn]
    ).feature_importances_
    return candidates[
        (-importance).argsort(kind="stable")[: np.clip(np.count_nonzero(importance), 1, MOST_FEATURES)]
    ]


def is_candidate(has: csr_array, is_case: Array, share: float) -> Array:
    return (is_case @ has > 0) | (has.sum(axis=0) >= share * len(is_case))


def _undersample(vectors: Array, sample: LabelledPatients, seed: int) -> Examples:
    """Replace the controls by centroids, each weighted by its members. n cases of one group count as √n."""
    is_case = sample.is_case
    _, group, sizes = np.unique(sample.groups[is_case], return_inverse=True, return_counts=True)
    count = int(min(CENTROIDS_PER_CASE * is_case.sum(), (~is_case).sum()))
    means = KMeans(init="random", n_init=1, max_iter=5, random_state=seed)
    sampler = ClusterCentroids(sampling_strategy={0: count}, estimator=means, voting="soft")
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # identical controls
        kept, classes = sampler.fit_resample(vectors, is_case.astype(int))
    weights = np.empty(len(kept))
    weights[classes == 0] = np.bincount(sampler.estimator_.labels_, minlength=count) / (~is_case).sum()
    weights[classes == 1] = sizes[group] ** -0.5 / np.sqrt(sizes).sum()
    # With many identical controls, k-means can leave a centroid below zero.
    return Examples(kept[weights > 0].clip(0), classes[weights > 0] == 1, weights[weights > 0])
