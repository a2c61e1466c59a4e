"""95% intervals of percentages, from resampling whole papers and families."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranker.features.support.arrays import Array
from ranker.features.support.grouping import numbered

RESAMPLES = 1000
FEWEST_UNITS = 5  # set by hand: resamples of fewer cannot show how papers or families vary


@dataclass(frozen=True)
class Estimate:
    """Percentages with their intervals, which are NaN where there are too few units for one."""

    value: Array
    low: Array
    high: Array


class Resampler:
    def __init__(self, units: Sequence[str], seed: int = 0) -> None:
        """Take each case's paper or family, which is empty for a case on its own."""
        self.units = numbered(unit or case for case, unit in enumerate(units))
        random, count = np.random.default_rng(seed), len(np.unique(self.units))
        self.draws = np.empty((RESAMPLES, count), np.float32)  # how often each resample draws each unit
        for draw in self.draws:
            draw[:] = np.bincount(random.integers(count, size=count), minlength=count)

    def estimate(
        self,
        values: Array,
        counted: Array | slice = slice(None),
        *,
        weights: Array | None = None,
        least: int = 0,
    ) -> Estimate:
        """Average each column of the counted cases' values, which lie between `least` and 1."""
        weights = (np.ones(len(values)) if weights is None else weights)[counted]
        values, units = values[counted], self.units[counted]
        nothing = np.full(values.shape[1], np.nan)
        mean = 100 * np.average(values, 0, weights) if len(values) else nothing
        if (independent := len(np.unique(units))) < FEWEST_UNITS:
            return Estimate(mean, nothing, nothing)
        columns = [*(values.T * weights), weights]  # the last counts the cases
        sums = np.array([np.bincount(units, column, self.draws.shape[1]) for column in columns], np.float32)
        resampled = self.draws @ sums.T
        resampled = resampled[resampled[:, -1] > 0].astype(float)
        low, high = np.percentile(100 * resampled[:, :-1] / resampled[:, -1:], [2.5, 97.5], axis=0)
        # Where all the units agree, so do the resamples. This is the exact bound on a share never seen.
        unseen = np.isclose(low, high) * 100 * (1 - 0.025 ** (1 / independent))
        return Estimate(mean, np.maximum(low - unseen, 100 * least), np.minimum(high + unseen, 100))
