"""Self-contained HTML reports."""

from ranker.report.cases import html_ranking, html_report

__all__ = ["html_ranking", "html_report"]
