"""Turn the ranks of solved cases into figures, a summary, and files."""

from training.report.figures import Report, measure
from training.report.files import check_report_folder, write_report
from training.report.outcomes import Outcomes
from training.report.summary import summary

__all__ = ["Outcomes", "Report", "check_report_folder", "measure", "summary", "write_report"]
