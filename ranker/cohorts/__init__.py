"""Cluster a cohort's patients, and screen it for the undiagnosed."""

from ranker.cohorts.clustering.cluster import Clustering, cluster_cohort
from ranker.cohorts.cohort import Cohort, read_code_cohort, read_cohort
from ranker.cohorts.screening.results import AppliedScreen, Screening
from ranker.cohorts.screening.saved import Screen
from ranker.cohorts.screening.screen import apply_screen, screen_cohort

__all__ = [
    "AppliedScreen",
    "Clustering",
    "Cohort",
    "Screen",
    "Screening",
    "apply_screen",
    "cluster_cohort",
    "read_code_cohort",
    "read_cohort",
    "screen_cohort",
]
