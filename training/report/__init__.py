"""Turn the ranks of solved cases into figures, a summary, and files."""

from training.report.figures import Report, measure
from training.report.files import write_report
from training.report.outcomes import Outcomes
from training.report.summary import summary

__all__ = ["Outcomes", "Report", "measure", "summary", "write_report"]
