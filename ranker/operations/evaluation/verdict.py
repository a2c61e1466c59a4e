"""Whether a model works on a laboratory's cases: how often it finds the gene, and how truly it says so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ranker.explanations.wording import counted
from ranker.features.model.calibration import COVERAGE
from ranker.features.support.arrays import Array
from ranker.operations.evaluation.attempts import TOP, Attempt
from ranker.training.evaluation.intervals import Estimate, Resampler

# Set by hand.
FEWEST_CASES = 20  # with fewer, an interval is some 40 points wide
TOLERANCE = 5  # points by which a statement may be off, however many cases show it
MOST_MISSED = 0.2  # past this share of outright misses, they are what a laboratory must mend first


class Share(NamedTuple):
    """Percentages. The interval is NaN where there are too few papers and families for one."""

    hits: int
    of: int
    value: float
    low: float
    high: float

    @classmethod
    def of_hits(cls, attempts: Sequence[Attempt], hits: Sequence[bool]) -> Self:
        estimate = _estimate(attempts, np.array(hits)[:, None])
        return cls(sum(hits), len(hits), estimate.value[0], estimate.low[0], estimate.high[0])

    @property
    def interval(self) -> str:
        return "no interval" if np.isnan(self.low) else f"95% interval {self.low:.0f} to {self.high:.0f}%"

    def __str__(self) -> str:
        return f"{self.hits:,} of {self.of:,} ({self.value:.0f}%, {self.interval})"


class CalibrationCheck(NamedTuple):
    subject: str
    stated: float
    found: Share

    @property
    def overstated(self) -> bool:
        return self.stated > max(self.found.high, self.found.value + TOLERANCE)

    @property
    def outcome(self) -> str:
        if self.found.of < FEWEST_CASES or np.isnan(self.found.low):
            return "too few cases to tell"
        if self.stated < min(self.found.low, self.found.value - TOLERANCE):
            return "better than stated"
        return "worse than stated" if self.overstated else "about as stated"

    def __str__(self) -> str:
        return f"{self.subject}: stated {self.stated:.0f}%, found {self.found.value:.0f}% ({self.outcome})."


@dataclass(frozen=True)
class Verdict:
    """It rests on the cases that the model has not seen, or on all if those are too few."""

    attempts: list[Attempt]
    seen_left_out: int = 0

    @classmethod
    def on(cls, attempts: Sequence[Attempt]) -> Self:
        unseen = [own for own in attempts if not own.seen]
        return (
            cls(unseen, len(attempts) - len(unseen)) if len(unseen) >= FEWEST_CASES else cls(list(attempts))
        )

    def within(self, cutoff: int) -> Share:
        return Share.of_hits(self.attempts, [own.counted_rank <= cutoff for own in self.attempts])

    def curve(self, cutoffs: Sequence[int]) -> Estimate:
        return _estimate(self.attempts, np.array([[own.counted_rank] for own in self.attempts]) <= cutoffs)

    def by_chance(self, cutoff: int) -> float:
        """Return the percentage that genes in a random order would have within a cut-off."""
        chances = [0 if own.miss else min(1, cutoff / own.genes_ranked) for own in self.attempts]
        return float(100 * np.mean(chances))

    @property
    def misses(self) -> Counter[str]:
        return Counter(own.miss for own in self.attempts if own.miss)

    @property
    def promises(self) -> list[CalibrationCheck]:
        """Check the probabilities on the cases whose gene was ranked, which is what they suppose."""
        ranked = [own for own in self.attempts if own.stated]
        stated = [own.stated for own in ranked if own.stated]
        claims = {
            "The first gene is the cause": ([own.first for own in stated], [own.rank <= 1 for own in ranked]),
            "The top ten hold the cause": ([own.top for own in stated], [own.rank <= TOP for own in ranked]),
            "The shortlist holds the cause": ([COVERAGE], [own.shortlisted for own in stated]),
        }
        return [
            CalibrationCheck(subject, float(100 * np.mean(chances)), Share.of_hits(ranked, hits))
            for subject, (chances, hits) in claims.items()
            if ranked
        ]

    @property
    def answer(self) -> tuple[bool, str]:
        """Say whether the model has been shown to work, and say it in a sentence."""
        first, top, promises = self.within(1), self.within(TOP), self.promises
        if sum(not own.seen for own in self.attempts) < FEWEST_CASES:
            return False, f"No verdict: it takes {FEWEST_CASES} solved cases that the model has not seen."
        if np.isnan(first.low):
            return False, "No verdict: these cases come from too few papers or families."
        if self.misses.total() > MOST_MISSED * len(self.attempts):
            return False, "The model does not work on these cases as they are: too many are outright misses."
        if first.low <= self.by_chance(1) and top.low <= self.by_chance(TOP):
            return False, "The model does not work on these cases: it is not clearly better than chance."
        if any(promise.found.high < promise.stated / 2 for promise in promises):
            return False, "The model does not work on these cases: it finds under half of what it expects to."
        if any(promise.overstated for promise in promises):
            return False, "The model finds causal genes in these cases, but less often than it says."
        return True, "The model works on these cases, and is right about as often as it says, or more."

    @property
    def grounds(self) -> list[str]:
        sentences = [
            f"The causal gene is first in {self.within(1)}, and in the top ten in {self.within(TOP)}."
        ]
        sentences += [
            f"Counted as a miss because {reason}: {counted(count, 'case')}."
            for reason, count in self.misses.items()
        ]
        if self.seen_left_out:
            sentences.append(
                f"This leaves out {counted(self.seen_left_out, 'case')} that the model has seen."
            )
        if seen := sum(own.seen for own in self.attempts):
            sentences.append(f"The model has seen {seen:,} of these cases, which flatters it.")
        return sentences

    def __str__(self) -> str:
        return "\n".join([self.answer[1], *self.grounds, *map(str, self.promises)])


def _estimate(attempts: Sequence[Attempt], hits: Array) -> Estimate:
    return Resampler([own.unit for own in attempts]).estimate(hits)
