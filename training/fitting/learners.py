"""Grow the trees of each recipe."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ranker.features.model.calibration import softmax
from ranker.features.model.combiner import Combiner
from ranker.features.model.trees import Tree, Trees
from ranker.features.support.arrays import Array
from ranker.features.support.errors import InputError
from ranker.training.fitting.examples import Example, Ranked
from ranker.training.fitting.recipes import Recipe

FOREST = {"n_estimators": 40, "max_depth": 6, "max_features": 0.3, "min_samples_leaf": 50}
RIVALS = 5  # drawn for each ranking, as in Multiscore
BOOSTING = {
    "learning_rate": 0.05,
    "num_leaves": 16,
    "min_sum_hessian_in_leaf": 20,
    "feature_fraction": 0.5,
    "num_iterations": 120,
    "num_threads": 1,
    "verbose": -1,
}


def grow(examples: Sequence[Example], weights: Array, recipe: Recipe, seed: int, jobs: int) -> Combiner:
    """Teach trees to tell each cause from genes that are drawn as often as the posterior expects them to be.

    Their log-odds are then what the posterior missed, and they cannot saturate as a plain forest does.
    """
    random = np.random.default_rng(seed)
    drawn = [
        (rows, weight)
        for example, weight in zip(examples, weights, strict=True)
        for ranked in example.rankings
        if (rows := _cause_and_rivals(ranked, random)) is not None
    ]
    if not drawn:
        raise InputError("No case has a rival among its candidates. Give longer lists, or none.")
    blocks, weights = map(np.array, zip(*drawn, strict=True))
    rows, causal = (
        blocks.reshape(-1, len(recipe.predictors)),
        np.tile(np.arange(1 + RIVALS) == 0, len(blocks)),
    )
    weights = weights.repeat(1 + RIVALS)
    match recipe.learner:
        case "forest":
            balanced = weights * np.where(causal, 1, 1 / RIVALS)
            trees = forest_trees(rows, causal, balanced, random_state=seed, n_jobs=jobs, **FOREST)
        case "plain forest":
            trees = forest_trees(rows, causal, None, random_state=seed, n_jobs=jobs)
        case "boosted":
            trees = boosted_trees(boost(rows, causal, weights, seed))
    return Combiner(
        recipe.predictors, Trees.of(trees), recipe.learner != "boosted", recipe.corrects_posterior
    )


def _cause_and_rivals(ranked: Ranked, random: np.random.Generator) -> Array | None:
    """Return their predictors, the cause's first. The trees never meet a cause that is not a leader."""
    posterior, described, predictors, _, _ = ranked.subscores
    cause = np.flatnonzero(described == ranked.cause)
    if not len(cause) or len(described) < 2:
        return None
    expected = softmax((posterior + ranked.discounts)[described].astype(float))
    return predictors[np.append(cause, random.choice(len(described), RIVALS, p=expected))]


def forest_trees(rows: Array, causal: Array, weights: Array | None, **settings: Any) -> Iterator[Tree]:
    from sklearn.ensemble import RandomForestClassifier

    for estimator in RandomForestClassifier(**settings).fit(rows, causal, weights).estimators_:
        yield plain_tree(estimator, 1)


def plain_tree(estimator: Any, output: int) -> Tree:
    """Take a scikit-learn tree's arrays, with one output of each node."""
    tree = estimator.tree_
    return Tree(
        tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.value[:, 0, output]
    )


def boost(rows: Array, causal: Array, weights: Array, seed: int) -> Any:
    try:
        import lightgbm
    except ImportError:
        raise InputError("Boosted trees need LightGBM. Install ranker with its `boosting` extra.") from None

    def softmax_loss(added: Array, _: object) -> tuple[Array, Array]:
        """Return the gradient and curvature of the cross-entropy over each case's genes."""
        shares = softmax(added.reshape(-1, 1 + RIVALS)).ravel()
        return weights * (shares - causal), weights * shares * (1 - shares)

    return lightgbm.train(
        BOOSTING | {"objective": softmax_loss, "seed": seed},
        lightgbm.Dataset(rows, params={"feature_pre_filter": False, "verbose": -1}),
    )


def boosted_trees(booster: Any) -> Iterator[Tree]:
    for _, nodes in booster.trees_to_dataframe().groupby("tree_index"):
        place = {name: number for number, name in enumerate(nodes.node_index)}
        yield Tree(
            np.array([place.get(child, -1) for child in nodes.left_child]),
            np.array([place.get(child, -1) for child in nodes.right_child]),
            np.array(
                [
                    int(name.removeprefix("Column_")) if isinstance(name, str) else 0
                    for name in nodes.split_feature
                ]
            ),
            np.nan_to_num(nodes.threshold.to_numpy(float)),
            nodes.value.to_numpy(float) * booster.num_trees(),  # their sum, as a mean
        )
