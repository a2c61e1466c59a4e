"""Train a model: measure it on cases that it has not seen, then fit it on all of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
from joblib import effective_n_jobs
from threadpoolctl import threadpool_limits

from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.knowledge.library import Library
from ranker.features.model.calibration import Calibration
from ranker.features.model.combiner import Combiner
from ranker.features.model.stored import Contents, Manifest, Seen
from ranker.features.posterior import Parameters
from ranker.features.sources.solved_cases import SolvedCase
from ranker.features.sources.source import HPOA
from ranker.features.support.arrays import Array
from ranker.features.support.parallel import ONE_PROCESS, Shipped, Workers, map_chunks
from ranker.features.support.progress import Progress, quietly, stage
from ranker.features.vocabulary.dates import UNDATED, month_of_pmid, month_text
from ranker.training import simulation
from ranker.training.embeddings.learn import learn_embeddings
from ranker.training.evaluation import Outcomes
from ranker.training.evaluation.ranks import CaseRanks, available_subscores, gather, rank_case
from ranker.training.fitting.calibration import calibrate
from ranker.training.fitting.choice_sets import choice_sets_of
from ranker.training.fitting.combiner import fit_combiner
from ranker.training.fitting.examples import examples_of
from ranker.training.fitting.folds import (
    Fold,
    Split,
    listings_of,
    make_folds,
    months,
    split_at,
    with_absences,
)
from ranker.training.fitting.posterior import fit_parameters
from ranker.training.fitting.recipes import RECIPES, Recipe

FEWEST_REPORTS = 30  # unrelated solved cases
SIMULATED_CASES = 3000
TASKS = 24  # each carries the library to its worker, so they are few


@dataclass(frozen=True)
class Trained:
    contents: Contents
    manifest: Manifest
    outcomes: Outcomes | None


class Start(NamedTuple):
    """What a fit starts from, and moves away from only as far as the cases justify."""

    parameters: Parameters = Parameters()
    calibration: Calibration = Calibration()
    freedom: float = 1  # more for values that are only a guess

    @classmethod
    def of(cls, model: Contents) -> Self:
        return cls(model.knowledge.posterior.parameters, model.calibration)


class Fitted(NamedTuple):
    parameters: Parameters
    combiner: Combiner
    calibration: Calibration
    folds: list[tuple[Fold, Combiner]]  # each with parameters and trees that were fitted without it


@dataclass(frozen=True)
class Training:
    library: Library
    recipe: Recipe = RECIPES["forest"]
    seed: int = 0
    workers: Workers = ONE_PROCESS
    progress: Progress = quietly
    start: Start = field(default_factory=Start)
    spared_from: int = UNDATED  # cases from this month on are only knowledge, and nothing is fitted on them

    @property
    def is_simulated(self) -> bool:
        """With too few solved cases to learn from, those that there are only serve as knowledge."""
        return len(np.unique(self.library.kinships)) < FEWEST_REPORTS

    # Workers have one BLAS thread. With more, sums are rounded differently, and so the model would differ.
    @threadpool_limits.wrap(limits=1, user_api="blas")
    def run(self, name: str, since: int | None = None, *, measured: bool = True) -> Trained:
        library = self.library
        cases = self._simulated() if self.is_simulated else library.cases
        split = None if since is None else split_at(cases, since)
        work = self._with_library(_embeddings, self.seed)
        embeddings, *older = self._map(work, [None] if since is None else [None, since], "Embeddings")
        outcomes = self._time_split(cases, split, *older) if split else None
        eligible = np.flatnonzero([not self.spared_from <= solved.month < UNDATED for solved in cases])
        fitted = self.fit(cases, eligible, embeddings, None, "Final fit")
        if since is None and measured:
            outcomes = self._cross_validation(len(cases), embeddings, fitted)
        manifest = Manifest(
            name=name,
            recipe=self.recipe.name,
            seed=self.seed,
            created=date.today().isoformat(),
            releases=library.releases,
            training_cases=len(cases),
            simulated=self.is_simulated,
            holds_patient_data=library.holds_patient_data,
        )
        knowledge = library.knowledge(embeddings, fitted.parameters)
        return Trained(
            Contents(knowledge, fitted.combiner, fitted.calibration, Seen.of(library)), manifest, outcomes
        )

    def fit(
        self,
        cases: Sequence[SolvedCase],
        eligible: Array,
        embeddings: Embeddings,
        before: int | None,
        name: str,
    ) -> Fitted:
        """Fit the posterior, then the trees on what it misses, and then the probabilities on both."""
        library, kinships = self.library, None if self.is_simulated else self.library.kinships
        folds = make_folds(cases, eligible, kinships, before, self.seed)
        folds = [
            replace(
                fold,
                parameters=self.start.parameters,
                listings=listings_of(folds[:n] + folds[n + 1 :], library),
            )
            for n, fold in enumerate(folds)
        ]
        parameters, folds = self.fit_posterior(folds, name)
        work = self._with_library(examples_of, embeddings, self.recipe, self.seed)
        examples = list(self._map(work, with_absences(folds), f"{name}: subscores"))
        with stage(self.progress, f"{name}: trees"):
            combiner, without_fold, held_out = fit_combiner(
                examples[: len(folds)], examples[len(folds) :], self.recipe, self.seed, self.workers.jobs
            )
            # The start's slopes suit only log-odds. Simulated patients would make them too sure.
            calibration = self.start.calibration if self.recipe.corrects_posterior else Calibration()
            if not self.is_simulated:
                calibration = calibrate(combiner, held_out, calibration)
        calibration = replace(calibration, listings=listings_of(folds, library))
        return Fitted(parameters, combiner, calibration, list(zip(folds, without_fold, strict=True)))

    def fit_posterior(self, folds: list[Fold], name: str) -> tuple[Parameters, list[Fold]]:
        """Give each fold the parameters that are fitted without it. Papers alone would make them too sure."""
        fitted_on = [] if self.is_simulated or all(fold.is_published for fold in folds) else folds
        sampled = list(self._map(self._with_library(choice_sets_of, self.seed), fitted_on, f"{name}: rivals"))
        choice_sets = {place: own for place, own in enumerate(sampled) if own}
        if not choice_sets:
            return self.start.parameters, folds
        with stage(self.progress, f"{name}: posterior"):
            fitted = fit_parameters(
                list(choice_sets.values()),
                self.start.parameters,
                freedom=self.start.freedom,
                threads=effective_n_jobs(self.workers.jobs),
            )
        own = dict(zip(choice_sets, fitted.without_fold, strict=True))
        return fitted.parameters, [
            replace(fold, parameters=own.get(place, fitted.parameters)) for place, fold in enumerate(folds)
        ]

    def _time_split(self, cases: Sequence[SolvedCase], split: Split, embeddings: Embeddings) -> Outcomes:
        since, earlier, later = split
        month = month_text(since)
        fitted = self.fit(cases, earlier, embeddings, since, f"Before {month}")
        folds = [
            (
                replace(fold, parameters=fitted.parameters, listings=fitted.calibration.listings),
                fitted.combiner,
            )
            for fold in months(cases, later, in_library=not self.is_simulated)
        ]
        notes = [
            f"Time split: fitted on the {len(earlier)} cases before {month} and tested on the "
            f"{len(later)} from then on, each month with only older knowledge.",
            "The saved model was then refitted on every case.",
            "Undated knowledge, such as disease summaries, is left out. Terms and gene names are today's.",
        ]
        oldest = self.library.editions[HPOA][0].month
        if flattered := sum(cases[number].month <= oldest for number in later.tolist()):
            notes[0] = notes[0].replace("only older knowledge", "older knowledge where there is any")
            notes.append(
                f"The oldest HPO release on hand is of {month_text(oldest)}. {flattered} test cases are no "
                "later, and were ranked with its annotations, less those that cite their papers. That "
                "flatters them: `ranker data update --hpo-release` gets an older release."
            )
        if undated := len(cases) - len(earlier) - len(later):
            notes.append(f"{undated} cases have no date, and are only in the saved model.")
        work = self._with_library(_ranked_folds, embeddings, self.seed)
        return gather(list(self._map(work, folds, f"Testing from {month}")), notes=notes)

    def _cross_validation(self, cases: int, embeddings: Embeddings, fitted: Fitted) -> Outcomes:
        work = self._with_library(_ranked_folds, embeddings, self.seed)
        outcomes = list(self._map(work, fitted.folds, "Cross-validating"))
        notes = [
            f"Cross-validation on {len(outcomes)} of the {cases} cases, a few of each gene from each "
            "report. Neither the fit nor the knowledge that scored a case held its clinic, paper, family or "
            "duplicates. The saved model was then refitted on every fold."
        ]
        if (
            any(not outcome.solved.private and not outcome.solved.paper for outcome in outcomes)
            and not self.is_simulated
        ):
            notes.append("The fit starts from the built-in parameters, which the public referrals shaped.")
        return gather(outcomes, notes=notes)

    @cached_property
    def _shipped(self) -> Shipped[Library]:
        # No fold is asked for a disease by name.
        return Shipped(replace(self.library, disease_files=replace(self.library.disease_files, synonyms={})))

    def _with_library(
        self, work: Callable[..., list[Any]], *arguments: Any
    ) -> Callable[[list[Any]], list[Any]]:
        return partial(_unpacked, work, self._shipped, *arguments)

    def _map(self, work: Callable[[list[Any]], list[Any]], items: list[Any], name: str) -> Iterator[Any]:
        if not items:
            return
        size = math.ceil(len(items) / TASKS)
        for results in self.progress(
            map_chunks(work, items, size, self.workers), name, math.ceil(len(items) / size)
        ):
            yield from results

    def _simulated(self) -> list[SolvedCase]:
        """Simulate patients from the annotations, and date each by the first paper on its disease."""
        knowledge, annotations = self.library.knowledge(Embeddings()), self.library.profiles()[HPOA]
        first = np.full(len(annotations), np.inf)
        np.minimum.at(first, annotations.profile[annotations.cited.owners()], annotations.cited.items)
        month_of = {
            id: month_of_pmid(int(pmid) if pmid < np.inf else 0)
            for id, pmid in zip(annotations.ids, first, strict=True)
        }
        simulated = simulation.simulated_cases(
            knowledge, min(SIMULATED_CASES, 5 * knowledge.known_count), simulation.Simulation(), self.seed
        )
        return [replace(solved, month=month_of[solved.case.disease]) for solved in simulated]


def _unpacked(work: Callable[..., list[Any]], library: Shipped[Library], *arguments: Any) -> list[Any]:
    return work(library.value, *arguments)


def _embeddings(library: Library, seed: int, befores: list[int | None]) -> list[Embeddings]:
    return [learn_embeddings(library, before, seed) for before in befores]


def _ranked_folds(
    library: Library, embeddings: Embeddings, seed: int, folds: list[tuple[Fold, Combiner]]
) -> list[CaseRanks]:
    ranks = []
    for fold, combiner in folds:
        knowledge = fold.knowledge(library, embeddings)
        subscores, discounts = available_subscores(knowledge), fold.listings.log_ratios(knowledge)
        ranks += [rank_case(knowledge, combiner, discounts, solved, subscores, seed) for solved in fold.cases]
    return ranks
