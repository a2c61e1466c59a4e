"""Fit the posterior's parameters for the likelihood of the causal genes, by Fisher scoring.

A fit moves in steps, each a number of standard deviations from the start. The prior on every step is
normal, so a few cases move nothing far, and thousands move what they can tell of.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from ranker.features.posterior import Parameters
from ranker.features.support.arrays import Array
from ranker.training.fitting.choice_sets import ChoiceSets
from ranker.training.fitting.weights import case_weights

NUDGE = 0.02  # standard deviations, for the slopes by finite differences
MOST_ROUNDS, HALVINGS = 12, 6
SETTLED = 2.0  # nats; a round that gains less, over all cases, is the last
SIGNIFICANT = 1.0  # standard errors by which held-out cases must gain, or the start is kept


class FittedParameters(NamedTuple):
    parameters: Parameters
    without_fold: list[Parameters]  # as they would have been without each fold's cases


def fit_parameters(
    folds: Sequence[ChoiceSets], start: Parameters, *, freedom: float = 1, threads: int = 1
) -> FittedParameters:
    """`freedom` widens the prior, for a start that is only a guess."""
    every_weight = case_weights([solved for fold in folds for solved in fold.cases])
    weights = np.split(every_weight, np.cumsum([len(fold.cases) for fold in folds])[:-1])
    steps = np.zeros(len(start.fitted_names()))
    precision = np.eye(len(steps)) / freedom**2

    with ThreadPoolExecutor(threads) as pool:

        def losses(each: Sequence[Array]) -> Array:
            return np.concatenate([*pool.map(case_losses, folds, map(start.moved, each))])

        def objective(steps: Array) -> float:
            return float(every_weight @ losses([steps] * len(folds)) + steps @ precision @ steps / 2)

        best = objective(steps)
        for _ in range(MOST_ROUNDS):
            slopes = pool.map(_slopes, folds, weights, [start.moved(steps)] * len(folds))
            gradients, informations = map(np.array, zip(*slopes, strict=True))
            gradient, information = (
                gradients.sum(axis=0) + precision @ steps,
                informations.sum(axis=0) + precision,
            )
            move = -np.linalg.solve(information, gradient)
            # One Newton step tells what leaving a fold out would change.
            left_out = (
                -np.linalg.solve(information - informations, (gradient - gradients)[..., None])[..., 0] - move
            )
            gain = 0.0
            for share in 0.5 ** np.arange(HALVINGS):
                if (reached := objective(steps + share * move)) < best:
                    steps, gain, best = steps + share * move, best - reached, reached
                    break
            if gain < SETTLED:
                break
        gains = losses([0 * steps] * len(folds)) - losses(steps + left_out)

    gain = float(np.average(gains, weights=every_weight))
    error = np.sqrt(every_weight**2 @ (gains - gain) ** 2) / every_weight.sum()
    # The start has seen the public referrals, so it cannot be compared with a fit that holds them out.
    is_fair = all(solved.private or solved.paper for fold in folds for solved in fold.cases)
    if len(folds) < 2 or (is_fair and gain <= SIGNIFICANT * error):
        return FittedParameters(start, [start] * len(folds))
    return FittedParameters(start.moved(steps), [*map(start.moved, steps + left_out)])


def case_losses(fold: ChoiceSets, parameters: Parameters) -> Array:
    """Return minus the log-probability of each case's gene: the mean of its two choice sets."""
    return -_log_shares(fold, fold.scores(parameters))[:, :, 0].mean(axis=1)


def _log_shares(fold: ChoiceSets, scores: Array) -> Array:
    return log_softmax(scores[:, None, :] + fold.offsets, axis=2)


def _slopes(fold: ChoiceSets, weights: Array, parameters: Parameters) -> tuple[Array, Array]:
    """Return the gradient of a fold's loss, and its Fisher information."""
    scores = fold.scores(parameters)
    nudges = NUDGE * np.eye(len(parameters.fitted_names()))
    slopes = np.stack([fold.scores(parameters.moved(nudge)) - scores for nudge in nudges], axis=-1) / NUDGE
    shares = np.exp(_log_shares(fold, scores))
    # By case, choice set, gene and parameter: how much faster the gene rises than the choice set as a whole.
    centred = slopes[:, None] - (shares @ slopes)[:, :, None]
    gradient = -weights @ centred[:, :, 0].mean(axis=1)
    scaled = (centred * np.sqrt(shares * weights[:, None, None] / 2)[..., None]).reshape(-1, len(nudges))
    return gradient, scaled.T @ scaled
