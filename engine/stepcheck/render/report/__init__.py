"""The verified appendix: scripts and their verdicts, set as a journal would print them."""

from stepcheck.render.report.output import ReportError, check_destination, report_latex, write_report

__all__ = ["ReportError", "check_destination", "report_latex", "write_report"]
