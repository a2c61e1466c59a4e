"""The generative posterior: how likely each gene is to give the patient's findings, times its prior."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from features.arrays import Array, Rows
from features.case import Patient
from features.ontology import Ontology
from features.similarity import Information
from features.source import Source


@dataclass(frozen=True)
class Fit:
    def log_odds(self, genes: Array) -> Array:
        raise NotImplementedError


@dataclass(frozen=True)
class Posterior:
    @classmethod
    def compile(cls, *a) -> Self:
        return cls()
