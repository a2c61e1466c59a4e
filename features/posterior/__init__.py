"""The generative posterior: how likely each gene is to give the patient's findings, times its prior."""

from features.posterior.fit import Evidence, Fit
from features.posterior.prior import gene_prior
from features.posterior.tables import Diseases, Posterior

__all__ = ["Diseases", "Evidence", "Fit", "Posterior", "gene_prior"]
