"""The results of making a screen and of applying one."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ranker.cohorts.cohort import Cohort
from ranker.cohorts.output import SCREEN, result_folder
from ranker.cohorts.screening.patients import Feature, Screened
from ranker.cohorts.screening.saved import Screen

if TYPE_CHECKING:
    from ranker.training.tracking.runs import LoggedRun


@dataclass(frozen=True)
class AppliedScreen:
    cohort: Cohort
    patients: list[Screened]  # the highest score first
    metrics: dict[str, Any]
    warnings: list[str]

    @property
    def to_test(self) -> list[Screened]:
        """The flagged patients who have no genetic diagnosis yet."""
        return [patient for patient in self.patients if patient.to_test]

    def write(self, folder: str | Path) -> None:
        """Write the tables, metrics.json and report.html."""
        from ranker.cohorts.screening.report import write_patients

        with result_folder(Path(folder), "applied screen", self.cohort, self.metrics) as draft:
            write_patients(draft, self.patients, self.metrics, self.warnings)


@dataclass(frozen=True)
class Screening(AppliedScreen):
    """Each patient's score and reasons come from the splits in which that patient was held out."""

    screen: Screen  # fitted on everyone
    features: list[Feature]
    splits: list[dict[str, float]]

    def write(self, folder: str | Path) -> None:
        """Write the tables, metrics.json, report.html and the screen."""
        from ranker.cohorts.screening.report import write_patients, write_validation

        with result_folder(Path(folder), "screen", self.cohort, self.metrics) as draft:
            write_validation(draft, self.splits, self.features)
            self.screen.save(draft / SCREEN)
            write_patients(draft, self.patients, self.metrics, self.warnings, self.features)

    def log(self) -> str:
        """Log the settings and figures to MLflow, and return the run's id. No patient's row is sent."""
        return self.log_run(None).id

    def log_run(self, started: datetime | None) -> "LoggedRun":
        from ranker.training.tracking.runs import log_experiment

        settings = {name: value for name, value in self.metrics.items() if isinstance(value, str | int)}
        figures = {name: self.metrics[name] for name in self.splits[0]}
        return log_experiment(f"screen-{self.metrics['gene']}", settings, figures, started=started)
