"""The chance of a whole set of findings under a Gaussian copula with one shared correlation.

Given one standard normal z the findings are independent, so the joint chance is an integral over z. The
integrand is close to a bell, which the trapezoid rule integrates almost exactly. One grid that spans every
disease's mode therefore serves them all, and the sum over findings is read from one table.
"""

import math
from functools import cache, lru_cache

import numpy as np

from ranker.features.support.arrays import Array

CORRELATION = 0.01
LEVEL_STEP = 0.02  # between the table's rows, in log-odds
TAIL = 6  # how far the grid runs past the outermost modes
SMALLEST = 1e-12
MANY_FINDINGS = 64  # beyond these a table takes megabytes, and few are kept
AT_ONCE = 2**15  # entries read from the table, so that they stay in the processor's cache

_SHARED, _OWN = CORRELATION**0.5, (1 - CORRELATION) ** 0.5
_MIDDLE = math.ceil(-math.log(SMALLEST) / LEVEL_STEP) + 1  # the level of even odds
_LEVELS = LEVEL_STEP * np.arange(-_MIDDLE, _MIDDLE + 1)


def log_joint(chances: Array, excluded: int = 0) -> Array:
    """Return the log of the chance of each row of findings.

    `chances` is diseases by findings, each the chance of having it. The last `excluded` of them were absent.
    """
    diseases, findings = chances.shape
    if not chances.size:
        return np.zeros(diseases)
    present, met = findings - excluded, np.clip(chances.astype(float, order="C"), SMALLEST, 1 - SMALLEST)
    # An absence is a finding of chance 1 - u that answers to -z.
    met[:, present:] = 1 - met[:, present:]
    independent = np.log(met).sum(axis=1)
    # Each chance lies between two of the table's levels. In place, as a long list's arrays are large.
    place = np.log(np.divide(met, 1 - met, out=met), out=met)
    place /= LEVEL_STEP
    place += _MIDDLE
    level = place.astype(np.intp)
    place -= level
    rarest = level.min(axis=0)
    # Rounding the count up lets patients share tables.
    most = 8 * math.ceil(findings / 8)
    table, log_weights = (_small_table if findings <= MANY_FINDINGS else _large_table)(
        most, _mode(rarest[:present], most), -_mode(rarest[present:], most)
    )
    shares = np.ones((diseases, 1, 2 * findings), np.float32)
    shares[:, 0, 1::2] = place
    level[:, present:] += len(_LEVELS)
    integrand = np.empty((len(log_weights), diseases), np.float32)
    block = max(1, AT_ONCE // (findings * table.shape[1]))
    for first in range(0, diseases, block):
        rows = slice(first, first + block)
        departures = table.take(level[rows], axis=0).reshape(-1, 2 * findings, len(log_weights))
        integrand[:, rows] = (shares[rows] @ departures)[:, 0].T
    integrand += log_weights[:, None]
    peak = integrand.max(axis=0)
    # Subnormal numbers are slow, and add nothing.
    area = np.exp(np.maximum(integrand - peak, -60)).sum(axis=0)
    return independent + peak + np.log(area)


def _table(findings: int, lowest_mode: float, highest_mode: float) -> tuple[Array, Array]:
    """Return the departure from independence at each node, and the log of each node's weight.

    A row holds one level, then the rise to the next. Absences have the second half of the rows. The
    departure is small, and interpolates well.
    """
    step = 1.15 / (1 + findings * (_SHARED / _OWN) ** 2) ** 0.5  # the narrowest possible bell is 1 / root
    nodes = np.arange(lowest_mode - TAIL, highest_mode + TAIL + step, step)
    table = np.vstack([_departures(_LEVELS, z) for z in (nodes, -nodes)], dtype=np.float32)
    log_weights = np.log(step / (2 * np.pi) ** 0.5) - nodes**2 / 2
    return np.ascontiguousarray(np.hstack([table[:-1], np.diff(table, axis=0)])), log_weights.astype(
        np.float32
    )


_small_table, _large_table = lru_cache(maxsize=16)(_table), lru_cache(maxsize=2)(_table)


def _departures(log_odds: Array, z: Array) -> Array:
    """Return how much z (columns) changes the log-chance of findings of these log-odds (rows)."""
    grid, log_cdf, grid_log_odds = _normal_table()
    quantiles = np.interp(log_odds, grid_log_odds, grid)
    given = np.interp((quantiles - _SHARED * z[:, None]) / _OWN, grid, log_cdf)
    return (given - np.interp(quantiles, grid, log_cdf)).T


@cache
def _normal_table() -> tuple[Array, Array, Array]:
    """Tabulate log Φ and its log-odds, since importing SciPy would double the time to a first answer."""
    grid = np.linspace(-20, 20, 10_001)
    log_cdf = np.log([math.erfc(x) / 2 for x in (-grid / 2**0.5).tolist()])
    return grid, log_cdf, log_cdf - log_cdf[::-1]


def _mode(levels: Array, most: int) -> float:
    """Return the z, to the nearest 2, at which at `most` so many findings are likeliest to be met."""
    if not len(levels):
        return 0
    z, departures = _coarse_table(min(120, 2 * most))  # no finding moves it by as much as 2
    return float(z[(departures.take(levels, axis=0).sum(axis=0) - z**2 / 2).argmax()])


@cache
def _coarse_table(furthest: int) -> tuple[Array, Array]:
    z = np.arange(-furthest, 1, 2)
    return z, np.ascontiguousarray(_departures(_LEVELS, z))
